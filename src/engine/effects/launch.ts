import { addAction } from '../actions/hit.ts';
import { isAction } from '../actions/table.ts';
import { type Argument, isKnown, joined, literal, type Stream, valuesOf } from '../programs/argument.ts';
import type { RestRole } from '../programs/row.ts';
import { programName, rowOf } from '../programs/table.ts';
import { commandStart, mayBeValue, optionValue, type Usage, usageOf, withRole } from '../programs/usage.ts';
import { withAssignments } from './builtins.ts';
import { readCode } from './code.ts';
import { asShellText, streamOf } from './command.ts';
import { contentOf, maybeRead, useFile } from './files.ts';
import { inside } from './inside.ts';
import { asBash } from './powershell.ts';
import { programOf } from './runs.ts';
import { cannotKnow, type Invocation, leaving, type Result, type Scope, UNSEEN, withVariable } from './state.ts';

/** Runs text in the language of the program that is given it. `args` are its positional parameters. */
export function runText(code: Stream, call: Invocation, args?: Argument[], stdin = call.scope.stdin): Result {
  const { usage, shell } = call;
  const scope: Scope = { ...call.scope, stdin };
  if (!code.complete) cannotKnow('code', scope);
  if (usage.marks.has('interpreter')) {
    readCode(code, { ...call, scope });
    return leaving(shell, UNSEEN);
  }
  if (code.downloaded) addAction('remote-code', usage.command[0] ?? '', call);
  const source = usage.marks.has('powershell') ? asBash(code.text) : code.text;
  return scope.trace.interpret(source, args ? withVariable(shell, '@', args) : shell, scope);
}

/** `sh -c "$(curl ...)"` runs a download, but `sh -c "echo $(curl ...)"` only prints one. */
function lineOf(arg: Argument): Stream {
  const stream = streamOf(arg);
  return {
    ...stream,
    downloaded: stream.downloaded && /(?:^|[;&|\n{])\s*$/.test(arg.value.slice(0, arg.unknownFrom).slice(-80)),
  };
}

function runFile(file: Argument, args: Argument[], call: Invocation): Result {
  const { usage, shell, scope } = call;
  if (/^https?:\/\//.test(file.value)) return runText({ ...UNSEEN, downloaded: true }, call);
  const content = contentOf(file, shell, scope);
  const script = content.file ?? file;
  useFile('run', script, call);
  if (usage.command[0] === 'source' || usage.command[0] === '.') useFile('read', script, call);
  if (!content.file) return runText(content, call, args, content === scope.stdin ? UNSEEN : scope.stdin);
  // A script can have a row of its own, as `manage.py` has. The dot of `node .` is not the shell's.
  if (usage.marks.has('interpreter') && file.value !== '.' && rowOf(programName(file.value)))
    scope.trace.start([file, ...args], shell, scope);
  return leaving(usage.marks.has('inline') ? { ...shell, steered: true } : shell, UNSEEN);
}

/** The module's own program, which is built as by `cargo run`, or one from elsewhere. `./tools/gen` is a script. */
const NO_GO_SCRIPT = /^\.\/?$|^\.\/cmd(?:\/[\w-]+)*\/?$|@/;

function runScript(words: Argument[], call: Invocation): Result | undefined {
  const { usage, scope } = call;
  const { marks } = usage;
  const [first, ...args] = words;
  if (marks.has('string')) {
    const [name, ...positional] = args;
    return (
      first &&
      runText(lineOf(first), { ...call, shell: name ? withVariable(call.shell, '0', [name]) : call.shell }, positional)
    );
  }
  if (first && usage.command[0] === 'go') {
    // `go run a.go b.go` runs both.
    const end = words.findIndex(({ value }) => !value.endsWith('.go'));
    const files = end === 0 ? [first] : words.slice(0, end < 0 ? undefined : end);
    for (const file of files) if (!NO_GO_SCRIPT.test(file.value)) useFile('run', file, call);
    return undefined;
  }
  const isFed = marks.has('stdin') || (marks.has('dashes') && usage.dashes === 0);
  if (first && !isFed) return runFile(first, args, call);
  const hasCode = marks.has('given') || withRole(usage, 'code', 'line').length > 0;
  if (hasCode || (!scope.stdin && !marks.has('shell'))) return undefined;
  return runFile(literal('-'), words, call);
}

function runWords(words: Argument[], call: Invocation): Result | undefined {
  const { usage, scope } = call;
  const start = commandStart(words, usage);
  if (start === words.length) return undefined;
  // In `npm exec vsce -- publish` the dashes are npm's.
  const command = words.slice(start).filter(({ value }, at) => at !== 1 || value !== '--' || usage.marks.has('system'));
  return scope.trace.start(command, withAssignments(call.shell, words.slice(0, start)), scope);
}

/** `pnpm vsce` starts that program unless a package script has the name, but `pnpm watch` is never the system's. */
function runTask(words: Argument[], call: Invocation): Result | undefined {
  const name = words[0]?.value ?? '';
  if (call.usage.marks.has('interpreter') && (words.length === 0 || /\.[cm]?[jt]sx?$|^-$/.test(name)))
    return runScript(words, call);
  return rowOf(programName(name))?.marks.includes('system') ? undefined : runWords(words, call);
}

const isRunnable = (word: string): boolean => rowOf(programName(word)) !== undefined;

/** More than a program's name, which may be a package to install or a word to look for. */
function looksLikeAction(words: Argument[]): boolean {
  if (!/^(?:\/\S*bin\/)?[a-z]+$/.test(words[0]?.value ?? '') || !isRunnable(words[0]?.value ?? '')) return false;
  const { command, marks } = usageOf(words);
  if (command.length > 1) return [...marks.keys()].some(isAction);
  return (command[0] === 'rm' && marks.has('recursive')) || (marks.has('shell') && marks.has('string'));
}

/** `env -S 'a b' c` and `Start-Process git -ArgumentList push`. */
function runSplit(given: Argument[], call: Invocation): Result {
  const { args, usage, scope, shell } = call;
  if (optionValue(usage, '-verb')?.value.toLowerCase() === 'runas') addAction('sudo', 'start-process', call);
  // Among the values options come first, but a program that is named first must stay so.
  const split = [...given.filter((arg) => arg === args[1]), ...given.filter((arg) => arg !== args[1])];
  const program = usage.command[0] === 'env' ? 'env ' : '';
  return scope.trace.interpret(
    `${program}${valuesOf(split).join(' ')} ${asShellText(usage.rest?.args ?? [])}`,
    shell,
    scope,
  );
}

/** `cmd /c dir`. */
function runCmd(call: Invocation): Result | undefined {
  const at = call.args.findIndex(({ value }) => /^\/\/?[ck]$/i.test(value));
  return at < 0 ? undefined : runText(lineOf(joined(call.args.slice(at + 1))), call);
}

/** For a row that does not say where a command starts, or a program with no row. */
function runUnmarked(call: Invocation): Result | undefined {
  const { args, usage, scope, shell } = call;
  const { marks, operands, dashes, listed } = usage;
  // `mise exec node@22 -- make`, and `acme -- make`.
  const afterDashes = dashes === undefined ? undefined : operands.slice(dashes);
  if (afterDashes && (marks.has('open') || (!listed && /^[\w-]+$/.test(afterDashes[0]?.value ?? ''))))
    return runWords(afterDashes, { ...call, scope: { ...scope, guessed: scope.guessed || !listed } });
  // `retry 3 git push`.
  if (!listed && !scope.guessed && programOf(args[0])) {
    const wrapped = args.slice(0, 6).findIndex((_, at) => at > 0 && looksLikeAction(args.slice(at)));
    if (wrapped > 0) scope.trace.start(args.slice(wrapped), shell, { ...scope, guessed: true });
  }
  return marks.has('stdin') ? runScript([], call) : undefined;
}

/** `sudo make`, `uv run a.py` and `python -m pytest`. */
function runProgram(role: RestRole, words: Argument[], call: Invocation): Result | undefined {
  const { usage, scope } = call;
  const [file, ...args] = words;
  // `sudo -s` reads its commands from the input.
  if (!file) return usage.marks.has('sudo') && scope.stdin ? runText(scope.stdin, call, [], UNSEEN) : undefined;
  if (file.value === '-' && usage.command[0] === 'uv') return runWords([literal('python'), ...words], call);
  if (!usage.marks.has('system')) {
    if (/^https?:\/\/.*\.py$/.test(file.value)) return runFile(file, args, call);
    if (role === 'command' && /^[^/]*\.(?:py|[cm]?[jt]s|rb)$/.test(file.value)) useFile('run', file, call);
  }
  return runWords(words, call);
}

/** `eval a b` and `ssh host a b`. With no words, ssh and PowerShell read the line from their input. */
function runJoined(words: Argument[], call: Invocation): Result | undefined {
  const { usage, scope } = call;
  if (words.length > 0 && words[0]?.value !== '-') return runText(lineOf(joined(words)), call);
  const readsInput = usage.marks.has('powershell') || usage.marks.has('elsewhere');
  return scope.stdin && readsInput ? runText(scope.stdin, call, [], UNSEEN) : undefined;
}

function runRest({ role, args: words }: NonNullable<Usage['rest']>, call: Invocation): Result | undefined {
  const { args, usage, scope } = call;
  // In `node --new-option a.json x.js`, either word may be the one that runs.
  const later = words.findIndex(({ value }, at) => at > 0 && !value.startsWith('-'));
  if (later > 0 && !scope.guessed && mayBeValue(words[0], args, usage) && !isRunnable(words[0]?.value ?? ''))
    runRest({ role, args: words.slice(later) }, { ...call, scope: { ...scope, guessed: true } });
  switch (role) {
    case 'script':
      return runScript(words, call);
    case 'task':
      return runTask(words, call);
    case 'snippet':
      for (const word of words.slice(1)) maybeRead(word, call);
      return words[0] && runText(lineOf(words[0]), call);
    case 'again':
      return words.length > 0 ? runWords([literal(usage.command[0] ?? ''), ...words], call) : undefined;
    default:
      return role === 'lines' || usage.marks.has('string') ? runJoined(words, call) : runProgram(role, words, call);
  }
}

/** Follows whatever a program starts: a command, a script, a line or code. Undefined if it starts nothing. */
export function launch(outer: Invocation): Result | undefined {
  const call = inside(outer);
  const { usage } = call;
  let result: Result | undefined;
  for (const { role, arg } of usage.values) {
    if (role === 'code') readCode(lineOf(arg), call);
    if (role !== 'line') continue;
    const decoded =
      usage.marks.has('encoded') && isKnown(arg) ? literal(Buffer.from(arg.value, 'base64').toString('utf16le')) : arg;
    // nodemon's `--exec` is for a shell, and no JavaScript.
    result = runText(
      lineOf(decoded),
      usage.marks.has('interpreter') ? { ...call, usage: usageOf([literal('sh')]) } : call,
    );
  }
  const split = withRole(usage, 'split');
  if (split.length > 0) return runSplit(split, call);
  if (usage.command[0] === 'cmd') return runCmd(call) ?? result;
  return (usage.rest ? runRest(usage.rest, call) : runUnmarked(call)) ?? result;
}
