import { posix } from 'node:path';
import type { Effects } from '../../model/effects.ts';
import { isTableWord, programName } from '../programs/table.ts';
import { effectsOf } from './index.ts';

/** A rule holds in every checkout, so it is read in one that no absolute path leads to. */
export const ANY_CHECKOUT = '/\0/checkout';

const known = new Map<string, Effects>();

/** What the shortest line that fits a shell pattern does. */
export function effectsOfPattern(pattern: string): Effects {
  const line = pattern.endsWith(' *') ? pattern.slice(0, -2) : pattern;
  const effects = known.get(line) ?? effectsOf(line, { cwd: ANY_CHECKOUT, home: '/\0/home' });
  known.set(line, effects);
  return effects;
}

const NO_SHELL_SYNTAX = /^[\w./:=@,+* -]*$/;
const NAME = /(?<=^| | --[\w-]+=)(?!git-)\w[\w./:-]*(?![^ ])/g;
const shapes = new Map<string, string>();

/**
 * The pattern with one stand-in for every name, and one for every path, that the table of programs lacks: `npm run e2e
 * a.ts` and `npm run lint b/c.ts` are both `npm run _ ./_.ts`. Thousands of rules have few shapes, so a shape is judged first.
 */
export function shapeOf(pattern: string): string {
  const standIn = (word: string): string =>
    isTableWord(programName(word)) ? word : /[./]/.test(word) ? `./_${posix.extname(word)}` : '_';
  const shape = shapes.get(pattern) ?? (NO_SHELL_SYNTAX.test(pattern) ? pattern.replace(NAME, standIn) : pattern);
  shapes.set(pattern, shape);
  return shape;
}
