import type { FileUse } from '../../model/effects.ts';
import { type Argument, sliced, valuesOf } from '../programs/argument.ts';
import { withRole } from '../programs/usage.ts';
import { archive, copy, REMOTE } from './copies.ts';
import { addFetch, maybeRead, useFile } from './files.ts';
import { loginOf } from './logins.ts';
import { locate } from './paths.ts';
import type { Invocation } from './state.ts';

/** `node --env-file=.env app.js` is any program that opens the file. With `-p process.env` the line itself shows it. */
const mayShowEnvironment = ({ args, scope }: Invocation): boolean =>
  [scope.stdin?.text ?? '', ...valuesOf(args)].some((word) =>
    /^(?:set|export|config|convert)$|(?:^|\s|bin\/|process\.|os\.)(?:print|get)?env(?:iron)?\b|\$\{?[A-Z]/.test(word),
  );

/** curl's `-d @file` and `-F name=<file`, and kubectl's `--from-file name=file`. */
function useData(arg: Argument, option: string | undefined, call: Invocation): void {
  const [named, before = ''] = /^((?:[^=@]*=)?[@<]|[\w-]+@(?![\w-]+\.\w+$)|[\w.-]+=(?=.))[^;]*/.exec(arg.value) ?? [];
  const isFile = /[@<]$/.test(before) || option === '--from-file';
  if (named && isFile) useFile('read', sliced(arg, before.length, named.length), call);
  else if (option === '--from-file') useFile('read', arg, call);
}

/** HTTPie takes a method and fields where a URL may stand: `POST`, `name=value`, `field@./file`. */
const NO_URL = /^[A-Z]+$|^[\w-]+(?::?=|@\W)/;

function useUrl(arg: Argument, call: Invocation): void {
  const { command, marks } = call.usage;
  const sentFile = /^(?:http|xh)/.test(command[0] ?? '') && /^(?:[\w-]+:?=?)?@/.exec(arg.value);
  if (sentFile) maybeRead(sliced(arg, sentFile[0].length), call);
  const fileScheme = /^file:(?:\/\/[^/]*)?/i.exec(arg.value);
  if (fileScheme) useFile('read', sliced(arg, fileScheme[0].length), call);
  else if (marks.has('network') ? !NO_URL.test(arg.value) : REMOTE.test(arg.value)) addFetch(arg, call);
}

/** What most programs mean by an option's name, for those that have no row. */
const NAMES_OUTPUT = /^-(?:o|-(?:\w+_)?out(?:put)?(?:-?(?:file|dir|path))?)$/i;
const FIXES = /^--(?:write|fix|in-?place)$/;
const NOT_SHOWN =
  /^--(?:(?:private-|ssl-?|tls-?)?key(?:-?file)?|identity(?:-file)?|kubeconfig|env-file|(?:ignore|exclude)(?:-(?:pattern|path|file|glob))?)$/;

function useUnlisted(call: Invocation): void {
  const { args } = call;
  const fixes = args.some(({ value }) => FIXES.test(value));
  const showsEnvironment = args.some(({ value }) => value.startsWith('--env-file')) && mayShowEnvironment(call);
  for (const [at, word] of args.entries()) {
    const attached = /^(-[\w-]+)=/.exec(word.value)?.[1];
    if (at === 0 || (!attached && word.value.startsWith('-'))) continue;
    const option = attached ?? args[at - 1]?.value ?? '';
    const arg = attached ? sliced(word, attached.length + 1) : word;
    if (NOT_SHOWN.test(option) && !(option === '--env-file' && showsEnvironment)) continue;
    maybeRead(arg, call);
    // `--output json` names no file.
    const isOutput = NAMES_OUTPUT.test(option) && (/[./]/.test(arg.value) || /dir|file|_/i.test(option));
    const isFixed = fixes && (!option.startsWith('-') || FIXES.test(option));
    if (isOutput || isFixed) useFile('write', arg, call, { maybe: true });
  }
}

/** Cmdlets that use the files piped to them. */
const TAKE_ITEMS = new Map<string, FileUse['access']>([
  ['remove-item', 'remove'],
  ['get-content', 'read'],
]);

/** Lists the files and hosts that a command's words name, by their roles. */
export function useWords(call: Invocation): void {
  const { usage, shell, scope } = call;
  if (!usage.listed) {
    useUnlisted(call);
    return;
  }
  const { marks } = usage;
  const changes = !marks.has('idle');
  // A folder's mode and owner bear on all that is in it.
  const recursive = (marks.has('recursive') && !marks.has('searches')) || marks.has('permits');
  const showsEnvironment = withRole(usage, 'environment').length > 0 && mayShowEnvironment(call);
  const editsInPlace = marks.has('inplace') && changes;
  for (const { role, arg, option } of usage.values) {
    if (role === 'read' && (option || !marks.has('names'))) useFile('read', arg, call, { recursive });
    if (role === 'maybe' || (role === 'environment' && showsEnvironment)) maybeRead(arg, call);
    if ((role === 'write' || role === 'remove') && changes) useFile(role, arg, call, { recursive });
    if ((role === 'read' || role === 'maybe') && !option && editsInPlace) useFile('write', arg, call);
    // `-r dotenv/config` loads a package, and `-r ./a.js` a file.
    if (role === 'load' && !/^[\w@][\w@/-]*$/.test(arg.value)) useFile('run', arg, call);
    if (role === 'data') useData(arg, option, call);
    if (role === 'url') useUrl(arg, call);
    if (role === 'write' && marks.has('creates')) {
      for (const { path } of locate(arg, shell, scope)) scope.trace.madeFolders.add(path);
    }
  }
  // With no file named, `dotenv printenv` loads `.env`.
  const showsDefault =
    usage.command[0]?.startsWith('dotenv') && usage.rest && !showsEnvironment && mayShowEnvironment(call);
  const login = (marks.has('reveals') || showsDefault) && !marks.has('help') && loginOf(call);
  if (login) useFile('read', login, call);
  const takesItems = TAKE_ITEMS.get(usage.command[0] ?? '');
  if (takesItems && changes)
    for (const item of scope.stdin?.names ?? []) useFile(takesItems, item, call, { recursive });
  if (withRole(usage, 'copy').length > 0) copy(call);
  if (marks.has('packs') || marks.has('unpacks') || withRole(usage, 'archive').length > 0) archive(call);
}
