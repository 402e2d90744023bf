import { posix } from 'node:path';

/** Whether a path ends in this script. A `*` in the script stands for any text, as it does in the grant. */
export function names(path: string, script: string): boolean {
  const text = `/${posix.normalize(path)}`;
  const pieces = `/${script}`.split('*');
  const last = pieces.pop() ?? '';
  // A grant's wildcard also matches `tools/../elsewhere`.
  return [text, `/${path}`].some((form) => {
    let at = 0;
    for (const piece of pieces) {
      const found = form.indexOf(piece, at);
      if (found < 0) return false;
      at = found + piece.length;
    }
    return form.slice(at).endsWith(last);
  });
}

/** The longest stretch of the script's path that needs no quoting in a rule, a shell pattern or JSON. */
export const needleOf = (script: string): string =>
  (script.match(/[\w./+@-]+/g) ?? []).reduce((longest, run) => (run.length > longest.length ? run : longest), '');

export const mentions = (text: string, script: string): boolean =>
  text.replace(/['"\\]/g, '').includes(needleOf(script));
