import { EFFECTS, type Effect } from '../../model/rule.ts';
import { covers, overlap } from '../../text/wildcard-sets.ts';
import type { Calls, TheirRule } from './their-rules.ts';

const HIGHEST = 999;

export interface Standing {
  /** A stricter rule of the user's that ours would outrank. */
  weakens?: TheirRule;
  /** A looser rule of the user's that outranks ours. */
  beatenBy?: TheirRule;
}

const meets = (theirs: TheirRule, ours: Calls): boolean =>
  overlap(theirs.text, ours.text) && theirs.tools.some((tool) => ours.tools.some((our) => overlap(tool, our)));

export const takesAll = (theirs: TheirRule, ours: Calls): boolean =>
  theirs.exact &&
  covers(theirs.text, ours.text) &&
  ours.tools.every((our) => theirs.tools.some((tool) => covers(tool, our)));

/** The user's rules that can decide one of these calls. */
export function rivalsOf(calls: Calls, theirs: TheirRule[]): TheirRule[] {
  const met = theirs.filter((rule) => meets(rule, calls));
  const floor = met.reduce((top, rule) => (takesAll(rule, calls) ? Math.max(top, rule.priority) : top), -Infinity);
  return met.filter(({ priority }) => priority >= floor);
}

export function standingAt(priority: number, effect: Effect, rivals: TheirRule[]): Standing {
  const stricter = (rule: TheirRule): number => EFFECTS.indexOf(rule.effect) - EFFECTS.indexOf(effect);
  return {
    weakens: rivals.find((rule) => stricter(rule) > 0 && rule.priority < priority),
    beatenBy: rivals.find((rule) => stricter(rule) < 0 && rule.priority > priority),
  };
}

/**
 * Our file shares a tier with the user's, so all but a deny sit at 0, where any rule of theirs wins. An ask rises
 * only to pass an allow of theirs, and only if it passes no deny on the way.
 */
export function priorityFor(effect: Effect, rivals: TheirRule[]): number {
  if (effect !== 'ask') return effect === 'deny' ? HIGHEST : 0;
  const top = rivals.reduce(
    (top, rule) => (rule.effect === 'allow' ? Math.max(top, Math.ceil(rule.priority)) : top),
    0,
  );
  return top > HIGHEST || standingAt(top, effect, rivals).weakens ? 0 : top;
}
