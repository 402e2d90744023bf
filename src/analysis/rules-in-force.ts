import type { Anchors } from '../engine/rules/matches.ts';
import { coverFinder } from '../engine/rules/rule-index.ts';
import type { NativeRule } from '../model/config.ts';
import { EFFECTS, type Effect, type Rule } from '../model/rule.ts';

export const isLive = ({ skipped, dead }: NativeRule): boolean => !skipped && !dead;

export const isLooser = (a: Effect, b: Effect): boolean => EFFECTS.indexOf(a) < EFFECTS.indexOf(b);

/** Whether a rule holds for each agent and program that another does. */
export const bindsAsMuch = (rule: NativeRule, other: NativeRule): boolean =>
  (rule.agent === undefined || rule.agent === other.agent) && (rule.sandboxReach ?? 0) >= (other.sandboxReach ?? 0);

/** Gives the rules in force that match every call that a neutral rule does. */
export function coveringRules(rules: NativeRule[], anchors?: Anchors): (narrow: Rule) => NativeRule[] {
  const pieces = rules
    .filter((native) => isLive(native) && !native.partial)
    .flatMap((native) => native.meaning.map((rule) => ({ native, rule })));
  const covering = coverFinder(pieces, ({ rule }) => rule, anchors);
  return (narrow) => covering(narrow).map(({ native }) => native);
}
