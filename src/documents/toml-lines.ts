import type { KeyPath } from '../../documents/json-read.ts';

const NAME = String.raw`(?:[\w-]+|"(?:[^"\\]|\\.)*"|'[^']*')`;
const KEY = String.raw`${NAME}(?:[ \t]*\.[ \t]*${NAME})*`;

/** The line of each table and key, by its path. Tables in a list are numbered: `hooks`, `0`, `command`. */
function indexOf(text: string): Map<string, number> {
  const [start, names] = [
    new RegExp(String.raw`^\s*(?:(\[\[?)[ \t]*(${KEY})[ \t]*\]|(${KEY})[ \t]*=)`),
    new RegExp(NAME, 'g'),
  ];
  const [lines, lastIndex] = [new Map<string, number>(), new Map<string, number>()];
  let [table, inString] = ['', false];
  for (const [index, line] of text.split('\n').entries()) {
    const [, bracket, header, key] = (!inString && start.exec(line.slice(0, 2000))) || [];
    if (line.split(/"""|'''/).length % 2 === 0) inString = !inString;
    const steps = (header ?? key ?? '').match(names) ?? [];
    let path = bracket ? '' : table;
    for (const [at, step] of steps.entries()) {
      path += `\0${/^["']/.test(step) ? step.slice(1, -1) : step}`;
      if (!lines.has(path)) lines.set(path, index + 1);
      if (bracket === '[[' && at === steps.length - 1) lastIndex.set(path, (lastIndex.get(path) ?? -1) + 1);
      if (lastIndex.has(path)) path += `\0${lastIndex.get(path)}`;
      if (!lines.has(path)) lines.set(path, index + 1);
    }
    if (bracket) table = path;
  }
  return lines;
}

/** For valid TOML: the line of the key at a path, or of the nearest one above it. The parser keeps no positions. */
export function tomlLineFinder(text: string): (path: KeyPath) => number {
  let lines: Map<string, number> | undefined;
  const lineOf = (path: KeyPath): number => {
    lines ??= indexOf(text);
    return path.length === 0 ? 1 : (lines.get(`\0${path.join('\0')}`) ?? lineOf(path.slice(0, -1)));
  };
  return lineOf;
}
