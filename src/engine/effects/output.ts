import { posix } from 'node:path';
import { type Argument, isKnown, joined, literal, type Stream, valuesOf } from '../programs/argument.ts';
import { optionValue, withRole } from '../programs/usage.ts';
import { streamOf } from './command.ts';
import { allUnder, contentOf, remember, useFile } from './files.ts';
import { hasGlob } from './glob.ts';
import { checkoutAround, foldersAt, kindOf, locate } from './paths.ts';
import { searchesOf } from './search.ts';
import { concatenated, type Invocation, NOTHING, spend, UNSEEN } from './state.ts';

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\' };

const unescaped = (text: string): string =>
  text.replace(/\\(?:x([\da-f]{1,2})|(0?[0-7]{1,3})|([ntr\\]))/gi, (typed, hex, octal, letter) =>
    letter ? (ESCAPES[letter] ?? typed) : String.fromCharCode(Number.parseInt(hex ?? octal, hex ? 16 : 8)),
  );

function echo({ args }: Invocation): Stream {
  const start = args.findIndex(({ value }, at) => at > 0 && !/^-[neE]+$/.test(value));
  const options = valuesOf(args.slice(1, start < 0 ? undefined : start)).join('');
  const words = start < 0 ? [] : args.slice(start);
  const { text, complete, downloaded } = streamOf(joined(words), options.includes('n') ? '' : '\n');
  const names = words.length > 0 && words.every(({ found }) => found) ? words : undefined;
  return { text: options.includes('e') ? unescaped(text) : text, complete, downloaded, names };
}

function printf({ args, scope }: Invocation): Stream {
  const [format = literal(''), ...values] = args.slice(args[1]?.value === '--' ? 2 : 1);
  const stream = streamOf(joined([format, ...values]));
  let [text, used] = ['', 0];
  do {
    spend(scope, format.value.length);
    text += unescaped(format.value).replace(/%[-\d.]*([a-z%])/g, (_, kind) => {
      const value = kind === '%' ? '%' : (values[used++]?.value ?? '');
      return kind === 'b' ? unescaped(value) : value;
    });
  } while (used > 0 && used < values.length);
  return { ...stream, text };
}

const line = (text: string | undefined): Stream =>
  text === undefined ? UNSEEN : { text: `${text}\n`, complete: true };

/** For a program that prints something about its first operand. */
const about =
  (answer: (operand: Argument, call: Invocation) => string | undefined) =>
  (call: Invocation): Stream => {
    const [operand] = call.usage.operands;
    return operand && isKnown(operand) && !operand.found ? line(answer(operand, call)) : UNSEEN;
  };

const only = (folders: string[] | undefined): string | undefined => (folders?.length === 1 ? folders[0] : undefined);

function mktemp({ args, usage, scope }: Invocation): Stream {
  const words = valuesOf(args.slice(1));
  const template = usage.operands.at(-1)?.value ?? '';
  if (words.some((word) => /^-\w*p|^--tmpdir=/.test(word)) || !args.every(isKnown)) return UNSEEN;
  const path =
    template && !words.some((word) => /^-\w*t|^--tmpdir/.test(word))
      ? template
      : `/tmp/${template || 'tmp.XXXXXXXXXX'}`;
  if (words.some((word) => /^-\w*d|^--directory/.test(word))) scope.trace.madeFolders.add(path);
  return line(path);
}

const realpath = about((operand, { shell, scope }) => foldersAt(operand, shell, scope)?.at(-1));

/** `ls -d a*` prints its operands, and so does `ls` for files. */
function ls({ usage: { operands, unknownOptions }, shell, scope }: Invocation): Stream {
  const options = valuesOf(unknownOptions).join('');
  const isFile = (arg: Argument): boolean =>
    arg.glob === arg.value || locate(arg, shell, scope).every(({ path }) => kindOf(path, scope) === 'file');
  const isPlain = /^(?:-[1dtraA]+)*$/.test(options) && (options.includes('d') || operands.slice(0, 64).every(isFile));
  return isPlain && operands.length > 0 ? { ...UNSEEN, names: operands.slice(0, 64) } : UNSEEN;
}

/** PowerShell pipes the items themselves, wherever they are. */
function childItems({ usage, args }: Invocation): Stream {
  const [folder = literal('.'), name] = usage.operands
    .slice(0, 8)
    .filter((arg) => !/^-[fi]/i.test(args[args.indexOf(arg) - 1]?.value ?? ''));
  const some = name !== undefined || usage.unknownOptions.some(({ value }) => /^-(?:filter|include)/i.test(value));
  return { ...UNSEEN, names: [{ ...(some ? joined([folder, literal('*')], '/') : folder), found: { folder, some } }] };
}

const UNCOMMITTED: Stream = { ...UNSEEN, uncommitted: true };

/** With a revision other than HEAD, it is about commits. */
function gitDiff({ usage: { operands, dashes } }: Invocation): Stream {
  const isRevision = ({ value }: Argument): boolean => value !== 'HEAD' && !/^\.$|\/$|\w\.[a-z]+$/i.test(value);
  return operands.slice(0, dashes).some(isRevision) ? UNSEEN : UNCOMMITTED;
}

function gitFiles({ args, usage: { operands }, shell, scope, run }: Invocation): Stream {
  if (args.some(({ value }) => /^-(?:[a-z]*[om]|-others|-modified)/.test(value))) return UNCOMMITTED;
  // `:!a` leaves files out.
  if (operands.some(({ value }) => value.startsWith(':'))) return UNSEEN;
  const listed = (operands.length > 0 ? operands.slice(0, 64) : [literal('.')]).flatMap((pathspec) => {
    const include = hasGlob(pathspec.value) ? [pathspec.value] : [];
    const folders = locate(include.length > 0 ? literal('.') : pathspec, shell, scope);
    return folders.map(({ path }) => ({ ...allUnder(path, run), include, ignored: false }));
  });
  return { ...UNSEEN, listed };
}

function gitObject({ usage }: Invocation): Stream {
  const path = /^(?!:[23]:)[^:]*:(?:\d:)?(.+)/.exec(usage.operands.at(-1)?.value ?? '')?.[1];
  return path ? { ...UNSEEN, storedAs: literal(path) } : UNSEEN;
}

function revParse(call: Invocation): Stream {
  const top = checkoutAround(call.shell, call.scope);
  const asked = call.args.at(-1)?.value ?? '';
  if (!top) return gitObject(call);
  if (asked === '--show-toplevel') return line(top);
  return /^--(?:absolute-)?git(?:-common)?-dir$/.test(asked) ? line(`${top}/.git`) : gitObject(call);
}

/** Programs whose output often becomes part of another command. */
const PRINTERS = new Map<string, (call: Invocation) => Stream>([
  ['echo', echo],
  ['printf', printf],
  ['mktemp', mktemp],
  ['pwd', ({ shell }) => line(only(shell.folders))],
  ['which', about(({ value }) => value)],
  ['dirname', about(({ value }) => posix.dirname(value))],
  ['basename', about(({ value }, { usage }) => posix.basename(value, usage.operands[1]?.value))],
  ['realpath', realpath],
  ['ls', ls],
  ['get-childitem', childItems],
  ['get-item', ({ usage }) => ({ ...UNSEEN, names: usage.operands.slice(0, 64) })],
  ['join-path', ({ usage }) => streamOf(joined(usage.operands, '/'))],
  ['git diff', gitDiff],
  ['git status', () => UNCOMMITTED],
  ['git ls-files', gitFiles],
  ['gh gist view', () => DOWNLOAD],
  ['git show', gitObject],
  ['git cat-file', gitObject],
  ['readlink', (call) => (call.usage.unknownOptions.length > 0 ? realpath(call) : UNSEEN)],
  ['command', ({ usage }) => line(usage.rest?.args.find(isKnown)?.value)],
  ['git rev-parse', revParse],
  ['git ls-tree', ({ usage }) => ({ ...UNSEEN, storedAs: usage.operands[1] })],
  ...['true', ':', 'false', 'test', '[', 'mkdir', 'sleep'].map((name) => [name, () => NOTHING] as const),
]);

const DOWNLOAD: Stream = { ...UNSEEN, downloaded: true };
/** This machine's own servers are no download. */
const LOCAL = /^(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/;

function download(call: Invocation): Stream {
  const { usage } = call;
  const urls = withRole(usage, 'url');
  const content = urls.length > 0 && urls.every(({ value }) => LOCAL.test(value)) ? UNSEEN : DOWNLOAD;
  const named = ['-o', '-O', '-outfile'].flatMap((option) => optionValue(usage, option) ?? []);
  for (const file of named) remember(file, content, call);
  if (named.length > 0 || !usage.marks.has('saves')) return content;
  for (const { value } of urls) {
    const file = literal(/[^/]\/(?:.*\/)?([^/]+)$/.exec(value.slice(0, 2048).replace(/[?#].*/s, ''))?.[1] ?? '');
    useFile('write', file, call);
    remember(file, content, call);
  }
  return content;
}

/** What a program that starts no other prints. */
export function outputOf(call: Invocation): Stream {
  const { usage, shell, scope } = call;
  const { marks } = usage;
  const printer = PRINTERS.get(usage.command.join(' '));
  if (printer) return printer(call);
  if (marks.has('network') || usage.command[1] === 'api') return download(call);
  // `aws s3 cp s3://a/b -` and `gsutil cat gs://a/b`.
  if (usage.operands.some(({ value }) => /^(?:s3|gs):\/\//.test(value))) return DOWNLOAD;
  const files = withRole(usage, 'read');
  const inputs =
    files.length > 0 && files.length < 16
      ? files.map((file) => contentOf(file, shell, scope))
      : [scope.stdin ?? UNSEEN];
  const input = inputs.reduce(concatenated);
  if (marks.has('passes')) {
    for (const file of withRole(usage, 'write')) remember(file, input, call);
    return input;
  }
  if (marks.has('decodes') && input.complete) return { ...input, text: Buffer.from(input.text, 'base64').toString() };
  if (usage.command[0] === 'rev' && input.complete) return line([...input.text.trimEnd()].reverse().join(''));
  // A filter passes on some of the names that it is given.
  const names =
    /^(?:grep|sort|head|tail|uniq)$/.test(usage.command[0] ?? '') && files.length === 0 ? input.names : undefined;
  const some = names?.map((name) => (name.found ? { ...name, found: { ...name.found, some: true } } : name));
  const passed = /^(?:sort|uniq|tr)$/.test(usage.command[0] ?? '') ? input.listed : undefined;
  const listed = marks.has('searches') && marks.has('names') ? searchesOf(call) : passed;
  const { downloaded, uncommitted, storedAs } = input;
  return { text: '', complete: false, downloaded, uncommitted, storedAs, names: some, listed };
}
