import type { Item, NamedItem } from '../../model/item.ts';
import { HOOKS, scriptsIn } from '../../policy/item.ts';

const GONE = 'The guard goes with its last script. Name --hooks again with your next script grant.';

/**
 * The guard follows the script grants: it covers those that a run adds, and lets go of those that it takes back.
 * Undefined if there is no guard, or nothing about it changes.
 */
export function guardItem(recorded: Item[], apply: Item[], undo: string[], named: boolean): NamedItem | undefined {
  const current = recorded.find(({ id }) => id === HOOKS)?.policy.guarded;
  if (!named && (!current || undo.includes(HOOKS))) return undefined;
  const touched = new Set([...apply.map(({ id }) => id), ...undo]);
  const others = recorded.filter(({ id }) => id !== HOOKS);
  const released = scriptsIn(others.filter(({ id }) => touched.has(id)));
  const granted = scriptsIn([...others.filter(({ id }) => !touched.has(id)), ...apply]);
  const kept = (current ?? []).filter((script) => granted.includes(script) || !released.includes(script));
  const guarded = [...new Set([...kept, ...granted])];
  if (!named && String(guarded) === String(current)) return undefined;
  return {
    id: HOOKS,
    policy: { rules: [], directories: [], guarded },
    implied: !named,
    cautions: guarded.length === 0 ? [GONE] : [],
  };
}
