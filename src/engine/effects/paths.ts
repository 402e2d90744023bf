import { posix, win32 } from 'node:path';
import type { Surroundings } from '../../model/effects.ts';
import type { Disk, Stat } from '../../model/place.ts';
import { LONGEST_PATH } from '../../text/path.ts';
import { type Argument, isKnown } from '../programs/argument.ts';
import { OverLimit, type Scope, type Shell, spend } from './state.ts';

export const pathsFor = ({ platform }: Surroundings): typeof posix => (platform === 'win32' ? win32 : posix);

/** The disk refuses these outright, so they name no file. */
const isImpossible = (path: string): boolean =>
  path.includes('\0') || (path.length > 255 && (path.length > LONGEST_PATH || /[^/\\]{256}/.test(path)));

/** One look at the disk. Undefined if there is none, or if it fails. */
export function look<T>(path: string, { trace, elsewhere }: Scope, at: (disk: Disk) => T): T | undefined {
  const { disk } = trace.surroundings;
  if (!disk || elsewhere || isImpossible(path)) return undefined;
  if (trace.looks-- <= 0) throw new OverLimit();
  try {
    return at(disk);
  } catch {
    return undefined;
  }
}

export const realPath = (path: string, scope: Scope): string | undefined =>
  look(path, scope, (disk) => disk.realpath(path));

/** Follows links, and knows what the line itself has made. */
export function kindOf(path: string, scope: Scope): Stat['kind'] | undefined {
  if (scope.trace.madeFolders.has(path)) return 'folder';
  if (scope.trace.written.has(path)) return 'file';
  return look(path, scope, (disk) => {
    const kind = disk.stat(path)?.kind;
    return kind === 'link' ? disk.stat(disk.realpath(path) ?? path)?.kind : kind;
  });
}

export const textOf = (path: string, scope: Scope): string | undefined =>
  look(path, scope, (disk) => disk.read(path)?.toString());

/** Git Bash's `/c/x` is `C:\x`. Elsewhere a drive is no relative path either. */
function native(path: string, { platform }: Surroundings): string {
  return platform === 'win32'
    ? path.replace(/^\/([a-z])(?:\/|$)/i, (_, drive) => `${drive.toUpperCase()}:/`)
    : path.replace(/^([a-z]):[/\\]/i, '/$1/');
}

/** The path that a word names from a folder. */
export function pathFrom(folder: string, word: string, scope: Scope): string {
  const { surroundings } = scope.trace;
  const { resolve, isAbsolute } = pathsFor(surroundings);
  const path = native(word, surroundings);
  spend(scope, folder.length + path.length);
  // After a link, `..` leads to the parent of where the link points.
  const lastUp = path.lastIndexOf('/..');
  const upTo = lastUp > 0 && /^\/\.\.(?:\/|$)/.test(path.slice(lastUp)) ? path.slice(0, lastUp) : undefined;
  const real = upTo && realPath(isAbsolute(upTo) ? upTo : `${folder}/${upTo}`, scope);
  return real ? resolve(real, path.slice(lastUp + 1)) : resolve(folder, path);
}

interface Located {
  path: string;
  certain: boolean;
}

/** Each path that a word may name. Where the folder is unknown, the line's own stands in. */
export function locate(arg: Argument, { folders }: Shell, scope: Scope): Located[] {
  const { surroundings } = scope.trace;
  const isAbsolute = pathsFor(surroundings).isAbsolute(native(arg.value, surroundings));
  const certain = isKnown(arg) && (isAbsolute || folders !== undefined);
  const from = isAbsolute || !folders ? [surroundings.cwd] : folders;
  if (from.length === 1) return [{ path: pathFrom(from[0] as string, arg.value, scope), certain }];
  return [...new Set(from.map((folder) => pathFrom(folder, arg.value, scope)))].map((path) => ({ path, certain }));
}

/** Where a shell or a program stands after it has changed to this folder. */
export function foldersAt(arg: Argument, shell: Shell, scope: Scope): Shell['folders'] {
  const reached = locate(arg, shell, scope);
  const isOpen = arg.glob === arg.value || reached.some(({ certain }) => !certain);
  return isOpen ? undefined : [...new Set(reached.flatMap(({ path }) => [path, realPath(path, scope) ?? path]))];
}

/** The top of the checkout that the line started in, if the shell is sure to be still inside it. */
export function checkoutAround({ folders }: Shell, { trace }: Scope): string | undefined {
  const { cwd, checkout = cwd } = trace.surroundings;
  return folders?.every((folder) => `${folder}/`.startsWith(`${checkout}/`)) ? checkout : undefined;
}
