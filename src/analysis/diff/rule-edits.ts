import { oncePer } from '../../basics/collections.ts';
import type { Anchors } from '../../engine/rules/matches.ts';
import type { Call } from '../../model/call.ts';
import type { NativeRule } from '../../model/config.ts';
import type { Rule } from '../../model/rule.ts';
import { isLive, type MeantRule, overlapsAmong } from '../rules-in-force.ts';
import type { Difference, Direction } from './change.ts';

/** What becomes of a call, from the loosest to the strictest. */
export const OUTCOMES = ['allow', 'allow in the sandbox', 'unlisted', 'classifier', 'ask', 'deny'] as const;

/** One revision's rules, and what they make of a call. */
export interface Side {
  rules: NativeRule[];
  /** The mode and the other settings, as text. Where it is equal, a rule that stays does what it did. */
  settings?: string;
  judge(call: Call): { outcome: (typeof OUTCOMES)[number]; deciding: NativeRule[] };
}

/** How the rules in force differ between two revisions. */
export interface RuleEdits {
  before: Side;
  after: Side;
  anchors: Anchors;
  added: NativeRule[];
  removed: NativeRule[];
  /** As the head has them. */
  kept: NativeRule[];
  /** Kept rules that overlap, of which the first now wins and did not before. */
  overtaking: [NativeRule, NativeRule][];
  /** Among the rules of both sides. */
  overlapping(rule: Rule): MeantRule[];
}

/** A difference, with the rule that it is about. */
export interface RuleChange {
  rule: NativeRule;
  difference: Difference;
}

const meaningText = oncePer((meaning: Rule[]): string =>
  JSON.stringify(meaning.map((rule) => ('reason' in rule ? { ...rule, reason: undefined } : rule))),
);

const byPrecedence = (a: NativeRule, b: NativeRule): number => a.precedence - b.precedence;

/** Equal for two rules that do the same, whichever file holds them. */
export function signatureOf({ effect, text, meaning, partial, agent, address }: NativeRule): string {
  // What narrows a partial rule may be the key that it stands under.
  const narrowing = partial ? JSON.stringify(agent ?? address?.path ?? []) : '';
  return `${effect} ${narrowing} ${meaningText(meaning)} ${text}`;
}

/** A rule is reported once in each direction. */
export const changeKey = (rule: NativeRule, direction: Direction): string => `${direction} ${signatureOf(rule)}`;

/** The rules in force. Of two copies of a rule, the stronger counts. */
function bySignature({ rules }: Side): Map<string, NativeRule> {
  const found = new Map<string, NativeRule>();
  for (const rule of rules.filter(isLive).sort(byPrecedence)) found.set(signatureOf(rule), rule);
  return found;
}

export function ruleEdits(before: Side, after: Side, anchors: Anchors): RuleEdits {
  const [old, now] = [bySignature(before), bySignature(after)];
  const added: NativeRule[] = [];
  /** Each kept rule, with the precedence that it had. */
  const earlier = new Map<NativeRule, number>();
  now.forEach((rule, signature) => {
    const twin = old.get(signature);
    if (twin) earlier.set(rule, twin.precedence);
    else added.push(rule);
    old.delete(signature);
  });
  const kept = [...earlier.keys()].sort(byPrecedence);
  const removed = [...old.values()];
  const overlapping = overlapsAmong([...kept, ...added, ...removed], anchors);

  const was = (rule: NativeRule): number => earlier.get(rule) ?? 0;
  const gain = (a: NativeRule, b: NativeRule): number =>
    Math.sign(a.precedence - b.precedence) - Math.sign(was(a) - was(b));
  const isReordered = kept.some((rule, index) => gain(rule, kept[index - 1] ?? rule) !== 0);
  const overtaking = (isReordered ? kept : []).flatMap((winner) =>
    [...new Set(winner.meaning.flatMap((rule) => overlapping(rule).map(({ native }) => native)))]
      .filter((loser) => earlier.has(loser) && loser.effect !== winner.effect && gain(winner, loser) > 0)
      .map((loser): [NativeRule, NativeRule] => [winner, loser]),
  );
  return { before, after, anchors, added, removed, kept, overtaking, overlapping };
}

/** `at` is the rule whose line to show. */
export const ruleChange = (
  rule: NativeRule,
  direction: Direction,
  what: string,
  more?: Partial<Difference>,
  at = rule,
): RuleChange => ({
  rule,
  difference: {
    direction,
    kind: 'rule',
    subject: `${rule.effect} ${rule.text}`,
    what,
    file: at.file,
    line: at.line(),
    ...more,
  },
});

/** What became of a rule that is not in force as it was. */
export function removalOf(
  rule: NativeRule,
  { after }: RuleEdits,
  direction: Direction,
  more?: Partial<Difference>,
): RuleChange {
  const successor = after.rules.find(
    ({ effect, text, file }) => effect === rule.effect && text === rule.text && file === rule.file,
  );
  const why = successor?.skipped?.why ?? successor?.dead?.why;
  const what = why ? `is no longer in force, because ${why}` : successor ? 'matches other calls now' : 'is gone';
  return ruleChange(rule, direction, what, more, successor);
}
