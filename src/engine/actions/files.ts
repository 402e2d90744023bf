import type { FileUse, Surroundings } from '../../model/effects.ts';
import type { Caller, UseOptions } from '../effects/files.ts';
import { kindOf, locate, pathsFor, realPath } from '../effects/paths.ts';
import type { Scope } from '../effects/state.ts';
import { temporaryFolders } from '../places.ts';
import { type Argument, literal } from '../programs/argument.ts';
import { addAction } from './hit.ts';

const DEVICE =
  /^\/dev\/(?:[shv]d[a-z]|xvd[a-z]|nvme\d|mmcblk\d|r?disk\d|md\d|dm-\d|loop\d|mapper\/|disk\/|root$)|^\\\\\.\\physicaldrive/i;
/** In a git folder: itself, and what history is kept in. A stale lock is safe to remove. */
const HISTORY = /^(?:|\*|(?:objects|refs|logs|modules)(?:\/.*)?|packed-refs|HEAD)$(?<!\.lock)/s;

/** The rest of a path below a folder, with forward slashes. Empty for the folder itself. */
function below(folder: string, path: string, surroundings: Surroundings): string | undefined {
  const { relative, isAbsolute, sep } = pathsFor(surroundings);
  const rest = relative(folder, path).replaceAll(sep, '/');
  return /^\.\.(?:\/|$)/.test(rest) || isAbsolute(rest) ? undefined : rest;
}

const checkoutsOf = ({ cwd, checkout = cwd, root = checkout }: Surroundings): string[] => [checkout, root];

/** Whether removing all of a path takes the repository, or anything outside it and the temporary folders. */
function isWide(path: string, contentsOnly: boolean, surroundings: Surroundings): boolean {
  const { home, env = {} } = surroundings;
  const checkouts = checkoutsOf(surroundings);
  if ([...checkouts, home].some((kept) => below(path, kept, surroundings) !== undefined)) return true;
  if (checkouts.some((checkout) => below(checkout, path, surroundings))) return false;
  // A home folder is not temporary for being under one.
  const isAtHome = (folder: string): boolean =>
    below(home, path, surroundings) !== undefined && !below(home, folder, surroundings);
  return !temporaryFolders(env).some((folder) => {
    const rest = below(folder, path, surroundings);
    return rest !== undefined && (rest !== '' || contentsOnly) && !isAtHome(folder);
  });
}

/** `$A` and `$A/*` may be anything, and `$A/usr` is the system's if the variable is empty. `$A/build` is neither. */
const MAY_BE_WIDE = /^[^/]*(?:\/(?:\.{1,2}|\.git|usr|etc|home|var|opt|boot|root|Users))?\/?\*?$/;

const EVERYTHING = /(?:^|\/)(?:\*+|\.\*|\.\[!\.\]\*|\.\?\?\*)\/?$/;

/** A container is made to be thrown away, so only the top of its disk and the home folder are known to matter there. */
function isWideElsewhere({ path }: FileUse, { value, found }: Argument, { elsewhere, trace }: Scope): boolean {
  if (/^\/\*?$/.test(value) || path === trace.surroundings.home) return true;
  const isNamed = elsewhere === 'machine' && value.startsWith('/') && !found?.some;
  return isNamed && isWide(path, false, { ...trace.surroundings, checkout: '/\0', root: '/\0' });
}

/** The folder whose contents a word stands for: `a` for `a/*`, and for what `find a -name x` selects. */
function emptiedFolder({ found, glob }: Argument): Argument | undefined {
  if (found) return found.some ? found.folder : undefined;
  if (glob === undefined || !EVERYTHING.test(glob)) return undefined;
  return literal(glob.replace(EVERYTHING, '/.').replace(/^\/\.$/, glob.startsWith('/') ? '/' : '.'));
}

function wideRemoval(use: FileUse, arg: Argument, { shell, scope }: Caller): 'certain' | 'possible' | undefined {
  if (scope.elsewhere) return isWideElsewhere(use, arg, scope) ? 'certain' : undefined;
  if (arg.unknownFrom === 0) return MAY_BE_WIDE.test(arg.value.replace(/\([^()]*\)/g, '')) ? 'possible' : undefined;
  const { surroundings } = scope.trace;
  const { dirname, basename, join } = pathsFor(surroundings);
  const emptied = emptiedFolder(arg);
  // `rm -r link` removes the link, and `rm -r link/` what it points to.
  const followsLink = emptied || /\/\.?$/.test(arg.value);
  const real = (path: string): string => realPath(path, scope) ?? path;
  const isHit = (typed: string): boolean => {
    const path = followsLink ? real(typed) : join(real(dirname(typed)), basename(typed));
    if (!arg.found?.some) return isWide(path, emptied !== undefined || arg.found !== undefined, surroundings);
    if (checkoutsOf(surroundings).some((checkout) => below(checkout, path, surroundings) !== undefined)) return false;
    // Choosing among the files of a temporary folder does not take a repository that lies in it.
    return isWide(join(path, '_'), true, surroundings);
  };
  if (!(emptied ? locate(emptied, shell, scope) : [use]).some(({ path }) => isHit(path))) return undefined;
  const isSure = (use.certain || arg.found?.some) && (shell.folders?.length === 1 || arg.value.startsWith('/'));
  return isSure ? 'certain' : 'possible';
}

/** The top of the disk, a folder directly in it, or what holds the home folder. */
const isSystemFolder = (path: string, surroundings: Surroundings): boolean =>
  below(path, surroundings.home, surroundings) !== undefined ||
  (/^\/[^/]*(?:\/\*)?$/.test(path) && isWide(path, true, surroundings) && !checkoutsOf(surroundings).includes(path));

/** `git show HEAD:a > a` is `git checkout HEAD a`, unless the file is gone. */
export function overwriteActions(target: Argument, stored: Argument, caller: Caller): void {
  const { shell, scope } = caller;
  const tail = `/${stored.value.replace(/^\.\//, '')}`;
  const isLost = (path: string): boolean =>
    checkoutsOf(scope.trace.surroundings).some((checkout) => below(checkout, path, scope.trace.surroundings)) &&
    `/${target.value}`.endsWith(tail) &&
    (!scope.trace.surroundings.disk || kindOf(path, scope) === 'file');
  if (locate(target, shell, scope).some(({ path }) => isLost(path))) addAction('discard', 'git checkout', caller);
}

/** The actions that a write or a removal is, by where it lands. */
export function fileActions(use: FileUse, arg: Argument, caller: Caller, how: UseOptions): void {
  const { surroundings } = caller.scope.trace;
  const command = caller.usage?.command.join(' ') ?? '>';
  if (caller.usage?.marks.has('permits')) {
    // No command puts back the modes and owners of a whole system.
    const isOurs = caller.scope.elsewhere !== 'container';
    if (caller.usage.marks.has('recursive') && use.certain && isOurs && isSystemFolder(use.path, surroundings))
      addAction('remove-wide', command, caller);
    return;
  }
  if (use.access === 'remove' && !how.moved && arg.holds?.uncommitted) addAction('discard', 'git clean', caller, false);
  if (DEVICE.test(arg.value.startsWith('\\') ? arg.value : use.path) && !/^(?:ln|touch)/.test(command)) {
    addAction('remove-wide', command, caller);
  }
  const isHistory = (checkout: string): boolean => {
    // `find .git -name '*.pack'` may select files anywhere in it.
    const mayBeAnywhere = arg.found?.some && !arg.found.name?.endsWith('.lock');
    return [use.path, ...(mayBeAnywhere ? [pathsFor(surroundings).dirname(use.path)] : [])].some((path) => {
      const rest = below(pathsFor(surroundings).join(checkout, '.git'), path, surroundings);
      return rest !== undefined && HISTORY.test(rest) && (use.access === 'remove' || rest !== '');
    });
  };
  if (
    use.path.includes('.git') &&
    !caller.scope.elsewhere &&
    command !== 'mkdir' &&
    checkoutsOf(surroundings).some(isHistory)
  ) {
    addAction('erase-history', command, caller, use.certain || arg.found !== undefined);
  }
  if (use.access !== 'remove' || how.moved || !(use.recursive || arg.found)) return;
  const wide = wideRemoval(use, arg, caller);
  if (wide) addAction('remove-wide', command, caller, wide === 'certain');
}
