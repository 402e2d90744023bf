import { posix } from 'node:path';
import { remembering } from '../../basics/remembering.ts';
import type { Effects } from '../../model/effects.ts';
import { isTableWord, programName } from '../programs/table.ts';
import { effectsOf } from './index.ts';

/** A rule holds in every checkout, so it is read in one that no absolute path leads to. */
export const ANY_CHECKOUT = '/\0/checkout';

const effectsAnywhere = remembering((line: string) =>
  effectsOf(line, { cwd: ANY_CHECKOUT, home: '/\0/home' }, { withSpellings: false }),
);

/** What the shortest line that fits a shell pattern does. */
export const effectsOfPattern = (pattern: string): Effects =>
  effectsAnywhere(pattern.endsWith(' *') ? pattern.slice(0, -2) : pattern);

const NO_SHELL_SYNTAX = /^[\w./:=@,+* -]*$/;
const NAME = /(?<=^| | --[\w-]+=)(?!git-)\w[\w./:-]*(?![^ ])/g;
const standIn = remembering((word: string): string => {
  if (isTableWord(programName(word))) return word;
  return /[./]/.test(word) ? `./_${posix.extname(word)}` : '_';
});

/**
 * The pattern with one stand-in for every name, and one for every path, that the table of programs lacks: `npm run e2e
 * a.ts` and `npm run lint b/c.ts` are both `npm run _ ./_.ts`. Thousands of rules have few shapes, so a shape is judged first.
 */
export const shapeOf = remembering((pattern: string): string =>
  NO_SHELL_SYNTAX.test(pattern) ? pattern.replace(NAME, standIn) : pattern,
);
