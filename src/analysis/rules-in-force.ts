import type { Anchors } from '../engine/rules/matches.ts';
import { coverFinder, overlapFinder } from '../engine/rules/rule-index.ts';
import type { NativeRule } from '../model/config.ts';
import { EFFECTS, type Effect, type Rule } from '../model/rule.ts';

export const isLive = ({ skipped, dead }: NativeRule): boolean => !skipped && !dead;

export const isLooser = (a: Effect, b: Effect): boolean => EFFECTS.indexOf(a) < EFFECTS.indexOf(b);

/** Whether a rule holds for each agent and program that another does. */
export const bindsAsMuch = (rule: NativeRule, other: NativeRule): boolean =>
  (rule.agent === undefined || rule.agent === other.agent) && (rule.sandboxReach ?? 0) >= (other.sandboxReach ?? 0);

/** One of the neutral rules that a native rule means. `["git", ["add", "commit"]]` in Codex has two. */
export interface MeantRule {
  native: NativeRule;
  rule: Rule;
}

export function meantRules(rules: NativeRule[]): MeantRule[] {
  const meant: MeantRule[] = [];
  for (const native of rules) for (const rule of native.meaning) meant.push({ native, rule });
  return meant;
}

const nativeOf = ({ native }: MeantRule): NativeRule => native;

/** Gives the rules that share some call with a neutral rule. */
export const overlapsAmong = (rules: NativeRule[], anchors?: Anchors): ((other: Rule) => MeantRule[]) =>
  overlapFinder(meantRules(rules), ({ rule }) => rule, anchors);

/** Gives those of `rules` that each match every call that all of a meaning does. */
export function coversAmong(rules: NativeRule[], anchors?: Anchors): (meaning: Rule[]) => NativeRule[] {
  const covering = coverFinder(meantRules(rules.filter(({ partial }) => !partial)), ({ rule }) => rule, anchors);
  const coversOf = (rule: Rule): NativeRule[] => covering(rule).map(nativeOf);
  return (meaning) => {
    if (meaning.length === 1) return coversOf(meaning[0] as Rule);
    const [first = [], ...others] = meaning.map(coversOf);
    return first.filter((native) => others.every((found) => found.includes(native)));
  };
}

/** The same among the rules in force, for one neutral rule. */
export function coveringRules(rules: NativeRule[], anchors?: Anchors): (narrow: Rule) => NativeRule[] {
  const coversOf = coversAmong(rules.filter(isLive), anchors);
  return (narrow) => coversOf([narrow]);
}
