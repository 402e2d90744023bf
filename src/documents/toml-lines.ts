import { once } from '../basics/remembering.ts';
import { type KeyPath, lineFinder } from './json-read.ts';

const GAP = /(?:[\s,]+|#.*)*/y;
const NAME = /[\w-]+|"(?:[^"\\]|\\.)*"|'[^']*'/y;
/** A string of any of the four kinds, or a number, date or boolean. */
const SCALAR = /"""(?:[^\\]|\\.)*?"{3,5}|'''.*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|[^,\]}#\n]+/sy;

/** A table, key or list element, and where it is first named. */
interface Position {
  offset: number;
  below: Map<string, Position>;
  /** Of a `[[list]]`: its latest table, which `[list.a]` goes into. */
  latest?: Position;
}

function positionsIn(text: string): Position {
  const top: Position = { offset: 0, below: new Map() };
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

  /** With no name, the next element of a list. */
  function child({ below }: Position, name = String(below.size)): Position {
    const found = below.get(name) ?? { offset: at, below: new Map() };
    below.set(name, found);
    return found;
  }

  function key(parent: Position): Position {
    let found = parent;
    do {
      take(GAP);
      found = child(found.latest ?? found, take(NAME).replace(/^["'](.*).$/, '$1'));
    } while (takes('.'));
    return found;
  }

  function pair(table: Position): void {
    const position = key(table);
    takes('=');
    value(position);
  }

  function value(position: Position): void {
    if (takes('[')) while (!takes(']') && at < text.length) value(child(position));
    else if (takes('{')) while (!takes('}') && at < text.length) pair(position);
    else if (!take(SCALAR)) at++;
  }

  for (let table = top; at < text.length; ) {
    if (takes('[[')) {
      const list = key(top);
      table = child(list);
      list.latest = table;
      takes(']]');
    } else if (takes('[')) {
      table = key(top);
      takes(']');
    } else pair(table);
  }
  return top;
}

/** For valid TOML: the line of what is at a path, or of the nearest thing above it. The parser keeps no positions. */
export function tomlLineFinder(text: string): (path: KeyPath) => number {
  const [top, lineAt] = [once(() => positionsIn(text)), lineFinder(text)];
  return (path) => {
    let found = top();
    for (const step of path) {
      const next = found.below.get(String(step));
      if (!next) break;
      found = next;
    }
    return lineAt(found.offset);
  };
}
