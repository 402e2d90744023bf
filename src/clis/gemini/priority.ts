import { covers } from '../../engine/rules/compare.ts';
import { overlapFinder } from '../../engine/rules/rule-index.ts';
import { EFFECTS, type Effect, type Rule } from '../../model/rule.ts';
import { type GeminiRule, MODES_BUT_PLAN } from './config.ts';

const HIGHEST = 999;

/** A rule of the user's, seen from one of our tables. */
export interface Rival {
  rule: GeminiRule;
  /** On the scale of ours, 0 to 999. A fraction says who wins a tie. */
  priority: number;
}

export interface Standing {
  /** A stricter rule of the user's that ours would outrank. */
  weakens?: GeminiRule;
  /** A looser rule of the user's that outranks ours. */
  beatenBy?: GeminiRule;
}

const takesAll = ({ partial, meaning, condition: { modes } }: GeminiRule, calls: Rule): boolean =>
  !partial &&
  MODES_BUT_PLAN.every((mode) => modes?.includes(mode) ?? true) &&
  meaning.some((rule) => covers(rule, calls));

/** Gives the rivals that can decide one of some calls: those that no higher one hides. */
export function rivalFinder(rivals: Rival[]): (calls: Rule) => Rival[] {
  const pieces = rivals.flatMap((rival) => rival.rule.meaning.map((piece) => ({ rival, piece })));
  const overlapping = overlapFinder(pieces, ({ piece }) => piece);
  return (calls) => {
    const met = overlapping(calls).map(({ rival }) => rival);
    const floor = met.reduce(
      (top, { rule, priority }) => (takesAll(rule, calls) ? Math.max(top, priority) : top),
      -Infinity,
    );
    return met.filter(({ priority }) => priority >= floor);
  };
}

export function standingAt(ours: number, effect: Effect, rivals: Rival[]): Standing {
  const stricter = ({ rule }: Rival): number => EFFECTS.indexOf(rule.effect) - EFFECTS.indexOf(effect);
  return {
    weakens: rivals.find((rival) => stricter(rival) > 0 && rival.priority < ours)?.rule,
    beatenBy: rivals.find((rival) => stricter(rival) < 0 && rival.priority > ours)?.rule,
  };
}

/**
 * Our file shares a tier with the user's, so all but a deny sit at 0, where any rule of theirs wins. An ask rises
 * only to pass an allow of theirs, and only if it passes no deny on the way.
 */
export function priorityFor(effect: Effect, rivals: Rival[]): number {
  if (effect !== 'ask') return effect === 'deny' ? HIGHEST : 0;
  const top = rivals.reduce(
    (top, { rule, priority }) => (rule.effect === 'allow' ? Math.max(top, Math.ceil(priority)) : top),
    0,
  );
  return top > HIGHEST || standingAt(top, effect, rivals).weakens ? 0 : top;
}
