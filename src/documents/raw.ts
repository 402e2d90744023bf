import type { SyntaxProblem } from '../basics/errors.ts';
/**
 * Files are spliced as "raw" text, one character a byte, so that every byte that we do not own survives, valid
 * UTF-8 or not.
 */
export const rawOf = (text: string): string =>
  /[\u0080-\uffff]/.test(text) ? Buffer.from(text).toString('latin1') : text;
export const textOf = (raw: string): string => Buffer.from(raw, 'latin1').toString();

const BOM = rawOf('\uFEFF');
export const hasBom = (bytes: Buffer): boolean => bytes.toString('latin1', 0, BOM.length) === BOM;

export const withoutBom = (raw: string): string => (raw.startsWith(BOM) ? raw.slice(BOM.length) : raw);
export const lineEnding = (raw: string): string => /\r?\n/.exec(raw)?.[0] ?? '\n';

export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Splices must not overlap. Those at one offset keep their order. */
export function splice(raw: string, splices: readonly Splice[]): string {
  let result = '';
  let done = 0;
  for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start)) {
    result += raw.slice(done, start) + text;
    done = end;
  }
  return result + raw.slice(done);
}

/** As Windows PowerShell's `>` saves a file. */
export const utf16Problem = (text: string): SyntaxProblem | undefined =>
  text.slice(0, 8).includes('\0') ? { line: 1, cause: 'UTF-16 text', fix: 'Save it as UTF-8.' } : undefined;
