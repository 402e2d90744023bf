import { commandActions } from '../actions/commands.ts';
import { addAction } from '../actions/hit.ts';
import { type Argument, literal, type Stream, sliced, unknown } from '../programs/argument.ts';
import { rowOf } from '../programs/table.ts';
import { isIdle, usageOf, withRole } from '../programs/usage.ts';
import { BUILTINS } from './builtins.ts';
import { runEmbedded, usePatched } from './embedded.ts';
import { contentOf, useFile } from './files.ts';
import { fd, find } from './find.ts';
import { git } from './git.ts';
import { launch, runText } from './launch.ts';
import { outputOf } from './output.ts';
import { foldersAt } from './paths.ts';
import { useWords } from './roles.ts';
import { addRun, programOf } from './runs.ts';
import { searchesOf } from './search.ts';
import {
  cannotKnow,
  deeper,
  type Invocation,
  leaving,
  type Result,
  type Scope,
  type Shell,
  UNSEEN,
  withVariable,
} from './state.ts';
import { parallel, xargs } from './xargs.ts';

function dd(call: Invocation): Stream {
  for (const arg of call.usage.operands) {
    if (/^[io]f=/.test(arg.value)) useFile(arg.value.startsWith('i') ? 'read' : 'write', sliced(arg, 3), call);
  }
  return { ...UNSEEN, downloaded: call.scope.stdin?.downloaded };
}

/** sed's commands `w file`, `r file` and `e command`, after any address or as a flag of `s`. */
const SED_COMMAND =
  /(?:^|[;{\n])[\d$, ]{0,20}(?:s?\/[^/\n]{0,200}\/(?:[^/\n]{0,200}\/[gpI\d]{0,3})? ?)?([wWrRe]) (.+)/g;

function sed(call: Invocation): Stream {
  for (const script of withRole(call.usage, 'pattern')) {
    for (const [, command = '', text = ''] of script.value.matchAll(SED_COMMAND)) {
      if (command === 'e') call.scope.trace.interpret(text, call.shell, deeper(call.scope));
      else useFile(command.toLowerCase() === 'w' ? 'write' : 'read', literal(text.trim()), call);
    }
  }
  return outputOf(call);
}

/** Programs with a syntax of their own. */
const SPECIAL = new Map([
  ['find', find],
  ['gfind', find],
  ['xargs', xargs],
  ['parallel', parallel],
  ['dd', dd],
  ['dcfldd', dd],
  ['fd', fd],
  ['fdfind', fd],
  ['sed', sed],
]);

/** Old and other spellings, as the row expects them. */
function respelled(args: Argument[], program: string): Argument[] {
  const second = args[1];
  if (/^git-./.test(program) && usageOf(['git', program.slice(4)].map(literal)).command.length > 1)
    return [literal('git'), literal(program.slice(4)), ...args.slice(1)];
  if (program.endsWith('tar') && second && /^[a-z]+$/i.test(second.value)) {
    // In `tar cfz a.tgz` each letter is an option, and the values follow in order.
    const rest = args.slice(2);
    return [
      ...args.slice(0, 1),
      ...[...second.value].flatMap((letter) => [
        literal(`-${letter}`),
        ...rest.splice(0, 'fCTX'.includes(letter) ? 1 : 0),
      ]),
      ...rest,
    ];
  }
  if (program === 'minikube' && second?.value === 'kubectl') return args.slice(1).filter(({ value }) => value !== '--');
  // BSD's `sed -i ''`.
  return program === 'sed' ? args.filter(({ value }, at) => value !== '' || args[at - 1]?.value !== '-i') : args;
}

/** `$SUDO git push` and `$GIT push` point to a command, though the program cannot be known. */
function guessProgram([first, ...rest]: Argument[], call: Invocation): void {
  const scope = { ...deeper(call.scope), guessed: true };
  if (first?.holds?.downloaded) addAction('remote-code', 'sh', call);
  const named = /^\$\{?([a-z]+)/i.exec(first?.value ?? '')?.[1]?.toLowerCase() ?? '';
  const looksLikeGit = /^(?:push|reset)$/.test(rest[0]?.value ?? '');
  const program = rowOf(named) ? named : looksLikeGit && 'git';
  if (program) scope.trace.start([literal(program), ...rest], call.shell, scope);
  else if (rest[0] && /^[\w./]/.test(rest[0].value)) scope.trace.start(rest, call.shell, scope);
}

/** A file that is started by its path. What the line itself has written there is followed. */
function runOwnFile(call: Invocation): void {
  const [file, ...args] = call.args as [Argument, ...Argument[]];
  useFile('run', file, call);
  const content = contentOf(file, call.shell, call.scope);
  if (content.file || content === UNSEEN) return;
  const interpreter = /^#!.*?(\w+) *$/m.exec(content.text.slice(0, 100))?.[1] ?? 'sh';
  runText(content, { ...call, usage: usageOf([literal(interpreter)]), scope: deeper(call.scope) }, args);
}

/** Starts a program, and all that it starts in turn. */
export function start(typed: Argument[], outer: Shell, scope: Scope): Result {
  if (typed.length === 0) return leaving(outer);
  const program = programOf(typed[0]);
  const args = respelled(typed, program);
  const usage = usageOf(args);
  const name = usage.command[0] ?? '';
  const run = addRun(name === 'git' ? args : typed, outer, scope, usage);
  // `@scope/tool` and `github:a/b` are packages.
  if (/^(?!@|\w\w+:).*[/\\]/s.test(typed[0]?.value ?? '')) runOwnFile({ args: typed, usage, shell: outer, scope, run });
  let shell = outer;
  for (const folder of withRole(usage, 'folder')) shell = { ...shell, folders: foldersAt(folder, shell, scope) };
  const call: Invocation = { args, usage, shell, scope, run };
  if (!program) {
    cannotKnow('program', scope);
    guessProgram(args, call);
  }
  const builtin = BUILTINS.get(typed[0]?.value ?? '');
  if (builtin) return builtin(call);
  const variable = name === 'printf' && args[1]?.value === '-v' ? args[2] : undefined;
  if (variable) {
    const { text, complete } = outputOf({ ...call, args: [literal(name), ...args.slice(3)] });
    return leaving(withVariable(outer, variable.value, [complete ? literal(text) : unknown(`$${variable.value}`)]));
  }

  useWords(call);
  if (usage.marks.has('searches') && !usage.marks.has('names')) scope.trace.effects.searches.push(...searchesOf(call));
  const aliased = name === 'git' ? git(call) : undefined;
  if (isIdle(usage)) return leaving(outer, name === 'command' ? outputOf(call) : UNSEEN);
  commandActions(call);
  runEmbedded(call);
  if (usage.marks.has('patches')) usePatched(call);
  const special = SPECIAL.get(name);
  if (special) return leaving(outer, special(call));
  const started = aliased ?? launch(call);
  if (started && usage.marks.has('inline')) return started;
  return leaving(outer, started && !usage.marks.has('network') ? started.output : outputOf(call));
}
