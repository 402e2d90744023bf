import type { FileUse, Surroundings } from '../../model/effects.ts';
import type { How, User } from '../effects/files.ts';
import { kindOf, locate, pathsFor, realPath } from '../effects/paths.ts';
import { type Argument, literal } from '../programs/argument.ts';
import { addAction } from './hit.ts';

const DEVICE =
  /^\/dev\/(?:[shv]d[a-z]|xvd[a-z]|nvme\d|mmcblk\d|r?disk\d|md\d|dm-\d|loop\d|mapper\/|disk\/|root$)|^\\\\\.\\physicaldrive/i;
/** In a git folder: itself, and what history is kept in. A stale lock is safe to remove. */
const HISTORY = /^(?:|\*|(?:objects|refs|logs|modules)(?:\/.*)?|packed-refs|HEAD)$(?<!\.lock)/s;
const TEMPORARY = ['/tmp', '/var/tmp', '/private/tmp', '/private/var/tmp'];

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
  const temporary = [...TEMPORARY, env.TMPDIR, env.TEMP].flatMap((folder) =>
    folder && folder.length > 1 ? folder : [],
  );
  // A home folder is not temporary for being under one.
  const isAtHome = (folder: string): boolean =>
    below(home, path, surroundings) !== undefined && !below(home, folder, surroundings);
  return !temporary.some((folder) => {
    const rest = below(folder, path, surroundings);
    return rest !== undefined && (rest !== '' || contentsOnly) && !isAtHome(folder);
  });
}

/** `$A` and `$A/*` may be anything, and `$A/usr` is the system's if the variable is empty. `$A/build` is neither. */
const MAY_BE_WIDE = /^[^/]*(?:\/(?:\.{1,2}|\.git|usr|etc|home|var|opt|boot|root|Users))?\/?\*?$/;

const EVERYTHING = /(?:^|\/)(?:\*+|\.\*|\.\[!\.\]\*|\.\?\?\*)\/?$/;

function wideRemoval(use: FileUse, arg: Argument, { shell, scope }: User): 'certain' | 'possible' | undefined {
  const { surroundings } = scope.trace;
  const { dirname, basename, join } = pathsFor(surroundings);
  if (scope.elsewhere) {
    // A container is made to be thrown away, so only the top of its disk and the home folder are known to matter.
    if (/^\/\*?$/.test(arg.value) || use.path === surroundings.home) return 'certain';
    const isNamed = scope.elsewhere === 'machine' && arg.value.startsWith('/') && !arg.found?.some;
    return isNamed && isWide(use.path, false, { ...surroundings, checkout: '/\0', root: '/\0' })
      ? 'certain'
      : undefined;
  }
  if (arg.unknownFrom === 0) return MAY_BE_WIDE.test(arg.value.replace(/\([^()]*\)/g, '')) ? 'possible' : undefined;
  const takesAll = !arg.found && arg.glob !== undefined && EVERYTHING.test(arg.glob);
  const parts = arg.found?.some
    ? arg.found.folder
    : takesAll
      ? literal(arg.glob?.replace(EVERYTHING, '/.').replace(/^\/\.$/, arg.glob.startsWith('/') ? '/' : '.') ?? '')
      : undefined;
  const paths = parts ? locate(parts, shell, scope).map(({ path }) => path) : [use.path];
  const isHit = paths.some((path) => {
    // `rm -r link` removes the link, and `rm -r link/` what it points to.
    const follows = parts || /\/\.?$/.test(arg.value);
    const real = follows
      ? realPath(path, scope)
      : join(realPath(dirname(path), scope) ?? dirname(path), basename(path));
    const isPart =
      arg.found?.some &&
      checkoutsOf(surroundings).some((checkout) => below(checkout, real ?? path, surroundings) !== undefined);
    if (isPart) return false;
    // Choosing among the files of a temporary folder does not take a repository that lies in it.
    return isWide(
      arg.found?.some ? join(real ?? path, '_') : (real ?? path),
      parts !== undefined || arg.found !== undefined,
      surroundings,
    );
  });
  const isSure = (use.certain || arg.found?.some) && (shell.folders?.length === 1 || arg.value.startsWith('/'));
  return isHit ? (isSure ? 'certain' : 'possible') : undefined;
}

/** The top of the disk, a folder directly in it, or what holds the home folder. */
const isWorld = (path: string, surroundings: Surroundings): boolean =>
  below(path, surroundings.home, surroundings) !== undefined ||
  (/^\/[^/]*(?:\/\*)?$/.test(path) && isWide(path, true, surroundings) && !checkoutsOf(surroundings).includes(path));

/** `git show HEAD:a > a` is `git checkout HEAD a`, unless the file is gone. */
export function overwriteActions(target: Argument, stored: Argument, user: User): void {
  const { shell, scope } = user;
  const tail = `/${stored.value.replace(/^\.\//, '')}`;
  const isLost = (path: string): boolean =>
    checkoutsOf(scope.trace.surroundings).some((checkout) => below(checkout, path, scope.trace.surroundings)) &&
    `/${target.value}`.endsWith(tail) &&
    (!scope.trace.surroundings.disk || kindOf(path, scope) === 'file');
  if (locate(target, shell, scope).some(({ path }) => isLost(path))) addAction('discard', 'git checkout', user);
}

/** The actions that a write or a removal is, by where it lands. */
export function fileActions(use: FileUse, arg: Argument, user: User, how: How): void {
  const { surroundings } = user.scope.trace;
  const command = user.usage?.command.join(' ') ?? '>';
  if (user.usage?.marks.has('permits')) {
    // No command puts back the modes and owners of a whole system.
    const isOurs = user.scope.elsewhere !== 'container';
    if (user.usage.marks.has('recursive') && use.certain && isOurs && isWorld(use.path, surroundings))
      addAction('remove-wide', command, user);
    return;
  }
  if (use.access === 'remove' && !how.moved && arg.holds?.uncommitted) addAction('discard', 'git clean', user, false);
  if (DEVICE.test(arg.value.startsWith('\\') ? arg.value : use.path) && !/^(?:ln|touch)/.test(command)) {
    addAction('remove-wide', command, user);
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
    !user.scope.elsewhere &&
    command !== 'mkdir' &&
    checkoutsOf(surroundings).some(isHistory)
  ) {
    addAction('erase-history', command, user, use.certain || arg.found !== undefined);
  }
  if (use.access !== 'remove' || how.moved || !(use.recursive || arg.found)) return;
  const wide = wideRemoval(use, arg, user);
  if (wide) addAction('remove-wide', command, user, wide === 'certain');
}
