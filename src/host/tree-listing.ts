import { regexQuote } from '../text/quote.ts';

/** What git says of a path: the words before it in the listing, such as `100644 blob 3b18e5`. */
export interface Listing {
  about(path: string): string | undefined;
  isFolder(path: string): boolean;
  namesIn(folder: string): string[];
  /** Every path that has one of these names in it, in any letter case. */
  withName(names: string[]): string[];
}

/**
 * Searches the `-z` output of `ls-tree -r` or `ls-files` in place, as git sorts it by path. With `tabbed`, a tab stands
 * before each path.
 */
export function listingOf(text: string, tabbed: boolean): Listing {
  const startOf = (offset: number): number => (offset === 0 ? 0 : text.lastIndexOf('\0', offset - 1) + 1);
  const pathStart = (start: number): number => (tabbed ? text.indexOf('\t', start) + 1 : start);
  const pathAt = (start: number): string =>
    start < text.length ? text.slice(pathStart(start), text.indexOf('\0', start)) : '';

  /** The first record whose path is not before this one. */
  function seek(path: string): number {
    let [low, high] = [0, text.length];
    while (low < high) {
      const middle = startOf((low + high) >>> 1);
      if (pathAt(middle) < path) low = text.indexOf('\0', middle) + 1;
      else high = middle;
    }
    return low;
  }

  return {
    about(path) {
      const start = seek(path);
      return start < text.length && pathAt(start) === path ? text.slice(start, pathStart(start)).trim() : undefined;
    },
    isFolder: (path) => pathAt(seek(`${path}/`)).startsWith(`${path}/`),
    namesIn(folder) {
      const prefix = folder && `${folder}/`;
      const names: string[] = [];
      for (let at = seek(prefix); at < text.length && pathAt(at).startsWith(prefix); ) {
        const [name = '', below] = pathAt(at).slice(prefix.length).split('/', 2);
        names.push(name);
        // `0` is the character after `/`.
        at = Math.max(text.indexOf('\0', at) + 1, below === undefined ? 0 : seek(`${prefix}${name}0`));
      }
      return names;
    },
    withName(names) {
      const found = text.matchAll(new RegExp(`(?<![^\\0\\t/])(?:${names.map(regexQuote).join('|')})(?=[\\0/])`, 'gi'));
      return Array.from(new Set(Array.from(found, ({ index }) => startOf(index))), pathAt);
    },
  };
}
