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
  /** Equal for two rules that do the same, whichever file holds them. */
  signatureOf(rule: NativeRule): string;
}

/** A difference, with the rule that it is about. */
export interface RuleChange {
  rule: NativeRule;
  difference: Difference;
}

export function ruleEdits(before: Side, after: Side, anchors: Anchors): RuleEdits {
  const signatures = new Map<NativeRule, string>();
  function signatureOf(rule: NativeRule): string {
    const { effect, text, meaning, partial, agent, address } = rule;
    // What narrows a partial rule may be the key that it stands under.
    const signature =
      signatures.get(rule) ??
      JSON.stringify([
        effect,
        text,
        meaning.map(({ reason, ...rest }) => rest),
        partial ? (agent ?? address?.path ?? []) : null,
      ]);
    signatures.set(rule, signature);
    return signature;
  }
  // Of two copies of a rule, the stronger counts.
  const [old, now] = [before, after].map(
    ({ rules }) =>
      new Map(
        rules
          .filter(isLive)
          .sort((a, b) => a.precedence - b.precedence)
          .map((rule) => [signatureOf(rule), rule]),
      ),
  ) as [Map<string, NativeRule>, Map<string, NativeRule>];
  const kept = [...now.values()]
    .filter((rule) => old.has(signatureOf(rule)))
    .sort((a, b) => a.precedence - b.precedence);
  const added = [...now.values()].filter((rule) => !old.has(signatureOf(rule)));
  const removed = [...old.values()].filter((rule) => !now.has(signatureOf(rule)));
  const overlapping = overlapsAmong([...kept, ...added, ...removed], anchors);

  const was = (rule: NativeRule): number => old.get(signatureOf(rule))?.precedence ?? 0;
  const gain = (a: NativeRule, b: NativeRule): number =>
    Math.sign(a.precedence - b.precedence) - Math.sign(was(a) - was(b));
  const isReordered = kept.some((rule, index) => gain(rule, kept[index - 1] ?? rule) !== 0);
  const isKept = new Set(kept);
  const overtaking = (isReordered ? kept : []).flatMap((winner) =>
    [...new Set(winner.meaning.flatMap((rule) => overlapping(rule).map(({ native }) => native)))]
      .filter((loser) => isKept.has(loser) && loser.effect !== winner.effect && gain(winner, loser) > 0)
      .map((loser): [NativeRule, NativeRule] => [winner, loser]),
  );
  return { before, after, anchors, added, removed, kept, overtaking, overlapping, signatureOf };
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
