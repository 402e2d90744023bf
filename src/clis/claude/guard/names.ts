import { posix } from 'node:path';
import { matchesPieces } from '../match/wildcard.ts';

/** Whether a path ends in this script. A `*` in the script stands for any text, as it does in the grant. */
export function names(path: string, script: string): boolean {
  const pieces = `*/${script}`.split('*');
  // As typed too, since a grant's wildcard also matches `tools/../elsewhere`.
  return [posix.normalize(path), path].some((form) => matchesPieces(pieces, `/${form}`));
}

/** The longest stretch of the script's path that needs no quoting in a rule, a shell pattern or JSON. */
export const needleOf = (script: string): string =>
  (script.match(/[\w./+@-]+/g) ?? []).reduce((longest, run) => (run.length > longest.length ? run : longest), '');

export const mentions = (text: string, script: string): boolean =>
  text.replace(/['"\\]/g, '').includes(needleOf(script));
