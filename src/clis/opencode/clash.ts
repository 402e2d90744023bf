import { EFFECTS, type Effect } from '../../model/rule.ts';
import { covers, overlap, overlapFinder } from '../../text/wildcard-sets.ts';
import type { TheirRule } from './their-rules.ts';

const strictness = ({ effect }: { effect: Effect }): number => EFFECTS.indexOf(effect);

export interface Line {
  pattern: string;
  effect: Effect;
}

const finders = new WeakMap<TheirRule[], (pattern: string) => TheirRule[]>();

/** The rules, in order, that can be the last match for something that `pattern` matches. */
function deciding(rules: TheirRule[], pattern: string): TheirRule[] {
  const find = finders.get(rules) ?? overlapFinder(rules);
  finders.set(rules, find);
  const met = find(pattern);
  return met.slice(
    Math.max(
      met.findLastIndex((rule) => covers(rule.pattern, pattern)),
      0,
    ),
  );
}

/**
 * Ours comes after the user's rules, so it would beat the stricter ones among them. Gives those to say again after
 * it, or the one that cannot be kept that way: it covers all of ours, or the user has made exceptions to it.
 */
export function toRestate(ours: Line, own: TheirRule[]): TheirRule[] | { blocker: TheirRule } {
  if (ours.effect === 'deny') return [];
  const restated: TheirRule[] = [];
  for (const rule of deciding(own, ours.pattern)) {
    if (strictness(rule) <= strictness(ours)) continue;
    if (covers(rule.pattern, ours.pattern)) return { blocker: rule };
    const rivals = deciding(own, rule.pattern);
    // A later rule of theirs has replaced it.
    if (!rivals.includes(rule)) continue;
    const later = rivals.slice(rivals.indexOf(rule) + 1);
    if (later.some((other) => strictness(other) < strictness(rule))) return { blocker: rule };
    const again = rule.effect === 'ask' ? toRestate(rule, later) : [];
    if ('blocker' in again) return again;
    restated.push(rule, ...again);
  }
  return restated;
}

/** A looser rule that comes after ours, and that no later one from the same source makes up for. */
export function beatenBy(ours: Line, later: TheirRule[]): TheirRule | undefined {
  const met = later.filter((rule) => overlap(rule.pattern, ours.pattern));
  return [...new Set(met.map(({ source }) => source))]
    .flatMap((source) =>
      deciding(
        met.filter((rule) => rule.source === source),
        ours.pattern,
      ),
    )
    .find((rule) => strictness(rule) < strictness(ours));
}
