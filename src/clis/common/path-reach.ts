import { distinct } from '../../basics/collections.ts';
import { remembering } from '../../basics/remembering.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { nameMatches, namesOf } from '../../text/glob.ts';
import { globQuote } from '../../text/quote.ts';

/** A path glob, split at its slashes. With no names, it is everything. */
export type Glob = string[];

/** Where a CLI stands when it compares paths. */
export interface View {
  /** The folder that it takes relative paths from. */
  base: string;
  /** The checkouts that a rule anchored at the root applies to. */
  tops: string[];
  home: string;
}

export const viewFromRoot = ({ root, home }: { root: string; home: string }): View => ({
  base: root,
  tops: [root],
  home,
});

/** A run holds its rules for the checkout that it starts in too. */
export const viewForRun = (base: string, { checkout, root, home }: Snapshot): View => ({
  base,
  tops: [...new Set([checkout, root])],
  home,
});

export interface GlobSyntax {
  star: string;
  one: string;
  /** Given what is between the brackets. */
  set(members: string): string;
  /** Given a run of letters and digits, or one other character. */
  text(plain: string): string;
}

/** One name of a glob, in another syntax. */
export const respell = (name: string, { star, one, set, text }: GlobSyntax): string =>
  name.replace(/\\(.)|\[([^\]]+)\]|\*+|\w+|./gsu, (token, escaped, members) => {
    if (members !== undefined) return /^[!^]/.test(members) ? one : set(members);
    return token[0] === '*' ? star : token === '?' ? one : text(escaped ?? token);
  });

/** `respell` reads `[!x]` as any character, which would widen an allow. */
export const negates = ({ pattern }: Rule): boolean => /\[[!^]/.test(pattern);

/** What is left of a glob inside a folder that it starts above. It may find too much, so it is not for allows. */
function below(glob: Glob, folder: string[]): Glob[] {
  let rests = [glob];
  for (const name of folder) {
    const step = ([first, ...rest]: Glob): Glob[] => {
      if (first === undefined || (first === '**' && rest.length === 0)) return [[]];
      if (first === '**') return [[first, ...rest], ...step(rest)];
      return nameMatches(first, name) ? [rest] : [];
    };
    rests = distinct(rests.flatMap(step));
  }
  return rests;
}

/** A folder covers what is in it, so a final `**` adds nothing. */
export const globOf = ({ pattern }: Rule): Glob =>
  pattern.split('/').filter((name, index, all) => name !== '' && !(name === '**' && (all[index + 1] ?? '**') === '**'));

export const foldersOf = ({ anchor }: Rule, { tops, home }: View): string[] =>
  anchor === 'disk' ? ['/'] : anchor === 'home' ? [home] : tops;

export interface Reach {
  /** From the top of the disk. */
  absolute: Glob[];
  /** From `View.base`. */
  inside: Glob[];
  /** From some folder above `View.base`. */
  outside: Glob[];
}

/** The ways to name what a path rule covers. Each CLI asks about the same rules, so the answers are kept. */
export const reachOf = ({ anchor, pattern }: Rule, view: View): Reach =>
  reachFor(JSON.stringify([{ anchor, pattern }, view]));

const reachFor = remembering((question: string): Reach => {
  const [rule, view] = JSON.parse(question) as [Rule, View];
  const [glob, base] = [globOf(rule), namesOf(view.base)];
  const reach: Reach = { absolute: [], inside: [], outside: [] };
  for (const anchor of foldersOf(rule, view).map(namesOf)) {
    const absolute = [...anchor.map(globQuote), ...glob];
    const holdsBase = anchor.every((name, index) => name === base[index]);
    const isBase = holdsBase && anchor.length === base.length;
    const holdsAnchor = base.every((name, index) => name === anchor[index]);
    reach.absolute.push(absolute);
    if (holdsBase) reach.inside.push(...below(glob, base.slice(anchor.length)));
    else if (holdsAnchor) reach.inside.push(absolute.slice(base.length));
    if (isBase || holdsAnchor) continue;
    reach.outside.push(glob);
    for (let depth = anchor.length + 1; holdsBase && depth < base.length; depth++) {
      reach.outside.push(...below(glob, base.slice(anchor.length, depth)));
    }
  }
  return { ...reach, inside: distinct(reach.inside), outside: distinct(reach.outside) };
});

/** Whether a folder's own path has a stretch that the glob matches. */
export const liesUnder = (folder: string, glob: Glob): boolean =>
  below(['**', ...glob], namesOf(folder)).some((rest) => rest.length === 0);
