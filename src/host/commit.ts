import { rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '../basics/errors.ts';
import { failure, quietly } from '../basics/failure.ts';
import { MAX_RECORD_BYTES } from '../clis/common/hook-files.ts';
import { locate } from '../engine/places.ts';
import { OWN_FOLDER } from '../model/entry.ts';
import type { Snapshot } from '../model/place.ts';
import { EXCLUDE } from '../plan/exclude.ts';
import { changedFiles, type Plan, sameBytes } from '../plan/plan.ts';
import { RECORD_FILE } from '../plan/record.ts';
import { checkPlace } from '../plan/safe-target.ts';
import { readBytes, stat } from './disk.ts';
import { makeFolder } from './owner.ts';
import { recordBytes } from './record-file.ts';
import { flush, stage, swap, unstage } from './replace.ts';

interface Write {
  path: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
  /** For a new file. */
  mode: number;
}

const isAsPlanned = ({ path, before }: Pick<Write, 'path' | 'before'>): boolean =>
  stat(path)?.kind !== 'link' && sameBytes(readBytes(path, MAX_RECORD_BYTES), before);

function refuseIfChanged(write: Pick<Write, 'path' | 'before'>): void {
  if (isAsPlanned(write)) return;
  throw new Refusal(`${write.path} changed after the plan was made, so nothing was written.`, 'Run the command again.');
}

function attempt(path: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    throw failure(`cannot write ${path}`, error);
  }
}

/** All new files are on disk before the first is swapped in, so a full disk changes none. `done` gains each swap. */
function writeAll(writes: Write[], done: Write[]): void {
  const changes = writes.filter(({ before, after }) => !sameBytes(before, after));
  try {
    for (const { path, after, mode } of changes) if (after) attempt(path, () => stage(path, after, mode));
    for (const write of changes) {
      const mode = stat(write.path)?.mode ?? write.mode;
      // Agent CLIs take no lock, so the last look comes as late as it can.
      attempt(write.path, () => swap(write.path, write.after !== undefined, () => refuseIfChanged(write)));
      done.push({ ...write, mode });
    }
    for (const folder of new Set(changes.map(({ path }) => dirname(path)))) flush(folder);
  } catch (error) {
    for (const { path } of changes) unstage(path);
    throw error;
  }
}

/**
 * Private, unless the checkout is shared: the CLI of another user, as in a container, would pass over rules that it
 * cannot read. Without setgid, a group's right to write is only the common umask 002.
 */
function newMode(file: string, { scope, root }: Snapshot): number {
  if (file === EXCLUDE.file) return 0o644;
  const checkout = scope === 'global' || file.startsWith(OWN_FOLDER) ? 0 : (stat(root)?.mode ?? 0);
  return checkout & 0o002 ? 0o644 : (checkout & 0o2020) === 0o2020 ? 0o640 : 0o600;
}

const recordOnDisk = (snapshot: Snapshot): Pick<Write, 'path' | 'before'> => {
  const path = locate(snapshot, RECORD_FILE);
  return { path, before: snapshot.disk.read(path, MAX_RECORD_BYTES) };
};

export const isStale = (plan: Plan, snapshot: Snapshot): boolean =>
  ![recordOnDisk(snapshot), ...plan.files].every(isAsPlanned);

/** Those that are empty. The folders round the user's record can go only once the lock in it has. */
export function removeFolders({ folders }: Plan): void {
  for (const folder of folders.remove.toReversed()) quietly(() => rmdirSync(folder));
}

/** The one function that writes. The caller holds the lock. If it fails, what it has written is taken back. */
export function commit(plan: Plan, snapshot: Snapshot): void {
  const record = { ...recordOnDisk(snapshot), mode: 0o600 };
  for (const file of [record, ...plan.files]) refuseIfChanged(file);
  const files = changedFiles(plan).map((file) => ({ ...file, mode: newMode(file.file, snapshot) }));
  // A folder may have become a link while the prompt was open.
  for (const { file } of files) checkPlace(file, undefined, snapshot);
  const final = recordBytes(plan.record.after);
  const interim = plan.record.during;
  const during =
    interim === plan.record.before ? record.before : interim === plan.record.after ? final : recordBytes(interim);
  const made: string[] = [];
  const done: Write[] = [];
  try {
    writeAll([{ ...record, after: during }], done);
    for (const folder of plan.folders.make) {
      attempt(folder, () => made.unshift(...makeFolder(folder)));
    }
    writeAll(files, done);
    removeFolders(plan);
    writeAll([{ ...record, before: during, after: final }], done);
  } catch (error) {
    // This stops at the first file that will not go back, so the record, which is last, still covers that file.
    quietly(() => {
      for (const { path, before, after, mode } of done.toReversed()) {
        if (path === record.path) for (const folder of made) quietly(() => rmdirSync(folder));
        if (before) makeFolder(dirname(path));
        writeAll([{ path, before: after, after: before, mode }], []);
      }
    });
    throw error;
  }
}
