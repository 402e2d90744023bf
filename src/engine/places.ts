import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { oncePer } from '../basics/collections.ts';
import { unlessRefused } from '../basics/errors.ts';
import { remembering } from '../basics/remembering.ts';
import { GIT_FOLDER, OWN_FOLDER } from '../model/entry.ts';
import type { Disk, Place, Snapshot } from '../model/place.ts';
import { absolute, within } from '../text/path.ts';
import { shellQuote } from '../text/quote.ts';

/** The absolute path of an `Entry.file`. */
export function locate(where: Pick<Snapshot, 'root' | 'commonDir' | 'ownFolder' | 'home'>, file: string): string {
  if (`${file}/`.startsWith(`${OWN_FOLDER}/`)) return join(where.ownFolder, file.slice(OWN_FOLDER.length));
  if (file.startsWith(`${GIT_FOLDER}/`)) return join(where.commonDir, file.slice(GIT_FOLDER.length));
  return absolute(file, where.root, where.home);
}

/** The `Entry.file` of a user-level file: from `~/` where it can be, so that the record outlives a move of the home. */
export function userFile(path: string, { home }: Pick<Place, 'home'>): string {
  const rest = within(home, path);
  return rest === undefined ? path : `~/${rest}`;
}

/** The linked worktrees that git's own files list, which saves a process. Some may have been deleted. */
export function listedWorktrees(commonDir: string, disk: Disk): string[] {
  return disk.list(join(commonDir, 'worktrees')).flatMap(({ name }) => {
    const folder = join(commonDir, 'worktrees', name);
    const dotGit = unlessRefused(() => disk.read(join(folder, 'gitdir')))
      ?.toString()
      .replace(/\r?\n$/, '');
    return dotGit ? dirname(resolve(folder, dotGit)) : [];
  });
}

const TEMPORARY = ['/tmp', '/var/tmp', '/private/tmp', '/private/var/tmp'];

export const temporaryFolders = (env: Place['env']): string[] =>
  [...TEMPORARY, env.TMPDIR ?? '', env.TEMP ?? ''].filter((folder) => folder.length > 1);

/** Our folder for `--global`: the record, and the user-level hook. */
export const stateFolder = ({ env, home }: Pick<Place, 'env' | 'home'>): string =>
  join(
    env.XDG_STATE_HOME && isAbsolute(env.XDG_STATE_HOME) ? env.XDG_STATE_HOME : join(home, '.local', 'state'),
    'git-setup-cli',
  );

/** How to start a command that must run at the top of the main checkout, from where the user stands. */
export const commandAtRoot = ({ cwd, root }: Pick<Snapshot, 'cwd' | 'root'>): string =>
  cwd === root ? 'git setup-cli' : `git -C ${shellQuote(relative(cwd, root))} setup-cli`;

/** Where a path leads once links are followed, whether or not it exists yet, or could: a word of a command may be any text. */
export function followLinks(path: string, disk: Disk): string {
  const missing: string[] = [];
  for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
    const real = unlessRefused(() => disk.realpath(folder));
    if (real !== undefined) return join(real, missing.reverse().join(sep));
    missing.push(basename(folder));
  }
  return path;
}

const linksAt = oncePer(({ disk }: Pick<Place, 'disk'>) => remembering((path: string) => followLinks(path, disk)));

/** The same, worked out once for each place and path. */
export const leadsTo = (path: string, place: Pick<Place, 'disk'>): string => linksAt(place)(path);

export function canRun(program: string, { disk, platform }: Place): boolean {
  const found = disk.stat(disk.realpath(program) ?? program);
  return found?.kind === 'file' && (platform === 'win32' || (found.mode & 0o111) !== 0);
}

/** Whether a program of this name is on PATH. */
export function isOnPath(name: string, place: Place): boolean {
  const endings = place.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (place.env.PATH ?? place.env.Path ?? '').split(delimiter).filter(isAbsolute);
  // A folder on PATH that may not be entered holds nothing for us.
  return folders.some((folder) =>
    endings.some((ending) => unlessRefused(() => canRun(join(folder, name + ending), place))),
  );
}
