import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { Refusal } from '../basics/errors.ts';
import { once, remembering } from '../basics/remembering.ts';
import { type Cli, isWritten, targetsOf } from '../clis/cli.ts';
import { listedWorktrees, stateFolder } from '../engine/places.ts';
import { GIT_FOLDER } from '../model/entry.ts';
import type { Place, Snapshot } from '../model/place.ts';
import type { SetupRecord } from '../model/record.ts';
import { emptyRecord } from '../plan/record.ts';
import { within } from '../text/path.ts';
import { openDisk, realpath, stat } from './disk.ts';
import {
  findMainCheckout,
  findRepository,
  folderAround,
  ignoredFiles,
  trackedFiles,
  UntrustedRepository,
} from './git.ts';
import { readRecord } from './record-file.ts';

const inWorkTree = (file: string): boolean => !file.startsWith(GIT_FOLDER);
const filesOf = (clis: Cli[]): string[] =>
  clis.flatMap((cli) => (isWritten(cli) ? targetsOf(cli).map(({ file }) => file) : [])).filter(inWorkTree);

function trackedAmong(files: string[], { cwd, checkout, root }: Snapshot): Set<string> {
  const atTop = files.map((file) => `:(top,icase)${file}`);
  const here = trackedFiles(cwd, [...atTop, ...(cwd === checkout ? [] : files.map((file) => `:(icase)${file}`))]);
  const among = (top: string, folder: string, found: string[]): string[] => {
    // In another letter case it is the same file on macOS and Windows.
    const lower = new Set(found.map((file) => join(file).toLowerCase()));
    return files.map((file) => join(folder, file)).filter((path) => lower.has(relative(top, path).toLowerCase()));
  };
  return new Set([
    ...among(checkout, checkout, here),
    ...among(checkout, cwd, here),
    ...(root === checkout ? [] : among(root, root, trackedFiles(root, atTop, true))),
  ]);
}

/** The first of `checkouts` is the one that we run in. */
function tracksIn(checkouts: string[], file: string): boolean {
  // A worktree may lie inside another.
  const [top] = checkouts.filter((folder) => within(folder, file)).sort((a, b) => b.length - a.length);
  return (
    top !== undefined && trackedFiles(top, [`:(icase,literal)${within(top, file)}`], top !== checkouts[0]).length > 0
  );
}

/** Adds what git says of these CLIs' files. With `toCreate`, also what it ignores, once a plan asks. */
export function withFilesOf(clis: Cli[], snapshot: Snapshot, toCreate = false): Snapshot {
  const targets = filesOf(clis);
  if (targets.length === 0 || snapshot.outsideRepository) return snapshot;
  const files = [...targets, ...clis.flatMap((cli) => (isWritten(cli) && cli.alsoReads) || [])];
  const ignored = once(() => ignoredFiles(snapshot.cwd, targets));
  return {
    ...snapshot,
    tracked: trackedAmong(files, snapshot),
    ignored: { get: (file) => (toCreate ? ignored().get(file) : undefined) },
  };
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

export function readSnapshot(clis: Cli[], purpose: Purpose = {}): Snapshot {
  const { toCreate, onBadRecord, scope = 'repository', anywhere } = purpose;
  const cwd = realpath(process.cwd()) ?? process.cwd();
  const home = realpath(homedir()) ?? homedir();
  const { env, platform } = process;
  const place: Place = { cwd, home, env, platform, uid: process.getuid?.(), disk: openDisk(), tracked: new Set() };
  const location = findRepository(cwd);
  if ('problem' in location && scope !== 'global' && (!anywhere || location.problem instanceof UntrustedRepository))
    throw location.problem;
  const repository = 'problem' in location ? undefined : location;
  const { checkout = cwd, commonDir = join(cwd, GIT_FOLDER), gitDir = commonDir } = repository ?? {};
  const linked = gitDir !== commonDir;
  // As Claude Code finds it: a worktree of `proj/.bare` or of a submodule reads no other checkout's files.
  const root = (linked && folderAround(commonDir)) || checkout;
  const main = linked ? findMainCheckout(commonDir) : undefined;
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
  const listed = repository ? listedWorktrees(commonDir, place.disk) : [];
  const worktrees = [...new Set([root, ...listed.filter((top) => stat(join(top, '.git')))])];
  const snapshot: Snapshot = {
    ...place,
    checkout,
    root,
    commonDir,
    linked,
    lacksMainCheckout: linked && main === undefined,
    mainCheckout: main === root ? undefined : main,
    worktrees,
    outsideRepository: !repository,
    gitTracks: remembering((file) => repository !== undefined && tracksIn([checkout, ...worktrees], file)),
    ignored: new Map(),
    scope,
    ownFolder,
    record: scope === 'global' ? userRecord : repository ? recordIn(ownFolder) : emptyRecord(),
    userRecord,
    node: process.execPath,
    program: (name) => join(__dirname, name),
  };
  return withFilesOf(clis, snapshot, toCreate);
}
