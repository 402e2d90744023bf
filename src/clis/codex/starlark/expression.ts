import { MAX_NESTING } from '../../../basics/limits.ts';
import { Mistake, type Token } from './scan.ts';
import {
  BRACES,
  elementOf,
  fill,
  isTrue,
  itemsOf,
  methodOf,
  OPERATORS,
  sizeOf,
  unknown,
  unquote,
  type Value,
} from './values.ts';

export interface Bindings {
  names: Map<string, Value>;
  outer?: Bindings;
  /** Counts work, and throws Unknown once a file has had its share. */
  spend(steps: number): void;
}

export const nestedIn = (outer: Bindings): Bindings => ({ names: new Map(), outer, spend: outer.spend });

function lookUp(name: string, scope: Bindings | undefined): Value {
  if (!scope) return unknown();
  const value = scope.names.get(name);
  return value === undefined ? lookUp(name, scope.outer) : value;
}

/** Where the first of `texts` stands outside any bracket, or -1. */
export function find(tokens: Token[], ...texts: string[]): number {
  const outermost = tokens[0]?.depth;
  return tokens.findIndex(({ text, depth }) => depth === outermost && texts.includes(text));
}

export function splitAtCommas(tokens: Token[]): Token[][] {
  const groups: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === ',' && token.depth === tokens[0]?.depth) groups.push([]);
    else groups.at(-1)?.push(token);
  }
  return groups.filter((group) => group.length > 0);
}

/** `target` is `x`, `x, y` or `(x, y)`. */
export function bind(target: Token[], value: Value, { names }: Bindings): void {
  const targets = target.filter(({ text }) => !'(),'.includes(text));
  const values = target.length === 1 ? [value] : itemsOf(value);
  if (values.length !== targets.length || targets.some(({ kind }) => kind !== 'name')) unknown();
  for (const [index, { text }] of targets.entries()) names.set(text, values[index] ?? null);
}

/** Runs `action` for each round of `for x in xs if x for y in ys`. */
export function forEachRound(clauses: Token[], scope: Bindings, action: () => void): void {
  const [keyword, ...rest] = clauses;
  if (!keyword) return void action();
  const end = find(rest, 'for', 'if');
  const [clause, later] = end < 0 ? [rest, []] : [rest.slice(0, end), rest.slice(end)];
  if (keyword.text === 'if') {
    if (isTrue(evaluate(clause, scope))) forEachRound(later, scope, action);
    return;
  }
  const at = find(clause, 'in');
  for (const item of itemsOf(evaluate(clause.slice(at + 1), scope))) {
    scope.spend(clauses.length);
    bind(clause.slice(0, at), item, scope);
    forEachRound(later, scope, action);
  }
}

function list(tokens: Token[], scope: Bindings): Value[] {
  const at = find(tokens, 'for');
  if (at < 0) return splitAtCommas(tokens).map((group) => evaluate(group, scope));
  const [items, round]: [Value[], Bindings] = [[], nestedIn(scope)];
  forEachRound(tokens.slice(at), round, () => items.push(evaluate(tokens.slice(0, at), round)));
  return items;
}

function call(callee: Value, tokens: Token[], offset: number, scope: Bindings): Value {
  const [args, named]: [Value[], Map<string, Value>] = [[], new Map()];
  for (const group of splitAtCommas(tokens)) {
    const [first, second] = group as [Token, Token?];
    const after = (count: number): Value => evaluate(group.slice(count), scope);
    if (second?.text === '=') {
      if (named.has(first.text) || group.length < 3)
        throw new Mistake(first.offset, `"${first.text}" must have one value`);
      named.set(first.text, after(2));
    } else if (first.text !== '*') args.push(after(0));
    else if (second?.text !== '*') args.push(...itemsOf(after(1)));
    else {
      const more = after(2);
      for (const key of itemsOf(more)) named.set(String(key), elementOf(more, key));
    }
  }
  return typeof callee === 'function' ? callee(args, named, offset) : unknown();
}

function atom({ kind, text }: Token, scope: Bindings): Value {
  if (kind === 'name') return lookUp(text, scope);
  if (kind === 'number') return Number(text);
  if (kind !== 'string') return unknown();
  return /^r?f/.test(text) ? fill(unquote(text), BRACES, (name) => lookUp(name, scope)) : unquote(text);
}

/** A list or a table, or a value with a call, an index or a method at its end. */
function operand(tokens: Token[], scope: Bindings): Value {
  const last = tokens.at(-1) ?? unknown();
  if (tokens.at(-2)?.text === '.') return methodOf(evaluate(tokens.slice(0, -2), scope), last.text);
  if (last.kind !== 'symbol' || !')]}'.includes(last.text)) return unknown();
  const open = tokens.findLastIndex(({ depth }, index) => depth === last.depth && index < tokens.length - 1);
  const inside = tokens.slice(open + 1, -1);
  if (open > 0) {
    const before = evaluate(tokens.slice(0, open), scope);
    return last.text === ')'
      ? call(before, inside, tokens[0]?.offset ?? 0, scope)
      : elementOf(before, evaluate(inside, scope));
  }
  if (last.text === ']') return list(inside, scope);
  if (last.text === ')') return inside.length === 0 ? [] : evaluate(inside, scope);
  return new Map(
    splitAtCommas(inside).map((pair) => {
      const colon = find(pair, ':');
      return [evaluate(pair.slice(0, colon), scope), evaluate(pair.slice(colon + 1), scope)];
    }),
  );
}

/** From the loosest to the tightest. */
const LEVELS = ['or', 'and', 'not', '==', '!=', 'in', '+', '%'];
const MOST_OPERATORS = 200;

/** Splits the tokens at their loosest operator. */
function compute(tokens: Token[], scope: Bindings): Value {
  const first = tokens[0] ?? unknown();
  const { depth } = first;
  if (depth > MAX_NESTING) return unknown();
  if (tokens.length === 1 && first.text !== ',') return atom(first, scope);
  const top = tokens.filter((token) => token.depth === depth).map(({ text }) => text);
  if (top.includes(',')) return list(tokens, scope);
  if (top.length > MOST_OPERATORS) return unknown();
  const part = (start: number, end?: number): Value => evaluate(tokens.slice(start, end), scope);
  if (top.indexOf('if') > 0) {
    const [condition, otherwise] = [find(tokens, 'if'), find(tokens, 'else')];
    return isTrue(part(condition + 1, otherwise)) ? part(0, condition) : part(otherwise + 1);
  }
  const operator = LEVELS.find((level) => top.includes(level));
  if (!operator) return operand(tokens, scope);
  const at = tokens.findLastIndex((token) => token.depth === depth && token.text === operator);
  if (operator === 'not') return !isTrue(evaluate(tokens.toSpliced(at, 1), scope));
  const left = part(0, at);
  if (operator === 'or' || operator === 'and') return isTrue(left) === (operator === 'or') ? left : part(at + 1);
  return (OPERATORS[operator] ?? unknown)(left, part(at + 1));
}

/** Throws Unknown for what it does not know. Each value costs its size, as whatever uses it may copy it. */
export function evaluate(tokens: Token[], scope: Bindings): Value {
  const value = compute(tokens, scope);
  scope.spend(tokens.length + sizeOf(value));
  return value;
}
