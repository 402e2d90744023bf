import { once } from '../basics/remembering.ts';
import { type KeyPath, lineFinder } from './json-read.ts';

const GAP = /(?:[\s,]+|#.*)*/y;
const NAME = /[\w-]+|"(?:[^"\\]|\\.)*"|'[^']*'/y;
/** A string of any of the four kinds, or a number, date or boolean. */
const SCALAR = /"""(?:[^\\]|\\.)*?"{3,5}|'''.*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|[^,\]}#\n]+/sy;

/** Where each table, key and element starts, by its path with a NUL before each step. */
function offsetsIn(text: string): Map<string, number> {
  const offsets = new Map<string, number>();
  let at = 0;

  function take(pattern: RegExp): string {
    pattern.lastIndex = at;
    const found = pattern.exec(text)?.[0] ?? '';
    at += found.length;
    return found;
  }

  /** Moves to the next token, and past it if it is `mark`. */
  function takes(mark: string): boolean {
    take(GAP);
    const found = text.startsWith(mark, at);
    if (found) at += mark.length;
    return found;
  }

  function step(parent: string, name: string | number): string {
    const path = `${parent}\0${name}`;
    if (!offsets.has(path)) offsets.set(path, at);
    return path;
  }

  /** By the path of each `[[list]]`. After two of them, `[list.a]` is at `list`, `1`, `a`. */
  const lastIndex = new Map<string, number>();

  function key(parent: string): string {
    take(GAP);
    const path = step(parent, take(NAME).replace(/^["'](.*).$/, '$1'));
    if (!takes('.')) return path;
    return key(lastIndex.has(path) ? `${path}\0${lastIndex.get(path)}` : path);
  }

  function pair(table: string): void {
    const path = key(table);
    takes('=');
    value(path);
  }

  function value(path: string): void {
    if (takes('[')) for (let index = 0; !takes(']') && at < text.length; index++) value(step(path, index));
    else if (takes('{')) while (!takes('}') && at < text.length) pair(path);
    else if (!take(SCALAR)) at++;
  }

  for (let table = ''; at < text.length; ) {
    if (takes('[[')) {
      const list = key('');
      lastIndex.set(list, (lastIndex.get(list) ?? -1) + 1);
      table = step(list, lastIndex.get(list) as number);
      takes(']]');
    } else if (takes('[')) {
      table = key('');
      takes(']');
    } else pair(table);
  }
  return offsets;
}

/** For valid TOML: the line of what is at a path, or of the nearest thing above it. The parser keeps no positions. */
export function tomlLineFinder(text: string): (path: KeyPath) => number {
  const [offsets, lineAt] = [once(() => offsetsIn(text)), lineFinder(text)];
  return function lineOf(path: KeyPath): number {
    if (path.length === 0) return 1;
    const offset = offsets().get(`\0${path.join('\0')}`);
    return offset === undefined ? lineOf(path.slice(0, -1)) : lineAt(offset);
  };
}
