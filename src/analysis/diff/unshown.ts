import { isOpaque } from '../../engine/rules/compare.ts';
import type { NativeRule } from '../../model/config.ts';
import { EFFECTS } from '../../model/rule.ts';
import { bindsAsMuch, coveringRules, isLive } from '../rules-in-force.ts';
import { fateOf, piecesOf, type RuleChange, type RuleEdits, ruleChange, type Side } from './rule-edits.ts';

// Changes that the rules themselves tell of, whether or not a call shows them.

const UNJUDGED = { unjudged: true };

const strictness = ({ effect }: NativeRule): number => EFFECTS.indexOf(effect);

/** We know its calls only in part. With none of its own, it acts on other rules, as one that starts with `!` does. */
const isVague = ({ partial, meaning }: NativeRule): boolean =>
  partial || meaning.length === 0 || meaning.some(isOpaque);

/** Tells whether, for each of a rule's calls, one of `rules` matches it and passes a test. */
function coverage(
  rules: NativeRule[],
  { anchors }: RuleEdits,
): (rule: NativeRule, test: (other: NativeRule) => boolean) => boolean {
  const covering = coveringRules(rules, anchors);
  return ({ meaning }, test) => meaning.length > 0 && meaning.every((rule) => covering(rule).some(test));
}

function judgeOf(side: Side, edits: RuleEdits) {
  const isCovered = coverage(side.rules, edits);
  const vagueAllows = side.rules.filter((rule) => isLive(rule) && rule.effect === 'allow' && rule.partial);
  const isFirm = (limit: NativeRule): boolean => vagueAllows.every(({ precedence }) => precedence < limit.precedence);
  return {
    /** Of a rule from the other side: this side's rules do as much. */
    makesUpFor: (rule: NativeRule): boolean =>
      isCovered(rule, (other) =>
        rule.effect === 'allow'
          ? other.effect === 'allow'
          : bindsAsMuch(other, rule) &&
            strictness(other) >= strictness(rule) &&
            (isFirm(other) || other.precedence >= rule.precedence),
      ),
    /** Of a rule from this side: it never decides. */
    overrides: (rule: NativeRule): boolean =>
      isCovered(
        rule,
        (other) => other.precedence > rule.precedence && other.effect !== rule.effect && bindsAsMuch(other, rule),
      ),
    /** Calls settle an allow, unless it spans commands that the CLI tells apart, as it does `ls` and `ls /etc`. */
    settles: (allow: NativeRule): boolean =>
      !isVague(allow) &&
      (allow.meaning.every(({ tool, pattern }) => tool !== 'shell' || /^[^*]+$/.test(pattern)) ||
        side.judge({ tool: 'shell', input: 'example' }).outcome === 'allow'),
  };
}

/** Where order or priority decides, a looser rule may take calls from a stricter one that no example shows. */
function outranked(edits: RuleEdits, told: NativeRule[]): RuleChange[] {
  const { added, removed, overtaking, overlapping, signatureOf } = edits;
  const [isGone, isTold] = [new Set(removed), new Set(told.map(signatureOf))];
  const ofAdded = piecesOf(added).flatMap(({ native, rule }) =>
    overlapping(rule)
      .filter((other) => !isGone.has(other.native) && native.precedence >= other.native.precedence)
      .map((other): [NativeRule, NativeRule] => [native, other.native]),
  );
  // A regular expression above both may take our examples, and leave other calls.
  const mayBeHidden = ({ meaning, precedence }: NativeRule): boolean =>
    meaning.some((rule) => overlapping(rule).some(({ native }) => native.partial && native.precedence > precedence));
  return [...overtaking, ...ofAdded]
    .filter(([winner, loser]) => strictness(winner) < strictness(loser))
    .filter(
      (pair) => (pair.some(isVague) || mayBeHidden(pair[0])) && !pair.some((rule) => isTold.has(signatureOf(rule))),
    )
    .map(([winner, loser]) => ruleChange(winner, 'looser', `now outranks ${loser.effect} ${loser.text}`, UNJUDGED));
}

export function unshownChanges(edits: RuleEdits, shown: RuleChange[], untried: NativeRule[]): RuleChange[] {
  const [before, after] = [judgeOf(edits.before, edits), judgeOf(edits.after, edits)];
  const told = shown.flatMap(({ rule, difference }) => (difference.direction === 'looser' ? rule : []));
  const isInToldAllow = coverage(
    told.filter(({ effect }) => effect === 'allow'),
    edits,
  );

  const ofAdded = edits.added.flatMap((rule) => {
    if (before.makesUpFor(rule) || after.overrides(rule)) return [];
    if (rule.effect !== 'allow' && rule.meaning.length > 0) return ruleChange(rule, 'stricter', 'is new');
    return before.settles(rule) || isInToldAllow(rule, () => true)
      ? []
      : ruleChange(rule, 'looser', 'is new', UNJUDGED);
  });
  const ofRemoved = edits.removed.flatMap((rule) => {
    if (after.makesUpFor(rule) || before.overrides(rule)) return [];
    if (rule.effect === 'allow' || rule.meaning.length === 0)
      return after.settles(rule) ? [] : fateOf(rule, edits, 'stricter');
    if (isVague(rule)) return fateOf(rule, edits, 'looser', UNJUDGED);
    const { what } = fateOf(rule, edits, 'looser').difference;
    const how = rule.sandboxReach ? 'A program in the sandbox, a mode' : 'Another agent, a mode';
    return fateOf(rule, edits, 'looser', { what: `${what}. ${how} or a personal allow may now get past it` });
  });
  return [
    ...ofAdded,
    ...ofRemoved,
    ...outranked(edits, told),
    ...untried.map((rule) => ruleChange(rule, 'looser', 'overlaps too many other rules to try', UNJUDGED)),
  ];
}
