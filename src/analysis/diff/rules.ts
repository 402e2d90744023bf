import { distinct } from '../../basics/collections.ts';
import { isOpaque } from '../../engine/rules/compare.ts';
import { examplesOf } from '../../engine/rules/examples.ts';
import type { Anchors } from '../../engine/rules/matches.ts';
import { overlapFinder } from '../../engine/rules/rule-index.ts';
import type { Call } from '../../model/call.ts';
import type { NativeRule } from '../../model/config.ts';
import { EFFECTS } from '../../model/rule.ts';
import { coveringRules } from '../list.ts';
import type { Difference, Direction, Evidence } from './change.ts';
import { callsOf, sharedCalls, standardCalls } from './probes.ts';
import { piecesOf, ruleEdits, signatureOf } from './rule-edits.ts';

/** What becomes of a call, from the loosest to the strictest. */
const OUTCOMES = ['allow', 'allow in the sandbox', 'unlisted', 'classifier', 'ask', 'deny'] as const;

/** One revision's rules, and what they make of a call. */
export interface Side {
  rules: NativeRule[];
  judge(call: Call): { outcome: (typeof OUTCOMES)[number]; deciding: NativeRule[] };
}

/** Pairs of rules to try together. Past this, what is left counts as unjudged. */
const MAX_PAIRS = 20_000;

const strictness = ({ effect }: NativeRule): number => EFFECTS.indexOf(effect);

const about = (rule: NativeRule, direction: Direction, what: string, at = rule): Difference => ({
  direction,
  kind: 'rule',
  subject: `${rule.effect} ${rule.text}`,
  what,
  file: at.file,
  line: at.line(),
});

/** Whether a rule could change nothing on a side, as others there hold all of it or beat all of it. */
function absorberOf({ rules }: Side, anchors: Anchors): (rule: NativeRule, own: boolean) => boolean {
  const covering = coveringRules(rules, anchors);
  return (native, own) =>
    native.meaning.length > 0 &&
    native.meaning.every((rule) =>
      covering(rule).some((other) =>
        own
          ? other.precedence > native.precedence && other.effect !== native.effect
          : native.effect === 'allow'
            ? other.effect === 'allow'
            : strictness(other) >= strictness(native),
      ),
    );
}

/**
 * Tries calls first: those of each rule that came, went or moved, and those that it shares with any other rule. A rule
 * that no call tells on is still a change, unless other rules provably make up for it.
 * `unexplained` holds verdicts that changed with no rule to blame, as under another mode.
 */
export function compareRules(
  before: Side,
  after: Side,
  anchors: Anchors,
): { differences: Difference[]; unexplained: Partial<Record<Direction, Evidence>> } {
  const { added, removed, overtaking, kept } = ruleEdits(before.rules, after.rules, anchors);
  const [isAdded, isRemoved] = [added, removed].map((rules) => new Set(rules.map(signatureOf))) as [
    Set<string>,
    Set<string>,
  ];
  const overtaken = new Set(overtaking.map(([, loser]) => signatureOf(loser)));
  const found = new Map<string, Difference>();
  const unexplained: Partial<Record<Direction, Evidence>> = {};
  const note = (rule: NativeRule, difference: Difference): void => {
    const key = `${difference.direction} ${signatureOf(rule)}`;
    if (!found.has(key)) found.set(key, difference);
  };

  function fateOf(rule: NativeRule, direction: Direction): Difference {
    const heir = after.rules.find(({ effect, text }) => effect === rule.effect && text === rule.text);
    const why = heir?.skipped?.why ?? heir?.dead?.why;
    if (why) return about(rule, direction, `is no longer in force, because ${why}`, heir);
    return heir ? about(rule, direction, 'matches other calls now', heir) : about(rule, direction, 'is gone');
  }

  const outcomes = new Map<string, [ReturnType<Side['judge']>, ReturnType<Side['judge']>]>();
  /** `source` is the changed rule that the call was made from. */
  function attempt(call: Call, source?: NativeRule): void {
    const key = `${call.tool} ${call.input}`;
    const [old, now] = outcomes.get(key) ?? [before.judge(call), after.judge(call)];
    outcomes.set(key, [old, now]);
    const step = OUTCOMES.indexOf(now.outcome) - OUTCOMES.indexOf(old.outcome);
    if (step === 0) return;
    const direction = step < 0 ? 'looser' : 'stricter';
    const evidence = { call, before: old.outcome, after: now.outcome };
    const gone = old.deciding.find((rule) => isRemoved.has(signatureOf(rule)));
    const fresh = now.deciding.find((rule) => isAdded.has(signatureOf(rule)));
    const beaten = old.deciding.find((rule) => overtaken.has(signatureOf(rule)));
    const [winner] = now.deciding;
    // Where one rule went and another came, the one that pulls this way is named.
    const pulls = fresh && (fresh.effect === 'allow') === (direction === 'looser');
    if (gone && (!pulls || (gone.effect !== 'allow') === (direction === 'looser')))
      note(gone, { ...fateOf(gone, direction), evidence });
    if (fresh && (pulls || !gone)) note(fresh, { ...about(fresh, direction, 'is new'), evidence });
    if (gone || fresh) return;
    if (beaten && winner) {
      note(beaten, {
        ...about(beaten, direction, `is now outranked by ${winner.effect} ${winner.text}`, winner),
        evidence,
      });
    } else if (source && (source.effect === 'allow') === (added.includes(source) === (direction === 'looser'))) {
      note(source, {
        ...(added.includes(source) ? about(source, direction, 'is new') : fateOf(source, direction)),
        evidence,
      });
    } else unexplained[direction] ??= evidence;
  }

  const changed = [...added, ...removed];
  for (const native of changed)
    for (const rule of native.meaning) for (const call of callsOf(rule, anchors)) attempt(call, native);
  const overlapping = overlapFinder(piecesOf([...kept, ...changed]), ({ rule }) => rule, anchors);
  const untried: NativeRule[] = [];
  let pairs = 0;
  for (const { native, rule } of piecesOf([...changed, ...new Set(overtaking.map(([winner]) => winner))])) {
    const others = overlapping(rule).filter((other) => other.native.effect !== native.effect);
    pairs += others.length;
    if (pairs > MAX_PAIRS && others.length > 0) untried.push(native);
    else for (const other of others) for (const call of sharedCalls(rule, other.rule, anchors)) attempt(call);
  }
  for (const call of [...standardCalls(anchors), ...piecesOf(kept).flatMap(({ rule }) => examplesOf(rule, anchors))])
    attempt(call);

  const [absorbedBefore, absorbedAfter] = [absorberOf(before, anchors), absorberOf(after, anchors)];
  const isVague = ({ partial, meaning }: NativeRule): boolean =>
    partial || meaning.length === 0 || meaning.some(isOpaque);
  /** Calls settle an allow, unless it spans commands that the CLI tells apart, as it does `ls` and `ls /etc`. */
  const isSettled = (rule: NativeRule, side: Side): boolean =>
    !isVague(rule) &&
    (rule.meaning.every(({ tool, pattern }) => tool !== 'shell' || /^[^*]+$/.test(pattern)) ||
      side.judge({ tool: 'shell', input: 'example' }).outcome === 'allow');
  const unjudged = (rule: NativeRule, what: string): void =>
    note(rule, { ...about(rule, 'looser', what), unjudged: true });

  for (const rule of added) {
    if (absorbedBefore(rule, false) || absorbedAfter(rule, true)) continue;
    // A rule with no calls of its own, as one that starts with `!`, acts on others.
    if (rule.effect === 'allow' ? !isSettled(rule, before) : rule.meaning.length === 0) unjudged(rule, 'is new');
    else if (rule.effect !== 'allow') note(rule, about(rule, 'stricter', 'is new'));
  }
  for (const rule of removed) {
    if (absorbedAfter(rule, false) || absorbedBefore(rule, true)) continue;
    if (rule.effect === 'allow' || rule.meaning.length === 0) {
      if (!isSettled(rule, after)) note(rule, fateOf(rule, 'stricter'));
    } else {
      const fate = fateOf(rule, 'looser');
      note(
        rule,
        isVague(rule)
          ? { ...fate, unjudged: true }
          : { ...fate, what: `${fate.what}, so a mode or a personal allow can let its calls through` },
      );
    }
  }
  // Where order or priority decides, a looser rule that we understand only in part may take calls that no example shows.
  const outranking = piecesOf(added).flatMap(({ native, rule }) =>
    overlapping(rule).flatMap((other): [NativeRule, NativeRule][] =>
      after.rules.includes(other.native) && native.precedence >= other.native.precedence
        ? [[native, other.native]]
        : [],
    ),
  );
  for (const [winner, loser] of [...overtaking, ...outranking]) {
    const isTold = [winner, loser].some((rule) => found.has(`looser ${signatureOf(rule)}`));
    if (strictness(winner) < strictness(loser) && (isVague(winner) || isVague(loser)) && !isTold)
      unjudged(winner, `now outranks ${loser.effect} ${loser.text}`);
  }
  for (const rule of untried) unjudged(rule, 'overlaps too many other rules to try');
  return { differences: distinct([...found.values()]), unexplained };
}
