import type { For, Function as FunctionNode, Select, SyntaxNode, While } from 'unbash';
import { type Argument, unknown } from '../programs/argument.ts';
import { isTangled, syntaxOf } from '../shell/parse.ts';
import { runCommand, withRedirects } from './command.ts';
import { type Expander, eachWay, expandWord, runSubstitutions } from './expand.ts';
import {
  cannotKnow,
  concatenated,
  deeper,
  leaving,
  merged,
  NOTHING,
  OverLimit,
  type Result,
  type Scope,
  type Shell,
  STEERING,
  spend,
  UNSEEN,
  withVariable,
} from './state.ts';

const after = ({ ok, failed }: Result, scope: Scope): Shell => merged(ok, failed, scope);

const grouped = (scope: Scope): Scope => ({ ...scope, group: scope.group ?? scope.trace.groups++ });

function expanderFor(shell: Shell, scope: Scope): Omit<Expander, 'pick'> {
  const outputs = new Map<SyntaxNode, Result['output']>();
  const substitute: Expander['substitute'] = (node) => {
    const inner = { ...deeper(scope), detached: scope.detached || node.type === 'ProcessSubstitution' };
    // unbash leaves a script out where the nesting is too deep for it.
    if (!node.script) throw new OverLimit();
    const output = outputs.get(node) ?? walk(node.script, shell, inner).output;
    outputs.set(node, output);
    return output;
  };
  return { shell, scope, substitute };
}

function inOrder(nodes: readonly SyntaxNode[], shell: Shell, scope: Scope): Result {
  let result = leaving(shell);
  for (const node of nodes) {
    const next = walk(node, after(result, scope), scope);
    result = { ...next, output: concatenated(result.output, next.output) };
  }
  return result;
}

/** Any one of these ran. */
function either(results: Result[], scope: Scope): Result {
  return results.reduce((first, second) => {
    const output = concatenated(first.output, second.output);
    return {
      ok: merged(first.ok, second.ok, scope),
      failed: merged(first.failed, second.failed, scope),
      output: output === NOTHING ? output : { ...output, complete: false },
    };
  });
}

/** A body that runs any number of times. A second round sees what the first one changed. */
function repeated(round: (shell: Shell) => Result, shell: Shell, scope: Scope): Result {
  const first = round(shell);
  const next = merged(shell, after(first, scope), scope);
  const moved = next.folders?.length !== shell.folders?.length;
  const changed = [...shell.variables].some(([name, possible]) => next.variables.get(name) !== possible);
  const again = moved || changed || next.steered !== shell.steered;
  const last = again ? after(round(moved ? { ...next, folders: undefined } : next), scope) : next;
  return leaving(merged(next, last, scope), { ...first.output, complete: false });
}

function whileLoop({ clause, body }: While, shell: Shell, scope: Scope): Result {
  return repeated((start) => inOrder([clause, body], start, scope), shell, scope);
}

const MOST_ROUNDS = 24;

function forLoop({ name, wordlist, body }: For | Select, shell: Shell, scope: Scope): Result {
  const words: Argument[] = wordlist
    ? eachWay(expanderFor(shell, scope), (expander) => wordlist.flatMap((word) => expandWord(word, expander))).flat()
    : (shell.variables.get('@')?.flatMap((possible) => possible ?? []) ?? []);
  // Many files, or many numbers, go through the body together.
  const areAlike = words.length > MOST_ROUNDS && words.every(({ glob, value }) => glob || /^\d+$/.test(value));
  const rounds = areAlike ? [words] : words.map((word) => [word]);
  const round = (start: Shell, values: Argument[]): Result =>
    walk(body, withVariable(start, name.value, values), scope);
  if (rounds.length < 2)
    return repeated((start) => round(start, rounds[0] ?? [unknown(`$${name.value}`)]), shell, scope);
  const hasJump = /\b(?:break|continue)\b/.test(scope.source.slice(body.pos, body.end));
  return rounds.reduce((result, values) => {
    const next = round(result.ok, values);
    const end = hasJump ? merged(result.ok, after(next, scope), scope) : after(next, scope);
    return leaving(end, concatenated(result.output, next.output));
  }, leaving(shell));
}

/** `$((PATH=1))` and `${PATH:=x}` assign. */
function withHiddenAssignments(text: string, shell: Shell): Shell {
  if (!/\(\(|\$[{[]|\[\[/.test(text)) return shell;
  const names = text.match(/(?<![\w$])[A-Z]\w*(?=\s{0,9}[-+:]?=)/g) ?? [];
  return names.some((name) => STEERING.test(name)) ? { ...shell, steered: true } : shell;
}

const callBody = (body: FunctionNode['body'], shell: Shell, scope: Scope): Result => walk(body, shell, deeper(scope));

function walk(node: SyntaxNode, shell: Shell, scope: Scope): Result {
  spend(scope, 10);
  const typed = (): Scope => ({ ...scope, text: scope.source.slice(node.pos, node.end).trim() });
  switch (node.type) {
    case 'Script':
      if (node.errors?.length) cannotKnow('syntax', { ...scope, text: node.source ?? scope.source });
      return inOrder(node.commands, shell, node.source ? { ...scope, source: node.source } : scope);
    case 'CompoundList':
      return inOrder(node.commands, shell, deeper(scope));
    case 'Statement': {
      if (node.background) return leaving(shell, walk(node.command, shell, { ...scope, detached: true }).output);
      const result = walk(node.command, shell, scope);
      const stops = shell.stopsOnError && node.command.type === 'Command' && scope.depth === 0;
      return stops ? leaving(result.ok, result.output) : result;
    }
    case 'AndOr':
      return node.commands.reduce((result, command, at) => {
        const onFailure = node.operators[at - 1] === '||';
        const next = walk(command, onFailure ? result.failed : result.ok, scope);
        return {
          ok: onFailure ? merged(result.ok, next.ok, scope) : next.ok,
          failed: onFailure || at === 0 ? next.failed : merged(result.failed, next.failed, scope),
          output: onFailure ? either([result, next], scope).output : concatenated(result.output, next.output),
        };
      }, leaving(shell));
    case 'Pipeline': {
      const [only] = node.commands;
      if (only && node.commands.length === 1) {
        const result = walk(only, shell, scope);
        return node.prefixes.some(({ type }) => type === 'Negation')
          ? leaving(after(result, scope), result.output)
          : result;
      }
      const inner = grouped(scope);
      const output = node.commands.reduce(
        (stdin, command) => walk(command, shell, { ...inner, stdin }).output,
        scope.stdin,
      );
      return leaving(shell, output);
    }
    case 'Command': {
      const here = typed();
      const start = withHiddenAssignments(here.text, shell);
      return either(
        eachWay(expanderFor(start, here), (expander) => runCommand(node, expander, callBody)),
        scope,
      );
    }
    case 'Redirected': {
      const here = { ...scope, text: scope.source.slice(node.command.end, node.end).trim() };
      const run = (inner: Scope): Result => walk(node.command, shell, inner);
      return either(
        eachWay(expanderFor(shell, here), (expander) => withRedirects(node.redirects, expander, run, true)),
        scope,
      );
    }
    case 'Subshell':
      return leaving(shell, walk(node.body, shell, scope).output);
    case 'BraceGroup':
      return walk(node.body, shell, scope);
    case 'If': {
      const branches: Result[] = [];
      let rest = shell;
      for (const { clause, then } of [node, ...node.elif]) {
        const test = walk(clause, rest, scope);
        branches.push(walk(then, test.ok, scope));
        rest = test.failed;
      }
      return either([...branches, node.else ? walk(node.else, rest, scope) : leaving(rest)], scope);
    }
    case 'Case': {
      for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) {
        runSubstitutions(word, expanderFor(shell, scope));
      }
      return either([leaving(shell), ...node.items.map(({ body }) => walk(body, shell, scope))], scope);
    }
    case 'For':
    case 'Select':
      return forLoop(node, shell, grouped(scope));
    case 'While':
      return whileLoop(node, shell, grouped(scope));
    case 'ArithmeticFor': {
      const inner = grouped(scope);
      for (const part of [node.initialize, node.test, node.update])
        if (part) runSubstitutions(part, expanderFor(shell, inner));
      return repeated((start) => walk(node.body, start, inner), withHiddenAssignments(typed().text, shell), inner);
    }
    case 'Function': {
      spend(scope, 4 * shell.functions.size);
      const functions = new Map(shell.functions).set(node.name.value, { body: node.body, source: scope.source });
      return leaving({ ...shell, functions });
    }
    case 'Coproc':
      walk(node.body, shell, { ...scope, detached: true });
      return leaving(shell, UNSEEN);
    default:
      runSubstitutions(node, expanderFor(shell, typed()));
      return leaving(withHiddenAssignments(typed().text, shell));
  }
}

/** Follows a text as bash would run it, taking every branch. */
export function interpret(source: string, shell: Shell, scope: Scope): Result {
  spend(scope, 2 * source.length);
  if (isTangled(source)) throw new OverLimit();
  const { traps } = scope.trace;
  const earlier = traps.length;
  const result = walk(syntaxOf(source), shell, { ...scope, source });
  const end = { ...after(result, scope), ended: false };
  for (const trap of traps.splice(earlier)) interpret(trap.line, merged(trap.shell, end, scope), trap.scope);
  return result;
}
