import type { Json } from '../model/entry.ts';
import type { Placed } from './draft.ts';
import { identity } from './json.ts';
import { isObject } from './json-value.ts';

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
  /** By key path, how many times each value is there, less how many times it should be. */
  const balance = new Map<string, Map<string, number>>();
  const tally = (path: string, leaf: string, sign: number): void => {
    const counts = balance.get(path) ?? new Map<string, number>();
    balance.set(path, counts.set(leaf, (counts.get(leaf) ?? 0) + sign));
  };
  const count = (path: string, value: Json | undefined, sign: number): void => {
    if (isObject(value)) for (const [key, child] of Object.entries(value)) count(`${path}\0${key}`, child, sign);
    else if (Array.isArray(value)) for (const element of value) tally(path, identity(element), sign);
    else if (value !== undefined) tally(path, `=${identity(value)}`, sign);
  };
  const countEntry = ({ kind, path, value, previous }: Placed, sign: number): void => {
    const where = `\0${path.join('\0')}`;
    count(where, kind === 'element' ? [value] : value, sign);
    if (previous !== undefined) count(where, JSON.parse(previous), -sign);
  };
  count('', before, 1);
  count('', after, -1);
  for (const entry of removed) countEntry(entry, -1);
  for (const entry of added) countEntry(entry, 1);
  return [...balance.values()].every((counts) => [...counts.values()].every((sum) => sum === 0));
}
