import type { Assignment, Command, Function as FunctionNode, Redirection } from 'unbash';
import { shellQuote } from '../../text/quote.ts';
import { type Argument, isKnown, joined, literal, type Stream, unknown } from '../programs/argument.ts';
import { type Expander, expandText, expandWord, runSubstitutions } from './expand.ts';
import { contentOf, remember, useFile } from './files.ts';
import { valuesOfParameter } from './parameters.ts';
import { addRun } from './runs.ts';
import {
  concatenated,
  deeper,
  leaving,
  merged,
  NOTHING,
  type Result,
  type Scope,
  type Shell,
  spend,
  withVariable,
} from './state.ts';

export const streamOf = (arg: Argument, end = ''): Stream => ({
  text: arg.value + end,
  complete: isKnown(arg),
  downloaded: arg.holds?.downloaded,
});

/** Runs a command with its redirects. `standalone` is for those of a compound command, which get a run of their own. */
export function withRedirects(
  redirects: readonly Redirection[],
  expander: Expander,
  run: (scope: Scope) => Result,
  standalone: boolean,
): Result {
  const { shell, scope } = expander;
  let { stdin } = scope;
  const files: { arg: Argument; operator: string; isOutput: boolean }[] = [];
  const receivers: Redirection[] = [];
  for (const redirect of redirects) {
    const { operator, descriptor } = redirect;
    if (redirect.type === 'HereDoc') {
      const { text, parts } = redirect.body;
      const value = redirect.delimiter?.quoted ? text : text.replace(/\\([\\$`])|\\\n/g, '$1');
      stdin = streamOf(expandText({ text, parts, value }, expander, true));
    } else if (redirect.type === 'HereString') {
      stdin = streamOf(expandText(redirect.target ?? { text: '' }, expander), '\n');
    } else if (redirect.target?.text.startsWith('>(')) {
      receivers.push(redirect);
    } else {
      const isOutput = !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 1);
      for (const arg of expandWord(redirect.target ?? { text: '' }, expander)) {
        if (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(arg.value)) continue;
        if (operator.startsWith('<')) stdin = contentOf(arg, shell, scope);
        files.push({ arg, operator, isOutput });
      }
    }
  }
  const at = { shell, scope, run: scope.trace.effects.runs.length };
  if (standalone && files.length > 0) addRun([], shell, scope);
  const result = run({ ...scope, stdin });
  if (at.run === scope.trace.effects.runs.length && files.length > 0) addRun([], shell, scope);
  let { output } = result;
  for (const { arg, operator, isOutput } of files) {
    if (operator.startsWith('<')) useFile('read', arg, at);
    if (!operator.includes('>')) continue;
    useFile('write', arg, at);
    if (!isOutput || /^\/dev\/(?:stdout|fd\/1)$/.test(arg.value)) continue;
    remember(arg, operator.endsWith('>>') ? concatenated(contentOf(arg, shell, scope), output) : output, at);
    output = NOTHING;
  }
  // In `x > >(sh)` the output is the shell's input.
  for (const { pos, end } of receivers) {
    const line = scope.source.slice(pos, end).replace(/^[^(]*/, '');
    scope.trace.interpret(line, shell, { ...deeper(scope), stdin: result.output, detached: true });
  }
  // A file that cannot be opened stops the command before it starts.
  const mayFail = files.some(({ arg }) => arg.value !== '/dev/null');
  return { ok: result.ok, failed: mayFail ? merged(result.failed, shell, scope) : result.failed, output };
}

function assigned(node: Assignment, expander: Expander): Shell {
  const { shell, scope, pick } = expander;
  const { name, value, append, index } = node;
  spend(scope, 4 * shell.variables.size);
  if (index) runSubstitutions(index, expander);
  const isArray = value.type === 'ArrayValue';
  const words = isArray ? value.elements.flatMap((word) => expandWord(word, expander)) : [expandText(value, expander)];
  if (!append && !index) return withVariable(shell, name, words);
  const before = pick(name, valuesOfParameter(name, shell, scope)) ?? (isArray || index ? [] : [unknown(`$${name}`)]);
  return withVariable(shell, name, isArray || index ? [...before, ...words] : [joined([...before, ...words], '')]);
}

/** Shell text that gives these words again. */
export const asShellText = (args: Argument[]): string =>
  args.map((arg) => (isKnown(arg) ? shellQuote(arg.value) : arg.value)).join(' ');

type CallBody = (body: FunctionNode['body'], shell: Shell, scope: Scope) => Result;

/** Runs the alias or the function of this name. The program is started as well, as they may be defined in one branch only. */
function callDefined([name, ...args]: Argument[], shell: Shell, outer: Scope, callBody: CallBody): Result | undefined {
  if (!name || outer.calling.includes(name.value)) return undefined;
  const [alias, defined] = [shell.aliases.get(name.value), shell.functions.get(name.value)];
  if (alias === undefined && !defined) return undefined;
  const scope = { ...outer, calling: [...outer.calling, name.value] };
  if (alias !== undefined || !defined)
    return scope.trace.interpret(`${alias} ${asShellText(args)}`, shell, deeper(scope));

  const result = callBody(defined.body, withVariable(shell, '@', args), { ...scope, source: defined.source });
  const back = (end: Shell): Shell => withVariable(end, '@', ...(shell.variables.get('@') ?? [[unknown('$@')]]));
  return { ok: back(result.ok), failed: back(result.failed), output: result.output };
}

/** One simple command: its assignments, words and redirects. */
export function runCommand(node: Command, expander: Expander, callBody: CallBody): Result {
  const { shell } = expander;
  // `export X=1` has an assignment for an argument.
  let declared = shell;
  const args: Argument[] = [];
  for (const word of node.name ? [node.name, ...node.args] : node.args) {
    if (word.type === 'Word') {
      for (const arg of expandWord(word, expander)) args.push(arg);
      continue;
    }
    declared = assigned(word, { ...expander, shell: declared });
    args.push(joined([literal(word.name), ...(declared.variables.get(word.name)?.[0] ?? [])], '='));
  }

  const inner = node.prefix.reduce(
    (before, word) => (word.type === 'Assignment' ? assigned(word, { ...expander, shell: before }) : before),
    declared,
  );
  const run = (scope: Scope): Result => {
    if (args.length === 0) return leaving(inner, scope.stdin?.file && node.prefix.length === 1 ? scope.stdin : NOTHING);
    const started = scope.trace.start(args, inner, scope);
    const result = callDefined(args, inner, scope, callBody) ?? started;
    if (inner === declared) return result;
    // The assignments were for this command alone.
    const restored = (end: Shell): Shell => {
      const variables = new Map(end.variables);
      for (const { name } of node.prefix.filter((word) => word.type === 'Assignment')) {
        const before = declared.variables.get(name);
        before ? variables.set(name, before) : variables.delete(name);
      }
      return end === inner ? declared : { ...end, variables };
    };
    return { ...result, ok: restored(result.ok), failed: restored(result.failed) };
  };
  return node.redirects.length === 0 ? run(expander.scope) : withRedirects(node.redirects, expander, run, false);
}
