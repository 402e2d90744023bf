import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { Refusal } from '../basics/errors.ts';
import { type Cli, isWritten, targetsOf } from '../clis/cli.ts';
import { stateFolder } from '../engine/places.ts';
import { GIT_FOLDER } from '../model/entry.ts';
import type { Place, Snapshot } from '../model/place.ts';
import type { SetupRecord } from '../model/record.ts';
import { emptyRecord } from '../plan/record.ts';
import { list, openDisk, readBytes, realpath, stat } from './disk.ts';
import {
  findMainCheckout,
  findRepository,
  folderAround,
  ignoredFiles,
  type Location,
  trackedFiles,
  UntrustedRepository,
} from './git.ts';
import { readRecord } from './record-file.ts';
import { tuneFor } from './warm-up.ts';

const inWorkTree = (file: string): boolean => !file.startsWith(GIT_FOLDER);
const filesOf = (clis: Cli[]): string[] =>
  clis.flatMap((cli) => (isWritten(cli) ? targetsOf(cli).map(({ file }) => file) : [])).filter(inWorkTree);

async function lookAround(clis: Cli[]): Promise<{ place: Place; location: Location }> {
  const cwd = realpath(process.cwd()) ?? process.cwd();
  const files = [...filesOf(clis), ...clis.flatMap((cli) => (isWritten(cli) && cli.alsoReads) || [])];
  const atTop = files.map((file) => `:(top,icase)${file}`);
  const specs = [...atTop, ...files.map((file) => `:(icase)${file}`)];
  const [here, location] = await Promise.all([trackedFiles(cwd, specs), findRepository(cwd)]);
  const home = realpath(homedir()) ?? homedir();
  const { env, platform } = process;
  const tracked = new Set<string>();
  const place: Place = { cwd, home, env, platform, uid: process.getuid?.(), disk: openDisk(tuneFor), tracked };
  if ('problem' in location) return { place, location };

  const { checkout, gitDir, commonDir } = location;
  // As Claude Code finds it: a worktree of `proj/.bare` or of a submodule reads no other checkout's files.
  const root = (gitDir !== commonDir && folderAround(commonDir)) || checkout;
  const note = (top: string, folder: string, found: string[] | Refusal): void => {
    if (found instanceof Refusal) throw found;
    // In another letter case it is the same file on macOS and Windows.
    const lower = new Set(found.map((file) => join(file).toLowerCase()));
    for (const path of files.map((file) => join(folder, file))) {
      if (lower.has(relative(top, path).toLowerCase())) tracked.add(path);
    }
  };
  note(checkout, checkout, here);
  note(checkout, cwd, here);
  if (root !== checkout) note(root, root, await trackedFiles(root, atTop, true));
  return { place: { ...place, checkout, root }, location };
}

/** From git's own files, which saves a process. A deleted worktree is left out. */
function linkedWorktrees(commonDir: string): string[] {
  return list(join(commonDir, 'worktrees')).flatMap(({ name }) => {
    const folder = join(commonDir, 'worktrees', name);
    const dotGit = readBytes(join(folder, 'gitdir'))?.toString().replace(/\n$/, '');
    const path = dotGit && resolve(folder, dotGit);
    return path && stat(path) ? [dirname(path)] : [];
  });
}

interface Purpose {
  /** Whether it may create a file, and so must know what git ignores. */
  toCreate?: boolean;
  /** With `global`, the record and our folder are the user's, and no repository is needed. */
  scope?: Snapshot['scope'];
  /** Outside a repository, `cwd` then stands in for the checkout, and its record is empty. */
  anywhere?: boolean;
  /** With this, an unreadable record is reported and then taken as empty. */
  onBadRecord?(problem: Refusal): void;
}

export async function readSnapshot(clis: Cli[], purpose: Purpose = {}): Promise<Snapshot> {
  const { toCreate, onBadRecord, scope = 'repository', anywhere } = purpose;
  const targets = toCreate && scope === 'repository' ? filesOf(clis) : [];
  // The git processes run side by side: a pathspec can start at the top without knowing where that is.
  const [{ place, location }, ignored] = await Promise.all([
    lookAround(clis),
    targets.length > 0 ? ignoredFiles(process.cwd(), targets) : new Map(),
  ]);
  if ('problem' in location && scope !== 'global' && (!anywhere || location.problem instanceof UntrustedRepository))
    throw location.problem;
  const repository = 'problem' in location ? undefined : location;
  const { checkout = place.cwd, root = checkout } = place;
  const commonDir = repository?.commonDir ?? join(root, GIT_FOLDER);
  const linked = repository !== undefined && repository.gitDir !== commonDir;
  const main = linked ? await findMainCheckout(commonDir) : undefined;
  const recordIn = (ownFolder: string): SetupRecord => {
    try {
      return readRecord({ ...place, root, commonDir, ownFolder });
    } catch (error) {
      if (!onBadRecord || !(error instanceof Refusal)) throw error;
      onBadRecord(error);
      return emptyRecord();
    }
  };
  const ownFolder = scope === 'global' ? stateFolder(place) : join(commonDir, 'setup-cli');
  const userRecord = recordIn(stateFolder(place));
  return {
    ...place,
    checkout,
    root,
    commonDir,
    linked,
    lacksMainCheckout: linked && main === undefined,
    mainCheckout: main === root ? undefined : main,
    worktrees: [...new Set([root, ...(repository ? linkedWorktrees(commonDir) : [])])],
    ignored,
    scope,
    ownFolder,
    record: scope === 'global' ? userRecord : repository ? recordIn(ownFolder) : emptyRecord(),
    userRecord,
    node: process.execPath,
    program: (name) => join(__dirname, name),
  };
}
