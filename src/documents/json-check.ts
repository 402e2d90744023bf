import type { Placed } from './draft.ts';
import { isObject, type Json } from './entry.ts';
import { identity } from './json.ts';

/**
 * Whether `after` is `before` with these entries taken out and put in, and no other value touched. It shares no code
 * with the splicer, so a fault there stops the write.
 */
export function differsOnlyBy(
  before: Json | undefined,
  after: Json | undefined,
  removed: readonly Placed[],
  added: readonly Placed[],
): boolean {
  const balance = new Map<string, number>();
  const count = (path: string, value: Json | undefined, sign: number): void => {
    if (isObject(value)) {
      for (const [key, child] of Object.entries(value)) count(`${path}/${JSON.stringify(key)}`, child, sign);
    } else if (value !== undefined) {
      const leaves = Array.isArray(value) ? value.map((element) => `[${identity(element)}`) : [`=${identity(value)}`];
      for (const leaf of leaves) balance.set(path + leaf, (balance.get(path + leaf) ?? 0) + sign);
    }
  };
  const countEntry = ({ kind, path, value, previous }: Placed, sign: number): void => {
    const where = path.map((key) => `/${JSON.stringify(key)}`).join('');
    count(where, kind === 'element' ? [value] : value, sign);
    if (previous !== undefined) count(where, JSON.parse(previous), -sign);
  };
  count('', before, 1);
  count('', after, -1);
  for (const entry of removed) countEntry(entry, -1);
  for (const entry of added) countEntry(entry, 1);
  return [...balance.values()].every((sum) => sum === 0);
}
