import {
  createScanner,
  type Node as Parsed,
  type ParseError,
  parseTree,
  printParseErrorCode,
  SyntaxKind,
} from 'jsonc-parser';
import { Refusal, refusalAt, type SyntaxProblem } from '../basics/errors.ts';
import { MAX_NESTING, TOO_DEEP } from '../basics/limits.ts';
import { remembering } from '../basics/remembering.ts';
import type { Json } from '../model/entry.ts';
import { childOf, type Node, treeOf } from './json-tree.ts';

export type KeyPath = readonly (string | number)[];

export interface JsonSyntax {
  comments?: boolean;
  trailingCommas?: boolean;
}
export const JSONC: JsonSyntax = { comments: true, trailingCommas: true };

export interface JsonDocument {
  /** Undefined for a blank file, and for one with a `problem`. Of two equal keys, the last counts. */
  value: Json | undefined;
  problem?: SyntaxProblem;
  /** The line of the key or element at this path, or of the nearest one above it that exists. */
  lineOf(path: KeyPath): number;
}

/** Throws a Refusal past the nesting limit, and for UTF-16, which some CLIs read and we do not. */
export function readJson(bytes: Buffer, file: string, syntax: JsonSyntax = {}): JsonDocument {
  const text = new TextDecoder().decode(bytes);
  if (text.slice(0, 8).includes('\0')) {
    throw new Refusal(`${file}:1: the file is not UTF-8 text; it looks like UTF-16.`, 'Save it as UTF-8.');
  }
  const lineAt = lineFinder(text);
  let tree: Node | undefined;
  const keyOf = remembering(({ children: [key] }: Node): unknown => key && JSON.parse(text.slice(key.offset, key.end)));
  const lineOf = (path: KeyPath): number => {
    tree ??= treeOf(text);
    let node = tree;
    for (const step of path) {
      const child = childOf(node, step, keyOf);
      if (!child) break;
      node = child;
    }
    return lineAt((node?.parent?.type === 'property' ? node.parent : node)?.offset ?? 0);
  };
  try {
    // The engine's parser is far quicker, and most files need nothing more.
    const value = text === '' ? undefined : JSON.parse(text);
    if (!isDeeperThan(MAX_NESTING, value)) return { value, lineOf };
  } catch {}
  checkNesting(text, file);
  const errors: ParseError[] = [];
  const { comments, trailingCommas: allowTrailingComma } = syntax;
  const root = parseTree(text, errors, { disallowComments: !comments, allowTrailingComma, allowEmptyContent: true });
  if (!errors[0]) return { value: root && valueOfNode(root), lineOf };
  const problem = describe(errors[0], text, lineAt);
  return { value: undefined, problem, lineOf: () => problem.line };
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  for (const child of Array.isArray(value) ? value : Object.values(value))
    if (typeof child === 'object' && isDeeperThan(levels - 1, child)) return true;
  return false;
}

/** `fromEntries` keeps a `__proto__` key as data. */
function valueOfNode({ type, children = [], value }: Parsed): Json {
  if (type === 'array') return children.map(valueOfNode);
  if (type !== 'object') return value;
  return Object.fromEntries(children.map((property) => (property.children ?? []).map(valueOfNode)));
}

/** Before any parser recurses. */
function checkNesting(text: string, file: string): void {
  const scanner = createScanner(text, true);
  const closers: SyntaxKind[] = [];
  for (let token = scanner.scan(); token !== SyntaxKind.EOF; token = scanner.scan()) {
    if (token === SyntaxKind.OpenBraceToken) closers.push(SyntaxKind.CloseBraceToken);
    else if (token === SyntaxKind.OpenBracketToken) closers.push(SyntaxKind.CloseBracketToken);
    else if (token === closers.at(-1)) closers.pop();
    if (closers.length > MAX_NESTING) throw refusalAt(file, { line: scanner.getTokenStartLine() + 1, ...TOO_DEEP });
  }
}

function describe({ error, offset }: ParseError, text: string, lineAt: (offset: number) => number): SyntaxProblem {
  const name = printParseErrorCode(error);
  const line = lineAt(offset);
  const before = text.slice(0, offset).trimEnd();
  if (name === 'InvalidCommentToken') return { line, cause: 'a comment', fix: 'Remove the comment.' };
  if (before.endsWith(',') && /[\]}]/.test(text.charAt(offset))) {
    return { line: lineAt(before.length - 1), cause: 'a trailing comma', fix: 'Remove the comma.' };
  }
  if (name === 'EndOfFileExpected') return { line, cause: 'text after the JSON value', fix: 'Remove that text.' };
  const words = name.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase();
  const backslash = name === 'InvalidEscapeCharacter' || name === 'InvalidUnicode';
  return {
    line,
    cause: `invalid JSON (${words})`,
    fix: backslash ? 'Double each backslash.' : 'Correct the JSON there.',
  };
}

/** Offset to line number, with the index built on first use. */
export function lineFinder(text: string): (offset: number) => number {
  let breaks: number[] | undefined;
  return (offset) => {
    breaks ??= Array.from(text.matchAll(/\r\n?|\n/g), ({ index }) => index);
    let low = 0;
    let high = breaks.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((breaks[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}
