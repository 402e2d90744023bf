import type { FileUse, Search } from '../../model/effects.ts';
import { fileActions, overwriteActions } from '../actions/files.ts';
import { type Argument, isKnown, joined, literal, type Stream, sliced, valuesOf } from '../programs/argument.ts';
import { isIdle, withRole } from '../programs/usage.ts';
import { hasGlob } from './glob.ts';
import { loginOf } from './logins.ts';
import { kindOf, locate, pathsFor } from './paths.ts';
import { type Invocation, type Scope, type Shell, spend, UNSEEN } from './state.ts';

/** The run that uses a file. */
export type User = Pick<Invocation, 'shell' | 'scope' | 'run'> & Partial<Invocation>;

export interface How {
  recursive?: boolean;
  /** What a recursive read leaves out, as in `tar --exclude=.env .`. */
  exclude?: string[];
  /** The program only may use it so. */
  maybe?: boolean;
  /** A removal that keeps the content, under another name. */
  moved?: boolean;
}

const NO_FILE = /^(?:-?|\/dev\/(?:null|zero|tty|u?random|std(?:in|out|err)|fd\/\d+))$/;

export function addFetch(url: Argument, { scope, run }: User): void {
  const text = url.value.trim().replace(/^git::/, '');
  // `git@host:path` has no scheme.
  const full = /^[\w+]+:\/\/|^https?:/i.test(text)
    ? text.replace(/^(?!http)[\w+]+:/i, 'https:')
    : `https://${text.replace(/:(?!\d+(?:\/|$)).*/s, '')}`;
  const known = url.unknownFrom === undefined || /[^/:]\/|[?#]/.test(url.value.slice(0, url.unknownFrom));
  const host = known && URL.canParse(full) ? new URL(full).hostname.replace(/\.$/, '') : '';
  scope.trace.effects.fetches.push({ host, run });
}

/** A read of the files under a folder that some globs select. Which those are takes a look at the whole folder. */
function searchAll(folder: string, globs: Partial<Pick<Search, 'include' | 'exclude'>>, { scope, run }: User): void {
  const all = { syntax: 'fixed', ignoreCase: false, ignored: true, hidden: true } as const;
  if (!scope.elsewhere) scope.trace.effects.searches.push({ folder, include: [], exclude: [], run, ...all, ...globs });
}

export function useFile(access: FileUse['access'], arg: Argument, user: User, how: How = {}): void {
  const { shell, scope, run } = user;
  const [, host] = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(arg.value) ?? [];
  if (host) {
    addFetch(literal(host), user);
    return;
  }
  if (NO_FILE.test(arg.value)) return;
  const { found } = arg;
  const { exclude = [] } = how;
  const recursive = (how.recursive === true && exclude.length === 0) || (found?.some === false && access !== 'read');
  for (const { path, certain } of locate(arg, shell, scope)) {
    spend(scope, 20);
    const isSure = certain && !how.maybe && !scope.guessed && !(found?.some && hasGlob(found.name ?? '*'));
    const use: FileUse = { access, path, word: arg.value, certain: isSure, recursive, run };
    if (found?.name) use.anyDepth = true;
    if (exclude.length > 0) searchAll(path, { exclude }, user);
    if (!scope.elsewhere) scope.trace.effects.files.push(use);
    if (access === 'write' || access === 'remove') fileActions(use, arg, user, how);
    const mount = certain && scope.mounts?.find(({ there }) => `${path}/`.startsWith(`${there}/`));
    if (!mount) continue;
    const here = { ...user, scope: { ...scope, elsewhere: undefined, mounts: undefined } };
    const value = mount.here + path.slice(mount.there.length);
    useFile(access, { value, glob: arg.glob && value }, here, how);
  }
  if (!found || access !== 'read' || user.usage?.marks.has('searches')) return;
  for (const { path } of locate(found.folder, shell, scope))
    searchAll(path, { include: found.name ? [found.name] : [] }, user);
}

/** Notes what the line puts in a file, for a later command that runs it. */
export function remember(arg: Argument, content: Stream, user: User): void {
  const { shell, scope } = user;
  if (NO_FILE.test(arg.value)) return;
  if (content.storedAs) overwriteActions(arg, content.storedAs, user);
  for (const { path } of locate(arg, shell, scope)) scope.trace.written.set(path, content);
}

/** What the line itself has put in a file. Files on disk are not opened. */
export function contentOf(arg: Argument, shell: Shell, scope: Scope): Stream {
  if (arg.pipe) return arg.pipe;
  if (/^(?:-|\/dev\/stdin|\/dev\/fd\/\d|\/proc\/self\/fd\/0)$/.test(arg.value)) return scope.stdin ?? UNSEEN;
  if (arg.value === '/dev/null') return { text: '', complete: true };
  const { written } = scope.trace;
  const known = written.size > 0 ? locate(arg, shell, scope).flatMap(({ path }) => written.get(path) ?? []) : [];
  return known[0] ?? { ...UNSEEN, file: arg };
}

/** A word of a program that we do not know counts if it names a file, also as in `--config=x` and `@x`. */
export function maybeRead(arg: Argument, user: User): void {
  const start = /^(?:[\w-]+=@?|@)/.exec(arg.value)?.[0].length ?? 0;
  const word = start > 0 ? sliced(arg, start) : arg;
  if (/^-|\n|:\/\//.test(word.value) || word.value.length > 1024) return;
  const { shell, scope } = user;
  const exists = (): boolean => locate(word, shell, scope).some(({ path }) => kindOf(path, scope) === 'file');
  const canLook = scope.trace.surroundings.disk && isKnown(word);
  if (canLook ? exists() : /^\S*[./]\S*$/.test(word.value)) useFile('read', word, user, { maybe: true });
}

/** `node --env-file=.env app.js` is any program that opens the file. With `-p process.env` the line itself shows it. */
const mayShowEnvironment = ({ args, scope }: Invocation): boolean =>
  [scope.stdin?.text ?? '', ...valuesOf(args)].some((word) =>
    /^(?:set|export|config|convert)$|(?:^|\s|bin\/|process\.|os\.)(?:print|get)?env(?:iron)?\b|\$\{?[A-Z]/.test(word),
  );

const REMOTE = /^(?![a-z]:[/\\])[^/]+:/i;

function copy(call: Invocation): void {
  const { usage, shell, scope } = call;
  const { marks } = usage;
  const words = withRole(usage, 'copy');
  const [folder] = withRole(usage, 'target');
  const target = folder ?? (words.length > 1 ? words.pop() : literal('.'));
  if (!target) return;
  const isRemote = (arg: Argument): boolean => !marks.has('system') && REMOTE.test(arg.value);
  if (marks.has('network')) for (const arg of [...words, target].filter(isRemote)) addFetch(arg, call);
  const recursive = marks.has('recursive');
  const exclude = recursive ? valuesOf(withRole(usage, 'exclude')) : [];
  const is = (kind: string, arg: Argument): boolean =>
    locate(arg, shell, scope).some(({ path }) => kindOf(path, scope) === kind);
  const isInto = folder || words.length > 1 || /(?:^|\/)\.{0,2}$/.test(target.value) || is('folder', target);
  const { basename } = pathsFor(scope.trace.surroundings);
  for (const source of words) {
    if (!isRemote(source)) {
      useFile('read', source, call, { recursive: recursive || marks.has('links'), exclude });
      if (marks.has('consumes') && !isIdle(usage))
        useFile('remove', source, call, { recursive, moved: target.value !== '/dev/null' });
      // A relative link is followed from where it is put.
      if (marks.has('links') && !source.value.startsWith('/')) {
        useFile('read', joined([target, literal(isInto ? '.' : '..'), source], '/'), call, { maybe: true });
      }
    }
    if (isRemote(target) || isIdle(usage)) continue;
    // rsync's `a/` is what is in `a`.
    const name = marks.has('network') && source.value.endsWith('/') ? '.' : basename(source.value.replace(REMOTE, ''));
    const inside = joined([target, literal(name)], '/');
    const destination = isInto ? inside : target;
    const isTree = recursive && !is('file', source);
    useFile('write', destination, call, { recursive: isTree });
    if (!isInto && !scope.trace.surroundings.disk) useFile('write', inside, call, { maybe: true });
    if (marks.has('mirrors')) useFile('remove', destination, call, { recursive: true, maybe: true });
    if (!recursive || marks.has('consumes')) remember(destination, contentOf(source, shell, scope), call);
  }
}

function archive(call: Invocation): void {
  const { usage } = call;
  const { marks } = usage;
  const [folder] = withRole(usage, 'target');
  const packs = marks.has('packs');
  for (const arg of withRole(usage, 'archive')) useFile(packs ? 'write' : 'read', arg, call);
  if (isIdle(usage) || !(packs || marks.has('unpacks'))) return;
  const members = usage.values.filter(({ role, option }) => role === 'text' && !option).map(({ arg }) => arg);
  const recursive = marks.has('recursive');
  const exclude = packs && recursive ? valuesOf(withRole(usage, 'exclude')) : [];
  for (const member of members) {
    const arg = folder && !member.value.startsWith('/') ? joined([folder, member], '/') : member;
    useFile(packs ? 'read' : 'write', arg, call, { recursive, exclude });
    if (marks.has('consumes')) useFile('remove', arg, call, { recursive, moved: true });
  }
  if (!packs && members.length === 0) useFile('write', folder ?? literal('.'), call, { maybe: true });
}

/** Cmdlets that use the files piped to them. */
const TAKE_ITEMS = new Map<string, FileUse['access']>([
  ['remove-item', 'remove'],
  ['get-content', 'read'],
]);

/** Lists the files and hosts that a command's words name, by their roles. */
export function useWords(call: Invocation): void {
  const { usage, shell, scope } = call;
  const { marks } = usage;
  const changes = !marks.has('idle');
  // A folder's mode and owner bear on all that is in it.
  const recursive = (marks.has('recursive') && !marks.has('searches')) || marks.has('permits');
  const showsEnvironment = withRole(usage, 'environment').length > 0 && mayShowEnvironment(call);
  for (const { role, arg, option } of usage.values) {
    if (role === 'read' && !(marks.has('names') && !option)) useFile('read', arg, call, { recursive });
    if (role === 'maybe' || (role === 'environment' && showsEnvironment)) maybeRead(arg, call);
    if ((role === 'write' || role === 'remove') && changes) useFile(role, arg, call, { recursive });
    if ((role === 'read' || role === 'maybe') && !option && marks.has('inplace') && changes)
      useFile('write', arg, call);
    if (role === 'load' && !/^[\w@][\w@/-]*$/.test(arg.value)) useFile('run', arg, call);
    if (role === 'data') {
      const [named, before = ''] =
        /^((?:[^=@]*=)?[@<]|[\w-]+@(?![\w-]+\.\w+$)|[\w.-]+=(?=.))[^;]*/.exec(arg.value) ?? [];
      const isFile = /[@<]$/.test(before) || option === '--from-file';
      if (named && isFile) useFile('read', sliced(arg, before.length, named.length), call);
      else if (option === '--from-file') useFile('read', arg, call);
    }
    // HTTPie's `@file` and `field@file`.
    const sent = role === 'url' && /^(?:http|xh)/.test(usage.command[0] ?? '') && /^(?:[\w-]+:?=?)?@/.exec(arg.value);
    if (sent) maybeRead(sliced(arg, sent[0].length), call);
    if (role === 'url' && /^file:/i.test(arg.value))
      useFile('read', sliced(arg, /^file:(?:\/\/[^/]*)?/i.exec(arg.value)?.[0].length ?? 0), call);
    else if (
      role === 'url' &&
      (marks.has('network') ? !/^[A-Z]+$|^[\w-]+(?::?=|@\W)/.test(arg.value) : REMOTE.test(arg.value))
    )
      addFetch(arg, call);
    if (role === 'write' && marks.has('creates')) {
      for (const { path } of locate(arg, shell, scope)) scope.trace.madeFolders.add(path);
    }
  }
  const login = marks.has('reveals') && !marks.has('help') && loginOf(call);
  if (login) useFile('read', login, call);
  const takesItems = TAKE_ITEMS.get(usage.command[0] ?? '');
  if (takesItems && changes)
    for (const item of scope.stdin?.names ?? []) useFile(takesItems, item, call, { recursive });
  if (!usage.listed) for (const arg of usage.strangers) if (arg.value.includes('=')) maybeRead(arg, call);
  if (usage.values.some(({ role }) => role === 'copy')) copy(call);
  if (marks.has('packs') || marks.has('unpacks') || withRole(usage, 'archive').length > 0) archive(call);
}
