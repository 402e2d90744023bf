import { once } from '../../basics/remembering.ts';
import { isOpaque } from '../../engine/rules/compare.ts';
import { FILLER } from '../../engine/rules/examples.ts';
import type { NativeRule } from '../../model/config.ts';
import { bindsAsMuch, coveringRules, isLive, isLooser, meantRules } from '../rules-in-force.ts';
import type { Direction } from './change.ts';
import {
  changeKey,
  type RuleChange,
  type RuleEdits,
  removalOf,
  ruleChange,
  type Side,
  signatureOf,
} from './rule-edits.ts';

// Changes that no call shows. A removed ask is one: the default prompts too, but a mode can now let its calls through.

const UNJUDGED = { unjudged: true };

/** We know its calls only in part. With none of its own, it acts on other rules, as one that starts with `!` does. */
const isPartlyKnown = ({ partial, meaning }: NativeRule): boolean =>
  partial || meaning.length === 0 || meaning.some(isOpaque);

const isLimit = ({ effect, meaning }: NativeRule): boolean => effect !== 'allow' && meaning.length > 0;

/** Whether, for each of a rule's calls, one of `rules` matches it and passes a test. */
type Coverage = (rule: NativeRule, test: (other: NativeRule) => boolean) => boolean;

function coverage(rules: NativeRule[], { anchors }: RuleEdits): Coverage {
  const covering = once(() => coveringRules(rules, anchors));
  return ({ meaning }, test) => meaning.length > 0 && meaning.every((rule) => covering()(rule).some(test));
}

function judgeOf(side: Side, edits: RuleEdits) {
  const isCovered = coverage(side.rules, edits);
  const partialAllows = side.rules.filter((rule) => rule.partial && rule.effect === 'allow' && isLive(rule));
  const beatsPartialAllows = (limit: NativeRule): boolean =>
    partialAllows.every(({ precedence }) => precedence < limit.precedence);
  return {
    /** Of a rule from the other side: this side's rules do as much. */
    makesUpFor: (rule: NativeRule): boolean =>
      isCovered(rule, (other) =>
        rule.effect === 'allow'
          ? other.effect === 'allow'
          : bindsAsMuch(other, rule) &&
            !isLooser(other.effect, rule.effect) &&
            (beatsPartialAllows(other) || other.precedence >= rule.precedence),
      ),
    /** Of a rule from this side: it never decides. */
    overrides: (rule: NativeRule): boolean =>
      isCovered(
        rule,
        (other) => other.precedence > rule.precedence && other.effect !== rule.effect && bindsAsMuch(other, rule),
      ),
    /** Trying calls tells all about an allow, unless it spans commands that the CLI tells apart, as it does `ls` and `ls /etc`. */
    isShownByCalls: (allow: NativeRule): boolean =>
      !isPartlyKnown(allow) &&
      (allow.meaning.every(({ tool, pattern }) => tool !== 'shell' || /^[^*]+$/.test(pattern)) ||
        side.judge({ tool: 'shell', input: FILLER }).outcome === 'allow'),
  };
}

/** Where order or priority decides, a looser rule may take calls from a stricter one that no example shows. */
function outranked(edits: RuleEdits, reported: NativeRule[]): RuleChange[] {
  const { added, removed, overtaking, overlapping } = edits;
  const [isGone, isReported] = [new Set(removed), new Set(reported.map(signatureOf))];
  const ofAdded = meantRules(added).flatMap(({ native, rule }) =>
    overlapping(rule)
      .filter((other) => !isGone.has(other.native) && native.precedence >= other.native.precedence)
      .map((other): [NativeRule, NativeRule] => [native, other.native]),
  );
  // A regular expression above both may take our examples, and leave other calls.
  const mayBeHidden = ({ meaning, precedence }: NativeRule): boolean =>
    meaning.some((rule) => overlapping(rule).some(({ native }) => native.partial && native.precedence > precedence));
  return [...overtaking, ...ofAdded]
    .filter(([winner, loser]) => isLooser(winner.effect, loser.effect))
    .filter(
      (pair) =>
        (pair.some(isPartlyKnown) || mayBeHidden(pair[0])) && !pair.some((rule) => isReported.has(signatureOf(rule))),
    )
    .map(([winner, loser]) => ruleChange(winner, 'looser', `now outranks ${loser.effect} ${loser.text}`, UNJUDGED));
}

export function unshownChanges(edits: RuleEdits, shown: RuleChange[], untried: NativeRule[]): RuleChange[] {
  const [before, after] = [judgeOf(edits.before, edits), judgeOf(edits.after, edits)];
  const reported = shown.flatMap(({ rule, difference }) => (difference.direction === 'looser' ? rule : []));
  const isInReportedAllow = coverage(
    reported.filter(({ effect }) => effect === 'allow'),
    edits,
  );
  const shownKeys = new Set(shown.map(({ rule, difference }) => changeKey(rule, difference.direction)));
  const isShown = (rule: NativeRule, direction: Direction): boolean => shownKeys.has(changeKey(rule, direction));

  const ofAdded = edits.added.flatMap((rule) => {
    const tightens = isLimit(rule);
    if (isShown(rule, tightens ? 'stricter' : 'looser') || before.makesUpFor(rule) || after.overrides(rule)) return [];
    if (tightens) return ruleChange(rule, 'stricter', 'is new');
    return before.isShownByCalls(rule) || isInReportedAllow(rule, () => true)
      ? []
      : ruleChange(rule, 'looser', 'is new', UNJUDGED);
  });
  const ofRemoved = edits.removed.flatMap((rule) => {
    const loosens = isLimit(rule);
    if (isShown(rule, loosens ? 'looser' : 'stricter') || after.makesUpFor(rule) || before.overrides(rule)) return [];
    if (!loosens) return after.isShownByCalls(rule) ? [] : removalOf(rule, edits, 'stricter');
    if (isPartlyKnown(rule)) return removalOf(rule, edits, 'looser', UNJUDGED);
    const { what } = removalOf(rule, edits, 'looser').difference;
    const how = rule.sandboxReach ? 'A program in the sandbox, a mode' : 'Another agent, a mode';
    return removalOf(rule, edits, 'looser', { what: `${what}. ${how} or a personal allow may now get past it` });
  });
  return [
    ...ofAdded,
    ...ofRemoved,
    ...outranked(edits, reported),
    ...untried.map((rule) => ruleChange(rule, 'looser', 'overlaps too many other rules to try', UNJUDGED)),
  ];
}
