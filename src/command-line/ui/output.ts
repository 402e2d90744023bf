import { fstatSync, writeSync } from 'node:fs';
import { errorCode } from '../../basics/errors.ts';
import { pause } from '../../basics/pause.ts';
import { safeJson } from './text.ts';

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

/** Asks `node:tty` only about a character device, as loading it is slow. Not every Windows handle takes an fstat. */
export const isTerminal = (fd: number): boolean =>
  (process.platform === 'win32' || fstatSync(fd).isCharacterDevice()) &&
  (require('node:tty') as typeof import('node:tty')).isatty(fd);

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 } as const;
export type Style = keyof typeof STYLES;
export type Paint = (style: Style, text: string) => string;

export function painter(fd: number = STDOUT): Paint {
  const plain = process.env.NO_COLOR || process.env.TERM === 'dumb' || !isTerminal(fd);
  return (style, text) => (plain ? text : `\x1b[${STYLES[style]}m${text}\x1b[0m`);
}

let printed = false;
/** Whether anything has gone to stdout. */
export const hasPrinted = (): boolean => printed;

/** Lines must have passed through `safe` or `wrap`. A closed pipe is no error. */
export function print(lines: readonly string[], fd: number = STDOUT): void {
  const text = `${lines.join('\n')}\n`;
  printed ||= fd === STDOUT;
  // Only the streams can write Unicode to a Windows console. Elsewhere, setting them up costs milliseconds.
  if (process.platform === 'win32' && isTerminal(fd)) {
    (fd === STDERR ? process.stderr : process.stdout).write(text);
    return;
  }
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(fd, rest));
    } catch (error) {
      if (errorCode(error) === 'EPIPE') return;
      if (errorCode(error) !== 'EAGAIN') throw error;
      pause(2);
    }
  }
}

export const printJson = (document: unknown): void => print([safeJson(document)]);
