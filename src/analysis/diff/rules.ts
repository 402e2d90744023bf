import type { Anchors } from '../../engine/rules/matches.ts';
import type { Difference } from './change.ts';
import { changeKey, ruleEdits, type Side } from './rule-edits.ts';
import { type Trials, tryCalls } from './trials.ts';
import { unshownChanges } from './unshown.ts';

/** Tries calls first. A rule that no call shows is still a change, unless other rules provably make up for it. */
export function compareRules(
  before: Side,
  after: Side,
  anchors: Anchors,
): Pick<Trials, 'unexplained'> & { differences: Difference[] } {
  const edits = ruleEdits(before, after, anchors);
  const { shown, untried, unexplained } = tryCalls(edits);
  const firsts = new Map<string, Difference>();
  for (const { rule, difference } of [...shown, ...unshownChanges(edits, shown, untried)]) {
    const key = changeKey(rule, difference.direction);
    if (!firsts.has(key)) firsts.set(key, difference);
  }
  return { differences: [...firsts.values()], unexplained };
}
