import { print, STDERR } from './output.ts';
import { wrap } from './text.ts';
export const printError = (cause: string, fix: string | undefined): void =>
  print([...wrap(cause, 'error: '), ...(fix ? wrap(fix, '  fix: ') : [])], STDERR);
