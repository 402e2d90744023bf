import { EFFECTS, type Effect } from '../../model/rule.ts';

/** In the order in which they must stand, since the last match wins. `mode` sets what no rule names. */
export const TIERS = ['mode', ...EFFECTS] as const;
export type Tier = 'mode' | Effect;

/**
 * The key under `permission` that holds our rules of one tier for one tool.
 *
 * A plain `bash` would merge with the user's: it would replace their `"bash": "ask"` and take its position, whenever
 * they came to write one. Keys are wildcard patterns, so `bash *`, `bas?` and `bas? *` all name the same tool, merge
 * with nothing, and come last. A run's keys differ again, as they go on top of the file's.
 */
export function keyOf(tool: string, tier: Tier, forRun = false): string {
  const name = forRun ? tool.replace(/^./, (first) => (first === '*' ? '**' : '?')) : tool;
  if (name.endsWith('*')) return name + '*'.repeat(TIERS.indexOf(tier) - 1);
  const blurred = `${name.slice(0, -1)}?`;
  return { mode: name, allow: `${name} *`, ask: blurred, deny: `${blurred} *` }[tier];
}
