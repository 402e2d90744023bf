import { createScanner, SyntaxKind } from 'jsonc-parser';
import type { Json } from '../model/entry.ts';
import { childOf, type Node } from './json-tree.ts';
import { lineEnding, rawOf, type Splice, textOf } from './raw.ts';

// jsonc-parser's own `modify` corrupts lists, reformats neighbours and drops comments, so we splice by offsets.

export const sourceOf = (raw: string, { offset, end }: Node): string => textOf(raw.slice(offset, end));
export const keyOf = (raw: string, { children: [key] }: Node): string | undefined =>
  key && JSON.parse(sourceOf(raw, key));

export const nodeAt = (raw: string, tree: Node | undefined, path: readonly string[]): Node | undefined =>
  path.reduce((node, key) => childOf(node, key, (property) => keyOf(raw, property)), tree);

const indentOfLine = (raw: string, offset: number): string =>
  /^[ \t]*/.exec(raw.slice(raw.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';

interface Mark {
  kind: 'comma' | 'line' | 'block';
  start: number;
  end: number;
  /** No line break stands between it and the offset that the scan began at. */
  sameLine: boolean;
}

const MARKS: Partial<Record<SyntaxKind, Mark['kind']>> = {
  [SyntaxKind.CommaToken]: 'comma',
  [SyntaxKind.LineCommentTrivia]: 'line',
  [SyntaxKind.BlockCommentTrivia]: 'block',
};

/** The commas and comments from this offset up to the next child or closing bracket. */
function marksFrom(raw: string, offset: number): Mark[] {
  const scanner = createScanner(raw);
  scanner.setPosition(offset);
  const marks: Mark[] = [];
  for (let sameLine = true; ; ) {
    const token = scanner.scan();
    const kind = MARKS[token];
    if (kind) marks.push({ kind, start: scanner.getTokenOffset(), end: scanner.getPosition(), sameLine });
    else if (token === SyntaxKind.LineBreakTrivia) sameLine = false;
    else if (token !== SyntaxKind.Trivia) return marks;
  }
}

/** Where the white space before a child, or before the closing bracket, begins; and whether a line comment ends there. */
function gapBefore(raw: string, container: Node, index: number): { start: number; endsComment: boolean } {
  const previous = container.children[index - 1];
  const from = previous ? previous.end : container.offset + 1;
  const mark = marksFrom(raw, from).at(-1);
  return { start: mark?.end ?? from, endsComment: mark?.kind === 'line' };
}

export interface Child {
  /** Absent in a list. */
  key?: string;
  value: Json;
  /** The index of the child that it goes before. Absent means at the end. */
  before?: number;
}

/** Adds children to a list or object, laid out like their neighbours. `removal` is its exact inverse. */
export function insertion(raw: string, container: Node, added: readonly Child[]): Splice[] {
  const eol = lineEnding(raw);
  const unit = /^[ \t]+(?=")/m.exec(raw)?.[0] ?? '  ';
  const children = container.children;
  const last = children.at(-1);
  const space = /"[ \t]*:[ \t]/.test(raw) || !raw.includes(':') ? ' ' : '';
  const outer = indentOfLine(raw, container.offset);
  const at = (offset: number, text: string): Splice => ({ start: offset, end: offset, text });
  const print = ({ key, value }: Child, gap: string): string => {
    const lineStart = typeof value === 'object' ? gap.lastIndexOf('\n') + 1 : 0;
    const body =
      lineStart > 0
        ? JSON.stringify(value, null, unit).replaceAll('\n', eol + gap.slice(lineStart))
        : JSON.stringify(value);
    return rawOf(key === undefined ? body : `${JSON.stringify(key)}:${space}${body}`);
  };

  const spaceBefore = (index: number): string =>
    raw.slice(gapBefore(raw, container, index).start, children[index]?.offset ?? container.end - 1);

  if (!last) {
    const inline = container.parent !== undefined && !/[\r\n]/.test(raw.trim());
    const gap = inline ? '' : eol + outer + unit;
    const text = added.map((child) => gap + print(child, gap)).join(',');
    const { start } = gapBefore(raw, container, 0);
    const opens = !inline && start === container.offset + 1 && !spaceBefore(0).includes('\n');
    return [at(start, opens ? text + eol + outer : text)];
  }

  const splices = added.flatMap((child) => {
    const next = child.before === undefined ? undefined : children[child.before];
    const gap = next ? spaceBefore(child.before ?? 0) : '';
    return next ? [at(next.offset, `${print(child, gap)},${gap}`)] : [];
  });
  const appended = added.filter(({ before }) => before === undefined);
  if (appended.length === 0) return splices;
  // A comment on the last child's line is about that child, so it stays beside it.
  const marks = marksFrom(raw, last.end);
  const tail = marks.findLast(({ kind, sameLine }) => sameLine || kind === 'comma');
  const ownLine = tail?.kind === 'line' || spaceBefore(children.length - 1).includes('\n');
  const gap = ownLine ? eol + indentOfLine(raw, last.offset) : space;
  const text = appended.map((child) => gap + print(child, gap)).join(',');
  const end = tail?.end ?? last.end;
  const trailingComma = marks.some(({ kind }) => kind === 'comma');
  return trailingComma ? [...splices, at(end, `${text},`)] : [...splices, at(last.end, ','), at(end, text)];
}

/** Takes children out of a list or object, with their commas and the white space that leads up to them. */
export function removal(raw: string, container: Node, indexes: ReadonlySet<number>): Splice[] {
  const children = container.children;
  const cut = (start: number, end: number): Splice => ({ start, end, text: '' });
  const commaAfter = (child: Node | undefined): Splice[] =>
    (child ? marksFrom(raw, child.end) : []).flatMap(({ kind, start, end }) =>
      kind === 'comma' ? cut(start, end) : [],
    );
  const newlineFollowsRun = (index: number): boolean => {
    let last = index;
    while (indexes.has(last + 1)) last++;
    const end = (children[last] ?? container).end;
    return /^,?[\r\n]/.test(raw.slice(end, end + 3));
  };
  const firstKept = children.findIndex((_, index) => !indexes.has(index));
  const lastKept = children.findLastIndex((_, index) => !indexes.has(index));
  let done = 0;
  const splices = children.flatMap((child, index) => {
    if (!indexes.has(index)) return [];
    const next = children[index + 1];
    // The first child that stays moves up into this one's place.
    if (index < firstKept && next && raw.slice(child.end, next.offset).trim() === ',') {
      done = next.offset;
      return [cut(child.offset, next.offset)];
    }
    const { start, endsComment } = gapBefore(raw, container, index);
    const from = endsComment && !newlineFollowsRun(index) ? child.offset : Math.max(start, done);
    return [cut(from, child.end), ...commaAfter(child)];
  });
  const strandedComma = lastKept < children.length - 1 && commaAfter(children.at(-1)).length === 0;
  return strandedComma ? [...splices, ...commaAfter(children[lastKept])] : splices;
}
