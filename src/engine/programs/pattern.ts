import { type Argument, literal } from './argument.ts';

/** What a shell pattern fixes before its first `*`. */
export interface PatternStart {
  /** The whole words, without their quotes and without leading assignments. */
  words: Argument[];
  /** The start of the word that the star is in. */
  partial: string;
  /** The star is inside quotes. */
  quoted: boolean;
}

const WORD = /(?:'[^']*'?|"(?:\\.|[^"\\])*"?|\\.?|[^\s'"\\])+/gs;
const CLOSED = /'[^']*'|"(?:\\.|[^"\\])*"|\\./gs;

const unquoted = (word: string): string => word.replace(/['"]/g, '');

/** Undefined if there is no star, but for one that is meant as a value, as in `CI=* make`. */
export function patternStart(pattern: string): PatternStart | undefined {
  const command = pattern.trimStart().replace(/^(?:\w+=\S*\s+)+/, '');
  const star = command.indexOf('*');
  if (star < 0) return undefined;
  const words: string[] = command.slice(0, star + 1).match(WORD) ?? [];
  const last = words.pop()?.slice(0, -1) ?? '';
  return {
    words: words.map((word) => literal(unquoted(word))),
    partial: unquoted(last),
    quoted: /['"]/.test(last.replace(CLOSED, '')),
  };
}
