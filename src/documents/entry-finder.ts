import { groupBy } from '../basics/collections.ts';
import type { Entry, Json } from '../model/entry.ts';
import { identity } from './json.ts';

/** With no `file`, it stands for that place in any file. */
type Sought = Pick<Entry, 'kind' | 'path' | 'value'> & Partial<Pick<Entry, 'file'>>;

const sameValue = (a: Json, b: Json): boolean => a === b || identity(a) === identity(b);

const samePlace = (entry: Sought, { file, path }: Sought): boolean =>
  (file === undefined || file === entry.file) &&
  path.length === entry.path.length &&
  path.every((key, index) => key === entry.path[index]);

/** Gives the last of `entries` that equals another entry. `canonical` is a CLI's one spelling for equal list elements. */
export function entryFinder<T extends Sought>(
  entries: readonly T[],
  canonical?: (value: string) => string,
): (sought: Sought) => T | undefined {
  const nameOf = ({ kind, path, value }: Sought): string | undefined => {
    if (kind === 'member') return path.at(-1);
    if (typeof value !== 'string') return `\0${identity(value)}`;
    return canonical && kind === 'element' ? canonical(value) : value;
  };
  const byName = groupBy(entries, nameOf);
  return (sought) =>
    byName
      .get(nameOf(sought))
      ?.findLast(
        (entry) => samePlace(entry, sought) && (sought.kind !== 'member' || sameValue(entry.value, sought.value)),
      );
}
