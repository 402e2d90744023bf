import type { Effect } from '../../../model/rule.ts';

/** The absolute folders that a pattern can start at: `x` at `cwd`, `/x` at `anchor` and `~/x` at `home`. */
export interface Bases {
  cwd: string;
  anchor: string;
  home: string;
}

/** A gitignore pattern. Claude Code compares paths in lower case. */
export interface PathPattern {
  /** As `comparable` gives it. */
  base: string;
  /** Globs for one name each, or `**`. */
  segments: string[];
  /** It starts at `cwd`. Only such a pattern can be cancelled by a later `!` pattern. */
  relative: boolean;
  negated: boolean;
  foldersOnly: boolean;
}

/** `C:\x` as `/c/x`. */
export const posixPath = (path: string): string =>
  /^[a-z]:[\\/]/i.test(path) ? `/${path.charAt(0).toLowerCase()}${path.slice(2).replaceAll('\\', '/')}` : path;

/** An absolute path in lower case with a final slash. */
export function comparable(path: string): string {
  const posix = posixPath(path);
  return (posix.endsWith('/') ? posix : `${posix}/`).toLowerCase();
}

interface PathSegments extends Pick<PathPattern, 'segments' | 'relative' | 'foldersOnly'> {
  /** `//`, `~/`, `/`, `./`, `!` or nothing. */
  start: string;
  /** It ended in `/**`, which `segments` leaves out. */
  wholeFolder: boolean;
}

/** Splits what is between the parentheses of an `Edit(...)` or `Read(...)` rule. */
export function pathSegments(specifier: string, effect: Effect): PathSegments {
  const [start = ''] = /^(?:\/\/|~\/|\/|\.\/|!)/.exec(specifier) ?? [];
  const relative = !['//', '~/', '/'].includes(start);
  const trimmed = specifier.slice(start.length).trimEnd();
  const text = trimmed.endsWith('\\') ? specifier.slice(start.length) : trimmed;
  const segments = text.split('/').filter((name, i, all) => name !== '' && !(name === '**' && all[i - 1] === '**'));
  const wholeFolder = segments.length > 1 && segments.at(-1) === '**';
  if (wholeFolder) segments.pop();
  // `src/**` is at any depth in an ask or deny, and at the top only in an allow.
  const anyDepth = relative && text[0] !== '/' && segments.length === 1 && !(wholeFolder && effect === 'allow');
  if (anyDepth && segments[0] !== '**') segments.unshift('**');
  return { start, segments, relative, wholeFolder, foldersOnly: text.endsWith('/') };
}

export function pathPattern(specifier: string, effect: Effect, { cwd, anchor, home }: Bases): PathPattern {
  const { start, segments, relative, foldersOnly } = pathSegments(specifier.toLowerCase(), effect);
  const base = comparable({ '//': '/', '~/': home, '/': anchor }[start] ?? cwd);
  return { base, segments, relative, negated: start === '!', foldersOnly };
}

/** Where the glob goes on after matching `letter` at `at`, or -1. In a class, `!` and `^` are plain characters. */
function step(glob: string, at: number, letter: string): number {
  if (glob[at] === '?') return at + 1;
  if (glob[at] === '\\') return glob[at + 1] === letter ? at + 2 : -1;
  if (glob[at] !== '[') return glob[at] === letter ? at + 1 : -1;
  let found = false;
  for (let next = at + 1; next < glob.length; next++) {
    if (glob[next] === ']') return found ? next + 1 : -1;
    if (glob[next] === '\\') next++;
    const low = glob.charAt(next);
    if (glob[next + 1] === '-' && glob[next + 2] !== ']') next += 2;
    found ||= low <= letter && letter <= glob.charAt(next);
  }
  return -1;
}

/** Goes back only to the last star, so the work is at most the product of the two lengths. */
function matchesName(glob: string, name: string): boolean {
  let [at, letter, star, resume] = [0, 0, -1, 0];
  while (letter < name.length) {
    const next = glob[at] === '*' ? undefined : step(glob, at, name.charAt(letter));
    if (next === undefined) [star, resume, at] = [at + 1, letter, at + 1];
    else if (next >= 0) [at, letter] = [next, letter + 1];
    else if (star < 0) return false;
    else [at, letter] = [star, ++resume];
  }
  while (glob[at] === '*') at++;
  return at === glob.length;
}

/** No real path is deeper, and no real name longer. */
const MAX_DEPTH = 255;
const MAX_NAME = 255;

/** How many names below its base the pattern matches, for `path` and each folder above it. Takes a `comparable` path. */
export function matchDepths({ base, segments, foldersOnly }: PathPattern, path: string): number[] {
  if (!path.startsWith(base) || path === base || segments.length === 0) return [];
  const names = path.slice(base.length, -1).split('/', MAX_DEPTH);
  let depths = [0];
  for (const glob of segments) {
    const [least] = depths;
    if (least === undefined) break;
    if (glob === '**') depths = Array.from({ length: names.length - least + 1 }, (_, extra) => least + extra);
    else {
      const fits = (depth: number): boolean => matchesName(glob, names[depth]?.slice(0, MAX_NAME) ?? '');
      depths = depths.filter((depth) => depth < names.length && fits(depth)).map((depth) => depth + 1);
    }
  }
  return depths.filter((depth) => depth > 0 && !(foldersOnly && depth === names.length));
}

/** For an absolute path. A match on a folder covers what is in it. Negation is left to the caller. */
export const matchesPath = (pattern: PathPattern, path: string): boolean =>
  matchDepths(pattern, comparable(path)).length > 0;

/** Text that every path holds which a specifier matches: the plain runs of each name, up to its first class or escape. */
export const pathLiterals = (specifier: string): string[] =>
  specifier
    .toLowerCase()
    .replace(/^(?:[~.]\/|!)|[[\\][^/]*/g, '/')
    .match(/[^\s*?/]+/g) ?? [];
