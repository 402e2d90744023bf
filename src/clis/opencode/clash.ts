import { oncePer } from '../../basics/collections.ts';
import { remembering } from '../../basics/remembering.ts';
import { EFFECTS, type Effect } from '../../model/rule.ts';
import { BUILT_IN } from './keys.ts';
import { patternCovers, patternFinder, patternsOverlap } from './pattern-sets.ts';
import type { OpenCodeConfig } from './read.ts';
import type { PermissionRule } from './rules.ts';

export const strictness = ({ effect }: { effect: Effect }): number => EFFECTS.indexOf(effect);

export interface OurRule {
  pattern: string;
  effect: Effect;
}

/** The user's rules for one tool. */
export interface TheirRules {
  /** The merged `permission`, in order, without ours. */
  own: PermissionRule[];
  /** What comes after our rules, and so beats them: some of `own`, and the agents' rules. */
  later: PermissionRule[];
}

/** The rules for one tool. An MCP call has only its name to match, so there the key is the pattern. */
const forTool = (rules: PermissionRule[], tool: string): PermissionRule[] =>
  BUILT_IN.includes(tool)
    ? rules.filter(({ key }) => patternCovers(key, tool))
    : rules.flatMap((rule) =>
        patternCovers(rule.pattern, '?') ? { ...rule, pattern: rule.key.replace(/ \*$/, '') } : [],
      );

/** By tool, the rules that are not ours. `ours` are the key paths of our entries in `file`, at whose end new keys go. */
export function theirRules(config: OpenCodeConfig, file: string, ours: string[][]): (tool: string) => TheirRules {
  const { rules, top, agents, locations } = config;
  const taken = new Set(ours.map((path) => path.join('\0')));
  const isOurs = (rule: PermissionRule): boolean =>
    rule.file === file && taken.has(rule.address?.path.join('\0') ?? '');
  const own = top.filter((rule) => !isOurs(rule));
  const filesSoFar = new Set(
    locations.slice(0, locations.findIndex(({ path }) => path === file) + 1).map(({ path }) => path),
  );
  const isMergedFirst = (rule: PermissionRule): boolean =>
    rule.agent === undefined && (rule.isSwitch || filesSoFar.has(rule.file)) && rule.skipped?.cause !== 'unread';
  const keysSoFar = new Set(rules.filter(isMergedFirst).map(({ key }) => key));
  const first = top.find(isOurs)?.precedence ?? Infinity;
  const later = [
    ...own.filter(({ key, precedence }) => precedence > first || !keysSoFar.has(key)),
    ...[...agents.values()].flat(),
  ];
  const rulesOn = remembering((tool: string): TheirRules => ({ own: forTool(own, tool), later: forTool(later, tool) }));
  return (tool) => rulesOn(BUILT_IN.includes(tool) ? tool : 'mcp');
}

const finderFor = oncePer((rules: PermissionRule[]) => patternFinder(rules));

/** The rules, in order, that can be the last match for something that `pattern` matches. */
function deciding(rules: PermissionRule[], pattern: string): PermissionRule[] {
  const met = finderFor(rules)(pattern);
  return met.slice(
    Math.max(
      met.findLastIndex((rule) => patternCovers(rule.pattern, pattern)),
      0,
    ),
  );
}

/**
 * Ours comes after the user's rules, so it would beat the stricter ones among them. Gives those to say again after
 * it, or the one that cannot be kept that way: it covers all of ours, or the user has made exceptions to it.
 */
export function toRestate(ours: OurRule, own: PermissionRule[]): PermissionRule[] | { blocker: PermissionRule } {
  if (ours.effect === 'deny') return [];
  const restated: PermissionRule[] = [];
  for (const rule of deciding(own, ours.pattern)) {
    if (strictness(rule) <= strictness(ours)) continue;
    if (patternCovers(rule.pattern, ours.pattern)) return { blocker: rule };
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

/** A looser rule that comes after ours, and that no later one for the same agent makes up for. */
export function beatenBy(ours: OurRule, later: PermissionRule[]): PermissionRule | undefined {
  const met = later.filter((rule) => patternsOverlap(rule.pattern, ours.pattern));
  return [...new Set(met.map(({ agent }) => agent))]
    .flatMap((agent) =>
      deciding(
        met.filter((rule) => rule.agent === agent),
        ours.pattern,
      ),
    )
    .find((rule) => strictness(rule) < strictness(ours));
}
