import { type Argument, joined, literal, valuesOf } from '../programs/argument.ts';
import { isIdle, withRole } from '../programs/usage.ts';
import { addFetch, contentOf, remember, useFile } from './files.ts';
import { kindOf, locate, pathsFor } from './paths.ts';
import type { Invocation } from './state.ts';

/** `host:path`, but not `C:/path`. */
export const REMOTE = /^(?![a-z]:[/\\])[^/]+:/i;

/** cp, mv, ln, rsync and the like: each source is read, and written at the destination. */
export function copy(call: Invocation): void {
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

/** tar, zip and the like. */
export function archive(call: Invocation): void {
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
