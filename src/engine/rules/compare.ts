import { remembering } from '../../basics/remembering.ts';
import type { Rule } from '../../model/rule.ts';
import {
  characterOf,
  fitsInOrder,
  globNames,
  isPlain,
  meetInOrder,
  namesOf,
  tokenMatches,
  tokensOf,
} from '../../text/glob.ts';
import { globQuote } from '../../text/quote.ts';
import { matchesWildcard } from '../../text/wildcard.ts';

import { type Anchors, foldersOf, isPathRule, wildcardsOf } from './matches.ts';

/** Long, so that `?` does not match it. */
const unnamed = (character: string): string => `/${character.repeat(24)}`;

/** Folders that no rule names, for an answer that holds wherever the repository is and the agent starts. */
export const ANYWHERE: Anchors = { roots: [unnamed('\ufff0')], start: unnamed('\ufff1'), home: unnamed('\ufff2') };

const namesAsGlobs = remembering((folder: string) => namesOf(folder).map(globQuote));

/** A path rule's glob, or one of its `unless`, as names from the top of the disk. */
export const absoluteGlob = (rule: Rule, anchors: Anchors, pattern = rule.pattern): string[] =>
  pattern === '' ? ['**'] : namesAsGlobs(foldersOf(rule, anchors)[0] ?? '/').concat(globNames(pattern));

function tokenCovers(wide: string, narrow: string): boolean {
  const character = characterOf(narrow);
  return character === undefined ? narrow !== '*' && (wide === '?' || wide === narrow) : tokenMatches(wide, character);
}

function nameCovers(wide: string, narrow: string): boolean {
  if (narrow === '**' || isPlain(wide)) return wide === narrow;
  return fitsInOrder(tokensOf(wide), tokensOf(narrow), '*', tokenCovers);
}

const globCovers = (wide: string[], narrow: string[]): boolean => fitsInOrder(wide, narrow, '**', nameCovers);

/** Two classes are taken to share a character. */
function tokensMeet(a: string, b: string): boolean {
  const [x, y] = [characterOf(a), characterOf(b)];
  return x === undefined ? y === undefined || tokenMatches(a, y) : tokenMatches(b, x);
}

const namesMeet = (a: string, b: string): boolean =>
  isPlain(a) && isPlain(b) ? a === b : meetInOrder(tokensOf(a), tokensOf(b), '*', tokensMeet);

const globsMeet = (a: string[], b: string[]): boolean => meetInOrder(a, b, '**', namesMeet);

/** With a star in each, only the two ends can disagree. */
function wildcardsMeet(a: string, b: string): boolean {
  if (!a.includes('*') || !b.includes('*')) return matchesWildcard(a, b) || matchesWildcard(b, a);
  const [startA, startB] = [a.slice(0, a.indexOf('*')), b.slice(0, b.indexOf('*'))];
  const [endA, endB] = [a.slice(a.lastIndexOf('*') + 1), b.slice(b.lastIndexOf('*') + 1)];
  return (startA.startsWith(startB) || startB.startsWith(startA)) && (endA.endsWith(endB) || endB.endsWith(endA));
}

const spared = (rule: Rule, anchors: Anchors): string[][] =>
  rule.unless?.map((glob) => absoluteGlob(rule, anchors, glob)) ?? [];

/** Nothing is known of these but their names. */
export const isOpaque = ({ tool }: Rule): boolean => tool === 'native' || tool === 'action';

/** `a && b`: a wildcard allow sees one command of a line at a time. */
const isCompound = ({ tool, pattern }: Rule): boolean => tool === 'shell' && /[;&|\n]/.test(pattern);

/** True only if `wide` matches every call that `narrow` does. */
export function covers(wide: Rule, narrow: Rule, anchors = ANYWHERE): boolean {
  if (wide.tool !== narrow.tool) return false;
  if (isOpaque(wide)) {
    const liftsMore = wide.except?.some((command) => !narrow.except?.includes(command));
    return wide.pattern === narrow.pattern && wide.cli === narrow.cli && !liftsMore;
  }
  if (wide.pattern === '') return true;
  if (isPathRule(wide)) {
    const glob = absoluteGlob(narrow, anchors);
    const leavesGap = (gap: string[]): boolean =>
      globsMeet(gap, glob) && !spared(narrow, anchors).some((own) => globCovers(own, gap));
    return globCovers(absoluteGlob(wide, anchors), glob) && !spared(wide, anchors).some(leavesGap);
  }
  if (wide.pattern === narrow.pattern) return true;
  // A star of `narrow` is read as a character that only a star of `wide` can match.
  const wildcards = wildcardsOf(wide);
  if (!wildcardsOf(narrow).every((text) => wildcards.some((wildcard) => matchesWildcard(wildcard, text)))) return false;
  return !isCompound(wide) && !(wide.effect === 'allow' && isCompound(narrow));
}

/** False only if no call matches both. Any path may be a folder, so `**` + `/.env` overlaps `a.ts`, at `a.ts/.env`. */
export function overlaps(a: Rule, b: Rule, anchors = ANYWHERE): boolean {
  if (a.tool !== b.tool) return false;
  if (isOpaque(a)) return a.pattern === b.pattern && a.cli === b.cli;
  if (!isPathRule(a)) return wildcardsOf(a).some((x) => wildcardsOf(b).some((y) => wildcardsMeet(x, y)));
  const [x, y] = [absoluteGlob(a, anchors), absoluteGlob(b, anchors)];
  const spares = (rule: Rule, glob: string[]): boolean => spared(rule, anchors).some((gap) => globCovers(gap, glob));
  return globsMeet(x, y) && !spares(a, y) && !spares(b, x);
}
