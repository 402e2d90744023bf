import { MAX_NESTING } from '../../../basics/limits.ts';
import { type Bindings, bind, evaluate, find, forEachRound, nestedIn, splitAtCommas } from './expression.ts';
import { Mistake, type Token } from './scan.ts';
import { type Callable, isTrue, methodOf, OPERATORS, unknown, type Value } from './values.ts';

export interface Statement {
  tokens: Token[];
  /** The block under a `for`, `if` or `def`. */
  body: Statement[];
  /** The `elif` or `else` that follows an `if`. */
  otherwise?: Statement;
}

const OPENERS = ['for', 'if', 'elif', 'else', 'def'];

function simpleStatements(tokens: Token[]): Statement[] {
  const statements: Statement[] = [{ tokens: [], body: [] }];
  for (const token of tokens) {
    if (token.text === ';') statements.push({ tokens: [], body: [] });
    else statements.at(-1)?.tokens.push(token);
  }
  return statements.filter((statement) => statement.tokens.length > 0);
}

/** Nests logical lines by their indentation. */
export function statementsOf(lines: Token[][], source: string): Statement[] {
  const top: Statement[] = [];
  const open = [{ indent: 0, block: top }];
  let waiting: Statement[] | undefined;
  for (const tokens of lines) {
    const { text, offset } = tokens[0] as Token;
    const indent = offset - (source.lastIndexOf('\n', offset) + 1);
    if (waiting && indent > (open.at(-1)?.indent ?? 0)) open.push({ indent, block: waiting });
    else if (!waiting) while (indent < (open.at(-1)?.indent ?? 0)) open.pop();
    const { block = top, indent: expected } = open.at(-1) ?? {};
    if (indent !== expected || (waiting && block !== waiting)) throw new Mistake(offset, 'wrong indentation');
    if (open.length > MAX_NESTING) throw new Mistake(offset, 'blocks nested too deeply');
    const colon = OPENERS.includes(text) ? find(tokens, ':') : -1;
    const body = simpleStatements(tokens.slice(colon + 1));
    waiting = colon === tokens.length - 1 ? body : undefined;
    if (colon < 0) {
      for (const statement of body) block.push(statement);
      continue;
    }
    const statement = { tokens: tokens.slice(0, colon), body };
    let above = text === 'elif' || text === 'else' ? block.at(-1) : undefined;
    while (above?.otherwise) above = above.otherwise;
    if (above) above.otherwise = statement;
    else block.push(statement);
  }
  return top;
}

/** Thrown by `return`, `break` and `continue`. */
class Jump {
  constructor(
    readonly kind: string,
    readonly value: Value = null,
  ) {}
}

function until(kind: string, action: () => void): Value {
  try {
    action();
    return null;
  } catch (jump) {
    if (jump instanceof Jump && jump.kind === kind) return jump.value;
    throw jump;
  }
}

function runAll(statements: Statement[], scope: Bindings): void {
  for (const statement of statements) run(statement, scope);
}

function define(parameters: Token[][], body: Statement[], scope: Bindings): Callable {
  return (args, named) => {
    const local = nestedIn(scope);
    for (const [index, [first, ...rest]] of parameters.entries()) {
      if (first?.kind !== 'name') return unknown();
      const given = index < args.length ? args[index] : named.get(first.text);
      local.names.set(first.text, given === undefined ? evaluate(rest.slice(1), scope) : given);
    }
    return until('return', () => runAll(body, local));
  };
}

function assign(target: Token[], operator: string | undefined, value: Value, scope: Bindings): void {
  const old = operator === '+=' ? evaluate(target, scope) : undefined;
  if (Array.isArray(old)) methodOf(old, 'extend')([value], new Map(), 0);
  else bind(target, old === undefined ? value : (OPERATORS['+'] ?? unknown)(old, value), scope);
}

export function run({ tokens, body, otherwise }: Statement, scope: Bindings): void {
  const [{ text }, ...rest] = tokens as [Token, ...Token[]];
  if (text === 'for') {
    until('break', () => forEachRound(tokens, scope, () => until('continue', () => runAll(body, scope))));
  } else if (text === 'def') {
    scope.names.set(rest[0]?.text ?? '', define(splitAtCommas(rest.slice(2, -1)), body, scope));
  } else if (OPENERS.includes(text)) {
    if (text === 'else' || isTrue(evaluate(rest, scope))) runAll(body, scope);
    else if (otherwise) run(otherwise, scope);
  } else if (text === 'return' || text === 'break' || text === 'continue') {
    throw new Jump(text, rest.length > 0 ? evaluate(rest, scope) : null);
  } else if (text !== 'pass') {
    const at = find(tokens, '=', '+=');
    const value = evaluate(tokens.slice(at + 1), scope);
    if (at >= 0) assign(tokens.slice(0, at), tokens[at]?.text, value, scope);
  }
}

/** Its tokens, with those of its blocks. */
export const allTokens = ({ tokens, body, otherwise }: Statement): Token[] =>
  tokens.concat(body.flatMap(allTokens), otherwise ? allTokens(otherwise) : []);
