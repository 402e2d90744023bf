import type { FileUse, Search } from '../../model/effects.ts';
import { fileActions, overwriteActions } from '../actions/files.ts';
import { type Argument, isKnown, literal, type Stream, sliced } from '../programs/argument.ts';
import { hasGlob } from './glob.ts';
import { kindOf, locate } from './paths.ts';
import { type Invocation, type Scope, type Shell, spend, UNSEEN } from './state.ts';

/** The run that uses a file. */
export type Caller = Pick<Invocation, 'shell' | 'scope' | 'run'> & Partial<Invocation>;

export interface UseOptions {
  recursive?: boolean;
  /** What a recursive read leaves out, as in `tar --exclude=.env .`. */
  exclude?: string[];
  /** The program only may use it so. */
  maybe?: boolean;
  /** A removal that keeps the content, under another name. */
  moved?: boolean;
}

const NO_FILE = /^(?:-?|\/dev\/(?:null|zero|tty|u?random|std(?:in|out|err)|fd\/\d+))$/;

export function addFetch(url: Argument, { scope, run }: Caller): void {
  const text = url.value.trim().replace(/^git::/, '');
  // `git@host:path` has no scheme.
  const full = /^[\w+]+:\/\/|^https?:/i.test(text)
    ? text.replace(/^(?!http)[\w+]+:/i, 'https:')
    : `https://${text.replace(/:(?!\d+(?:\/|$)).*/s, '')}`;
  const known = url.unknownFrom === undefined || /[^/:]\/|[?#]/.test(url.value.slice(0, url.unknownFrom));
  const host = known && URL.canParse(full) ? new URL(full).hostname.replace(/\.$/, '') : '';
  scope.trace.effects.fetches.push({ host, run });
}

export function allUnder(folder: string, run: number): Search {
  return { folder, include: [], exclude: [], run, syntax: 'fixed', ignoreCase: false, ignored: true, hidden: true };
}

/** A use of some of the files under a folder. Which those are takes a look at the whole folder. */
function searchAll(folder: string, which: Partial<Search>, { scope, run }: Caller): void {
  if (!scope.elsewhere) scope.trace.effects.searches.push({ ...allUnder(folder, run), ...which, run });
}

export function useFile(access: FileUse['access'], arg: Argument, caller: Caller, how: UseOptions = {}): void {
  const { shell, scope, run } = caller;
  const [, host] = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(arg.value) ?? [];
  if (host) {
    addFetch(literal(host), caller);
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
    if (caller.usage?.marks.has('permits')) use.keepsContent = true;
    if (exclude.length > 0) searchAll(path, { exclude }, caller);
    if (!scope.elsewhere) scope.trace.effects.files.push(use);
    if (access === 'write' || access === 'remove') fileActions(use, arg, caller, how);
    const mount = certain && scope.mounts?.find(({ there }) => `${path}/`.startsWith(`${there}/`));
    if (!mount) continue;
    const here = { ...caller, scope: { ...scope, elsewhere: undefined, mounts: undefined } };
    const value = mount.here + path.slice(mount.there.length);
    useFile(access, { value, glob: arg.glob && value }, here, how);
  }
  if (access === 'read' && caller.usage?.marks.has('searches')) return;
  const changes = access === 'write' || access === 'remove';
  if (arg.unknownFrom === 0)
    for (const list of arg.holds?.listed ?? []) searchAll(list.folder, { ...list, changes }, caller);
  if (!found || access !== 'read') return;
  for (const { path } of locate(found.folder, shell, scope))
    searchAll(path, { include: found.name ? [found.name] : [] }, caller);
}

/** Notes what the line puts in a file, for a later command that runs it. */
export function remember(arg: Argument, content: Stream, caller: Caller): void {
  const { shell, scope } = caller;
  if (NO_FILE.test(arg.value)) return;
  if (content.storedAs) overwriteActions(arg, content.storedAs, caller);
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
export function maybeRead(arg: Argument, caller: Caller): void {
  const start = /^(?:[\w-]+=@?|@)/.exec(arg.value)?.[0].length ?? 0;
  const word = start > 0 ? sliced(arg, start) : arg;
  if (/^-|\n|:\/\//.test(word.value) || word.value.length > 1024) return;
  const { shell, scope } = caller;
  const exists = (): boolean => locate(word, shell, scope).some(({ path }) => kindOf(path, scope) === 'file');
  const canLook = scope.trace.surroundings.disk && isKnown(word);
  if (canLook ? exists() : /^\S*[./]\S*$/.test(word.value)) useFile('read', word, caller, { maybe: true });
}
