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
  /** For each value at each key path, how many times it is there, less how many times it should be. */
  const balance = new Map<string, number>();
  const tally = (path: string, leaf: string, sign: number): void => {
    const key = `${leaf}${path}`;
    balance.set(key, (balance.get(key) ?? 0) + sign);
  };
  const count = (path: string, value: Json | undefined, sign: number): void => {
    if (isObject(value)) for (const key of Object.keys(value)) count(`${path}\0${key}`, value[key], sign);
    else if (Array.isArray(value)) for (const element of value) tally(path, identity(element), sign);
    else if (value !== undefined) tally(path, `=${identity(value)}`, sign);
  };
  const countEntry = ({ kind, path, value, previous }: Placed, sign: number): void => {
    const where = `\0${path.join('\0')}`;
    if (kind === 'element') tally(where, identity(value), sign);
    else count(where, value, sign);
    if (previous !== undefined) count(where, JSON.parse(previous), -sign);
  };
  count('', before, 1);
  count('', after, -1);
  for (const entry of removed) countEntry(entry, -1);
  for (const entry of added) countEntry(entry, 1);
  return [...balance.values()].every((sum) => sum === 0);
}
