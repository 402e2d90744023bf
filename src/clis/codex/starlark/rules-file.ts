import { isUtf8 } from 'node:buffer';
import { oncePer } from '../../../basics/collections.ts';
import type { SyntaxProblem } from '../../../basics/errors.ts';
import { lineFinder } from '../../../documents/json-read.ts';
import type { Effect } from '../../../model/rule.ts';
import { checkLines } from './check.ts';
import { type Bindings, nestedIn } from './expression.ts';
import { DECISIONS, type Pattern, prefixRule } from './prefix-rule.ts';
import { Mistake, scan, type Token } from './scan.ts';
import { allTokens, run, type Statement, statementsOf } from './statement.ts';
import { BUILT_IN, type Callable, itemsOf, textOf, unknown, type Value } from './values.ts';

export interface RuleSource {
  line: number;
  /** The whole lines that hold it, if they hold nothing else. */
  alone?: string;
}

export interface RulesFile {
  commands: (RuleSource & { effect: Effect; pattern: Pattern })[];
  hosts: (RuleSource & { effect: Effect; host: string })[];
  /** From `host_executable`: the only paths that count as a program. */
  paths: Map<string, string[]>;
  /** The first line of each statement that only Starlark can work out. */
  unknown: { line: number; text: string }[];
  /** A mistake for which Codex is sure to reject the file. */
  problem?: SyntaxProblem;
}

/** A few seconds of work at the worst. 2,000 plain rules take a tenth of it. */
const MOST_STEPS = 5_000_000;

/** What it takes to check a rule's examples, and later to spell out its alternatives. */
function costOf(values: Value[]): number {
  const lists = values.filter((value) => Array.isArray(value));
  const words = lists.flat().reduce<number>((sum, item) => sum + (Array.isArray(item) ? item.length : 1), 0);
  return 50 + words * Math.min(words, 200);
}

function interpret(source: string, found: RulesFile): void {
  const lineAt = lineFinder(source);
  const lines = scan(source);
  checkLines(lines);
  let [steps, current]: [number, Token[]] = [0, []];
  const spend = (count: number): void => {
    steps += count;
    if (steps > MOST_STEPS) unknown();
  };
  const written = (offset: number): RuleSource => {
    const [start, end] = [current[0]?.offset, (current.at(-1)?.offset ?? 0) + 1];
    const rest = /[ \t]*(?:#[^\r\n]*)?(?=\r?\n|$)/y;
    rest.lastIndex = end;
    const isAlone = offset === start && (offset === 0 || source[offset - 1] === '\n') && rest.test(source);
    return {
      // For a rule that a function makes, the line that calls it.
      line: lineAt(Math.max(offset, start ?? 0)),
      alone: isAlone ? source.slice(offset, rest.lastIndex).replaceAll('\r\n', '\n') : undefined,
    };
  };
  const functions: Record<string, Callable> = {
    prefix_rule(args, named, offset) {
      const offsetOf = (name: string): number =>
        current.find((token) => token.text === name && token.offset > offset)?.offset ?? offset;
      spend(costOf([...args, ...named.values()]));
      found.commands.push({ ...prefixRule(args, named, offsetOf), ...written(offset) });
      return null;
    },
    network_rule(args, named, offset) {
      const [host, decision] = [named.get('host') ?? args[0], named.get('decision') ?? args[2]];
      const effect = decision === 'deny' ? decision : (DECISIONS.get(decision) ?? unknown());
      spend(50);
      found.hosts.push({ effect, host: textOf(host), ...written(offset) });
      return null;
    },
    host_executable(args, named) {
      found.paths.set(textOf(named.get('name') ?? args[0]), itemsOf(named.get('paths') ?? args[1]).map(textOf));
      return null;
    },
  };
  const scope: Bindings = nestedIn({ names: new Map(Object.entries({ ...BUILT_IN, ...functions })), spend });
  const giveUp = (statement: Statement): void => {
    const offset = statement.tokens[0]?.offset ?? 0;
    found.unknown.push({ line: lineAt(offset), text: source.slice(offset, offset + 80).replace(/\r?\n.*/s, '') });
    // It may have changed any value that it names.
    for (const { text } of allTokens(statement))
      if (typeof scope.names.get(text) !== 'function') scope.names.delete(text);
  };
  for (const statement of statementsOf(lines, source)) {
    current = statement.tokens;
    try {
      run(statement, scope);
    } catch (error) {
      if (error instanceof Mistake) throw error;
      // Unknown, a stray `break`, or a function that calls itself without end.
      giveUp(statement);
    }
  }
}

const NO_RULES = {
  cause: 'text with no rule in it',
  fix: 'Write each rule as prefix_rule(pattern=["git", "push"], decision="prompt"), and put instructions in AGENTS.md.',
};

/** Works out variables, lists, loops and functions itself, in bounded time. Nothing in the file can reach outside it. */
export const readRulesFile = oncePer((bytes: Buffer): RulesFile => {
  const found: RulesFile = { commands: [], hosts: [], paths: new Map(), unknown: [] };
  if (!isUtf8(bytes))
    return { ...found, problem: { line: 1, cause: 'text that is not UTF-8', fix: 'Save it as UTF-8.' } };
  const source = bytes.toString();
  try {
    interpret(source, found);
    return found;
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    const mistake = /\b(?:prefix_rule|network_rule|host_executable)\s*\(/.test(source)
      ? { cause: error.message, fix: error.fix }
      : NO_RULES;
    return { ...found, problem: { line: lineFinder(source)(error.offset), ...mistake } };
  }
});
