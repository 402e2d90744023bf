// gitignore globs, one name at a time. No function here backtracks further than the last star.

import { remembering } from '../basics/remembering.ts';
import { matchesPieces } from './wildcard.ts';

/** `C:\x\y` is `c`, `x`, `y`, as in a rule. */
export const namesOf = (path: string): string[] =>
  (/^[a-z]:|^\\\\/i.test(path)
    ? path.replace(/^(.):/, (_, drive) => drive.toLowerCase()).split(/[\\/]/)
    : path.split('/')
  ).filter(Boolean);

export const isPlain = (glob: string): boolean => !/[*?[\\]/.test(glob);

/** Text that each match of one name holds: its plain runs, up to its first class or escape. */
export const plainRunsOf = (name: string): string[] => name.split(/[[\\]/, 1)[0]?.split(/[*?]/) ?? [];

/** Splits one name of a glob into `*`, `?`, `[a-z]`, `\x` and single characters. */
export const tokensOf = (name: string): string[] =>
  (name.match(/\\.|\[[!^]?.[^\]]{0,200}\]|\*+|./gsu) ?? []).map((token) => (token[0] === '*' ? '*' : token));

/** The one character that a token stands for. Undefined for a wildcard or a class. */
export function characterOf(token: string): string | undefined {
  if (token === '*' || token === '?' || (token[0] === '[' && token.length > 1)) return undefined;
  return token[0] === '\\' && token.length > 1 ? token.slice(1) : token;
}

/** For any token but a star. */
export function tokenMatches(token: string, character: string): boolean {
  const own = characterOf(token);
  if (own !== undefined || token === '?') return own === undefined || own === character;
  const negated = /^\[[!^]./.test(token);
  const ranges = token.slice(negated ? 2 : 1, -1).matchAll(/\\?(.)(?:-\\?(.))?/gsu);
  return [...ranges].some(([, low = '', high = low]) => low <= character && character <= high) !== negated;
}

/** Whether `items` fit `pattern`, in which `star` stands for any number of them. */
export function fitsInOrder(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  fits: (part: string, item: string) => boolean,
): boolean {
  let at = 0;
  let afterStar = -1;
  for (let item = 0, resume = 0; item < items.length; ) {
    const part = pattern[at];
    if (part === star) {
      afterStar = ++at;
      resume = item;
    } else if (part !== undefined && fits(part, items[item] ?? '')) {
      at++;
      item++;
    } else if (afterStar < 0) return false;
    else {
      at = afterStar;
      item = ++resume;
    }
  }
  while (pattern[at] === star) at++;
  return at === pattern.length;
}

/** Whether some sequence fits both patterns, in which `star` stands for any number of items. */
export function meetInOrder(
  a: ArrayLike<string>,
  b: ArrayLike<string>,
  star: string,
  meet: (x: string, y: string) => boolean,
): boolean {
  const seen = new Set<number>();
  const todo: [number, number][] = [[0, 0]];
  for (let next = todo.pop(); next; next = todo.pop()) {
    const [i, j] = next;
    const [x, y, state] = [a[i], b[j], i * (b.length + 1) + j];
    if (x === undefined && y === undefined) return true;
    if (seen.has(state)) continue;
    seen.add(state);
    if (x === star || y === star) {
      if (x !== undefined) todo.push([i + 1, j]);
      if (y !== undefined) todo.push([i, j + 1]);
    } else if (x !== undefined && y !== undefined && meet(x, y)) todo.push([i + 1, j + 1]);
  }
  return false;
}

const nameTest = remembering((glob: string): ((name: string) => boolean) => {
  const parts = /[?[\\]/.test(glob) ? undefined : glob.split('*');
  if (parts) return (name) => matchesPieces(parts, name);
  const tokens = tokensOf(glob);
  return (name) => fitsInOrder(tokens, [...name], '*', tokenMatches);
});

export const nameMatches = (glob: string, name: string): boolean => nameTest(glob)(name);

/** The names of a glob, ending in `**`, since a folder covers what is in it. `x/` needs something inside `x`. */
export const globNames = remembering((pattern: string): readonly string[] => {
  const names = `${pattern}${pattern.endsWith('/') ? '*' : ''}/**`.split('/').filter(Boolean);
  return names.filter((name, index) => name !== '**' || names[index - 1] !== '**');
});

export const globMatches = (pattern: string, names: readonly string[]): boolean =>
  fitsInOrder(globNames(pattern), names, '**', nameMatches);
