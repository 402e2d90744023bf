import { posix } from 'node:path';

/** Whether a path ends in this script. */
export const names = (path: string, script: string): boolean => `/${posix.normalize(path)}`.endsWith(`/${script}`);

/** The longest stretch of the script's path that needs no quoting in a rule, a shell pattern or JSON. */
export const needleOf = (script: string): string =>
  (script.match(/[\w./+@-]+/g) ?? []).reduce((longest, run) => (run.length > longest.length ? run : longest), '');

export const mentions = (text: string, script: string): boolean =>
  text.replace(/['"\\]/g, '').includes(needleOf(script));
