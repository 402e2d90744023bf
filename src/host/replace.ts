import { chmodSync, closeSync, fsyncSync, openSync, renameSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errorCode } from '../basics/errors.ts';
import { quietly } from '../basics/failure.ts';
import { pause } from '../basics/pause.ts';
import { list, stat } from './disk.ts';
import { ownerOfNew } from './owner.ts';

/** A name that is ours beyond doubt, so that a leftover can be told from a user's `settings.json.1`. */
const stagedPath = (path: string): string => `${path}.setup-cli-new`;

/** Puts the whole new file on disk beside the old one, with the old one's mode and owner. */
export function stage(path: string, bytes: Buffer, newMode: number): void {
  // A link under that name, which a cloned repository may bring, would be written through.
  unstage(path);
  const old = stat(path);
  const mode = old?.mode ?? newMode;
  writeFileAtomic.sync(stagedPath(path), '', {
    mode,
    chown: old && process.getuid ? { uid: old.uid, gid: old.gid } : ownerOfNew(path),
    // The library ignores a short write, and would keep a truncated file. `writeFileSync` throws.
    tmpfileCreated: (temporary) => {
      // The open descriptor may write to a read-only file, but a new one may not.
      if (!(mode & 0o200)) chmodSync(temporary, 0o600);
      writeFileSync(temporary, bytes, { flag: 'r+' });
    },
  });
}

/** Removes what `stage` leaves behind, even when it is killed half-way. */
export function unstage(path: string): void {
  const prefix = basename(stagedPath(path)).toLowerCase();
  for (const { name } of list(dirname(path))) {
    if (name.toLowerCase().startsWith(prefix)) quietly(() => unlinkSync(join(dirname(path), name)));
  }
}

const BUSY = ['EPERM', 'EACCES', 'EBUSY'];

/** Moves the staged file into place, or deletes the file. `check` runs just before each try. */
export function swap(path: string, keep: boolean, check: () => void): void {
  for (let tries = 1; ; tries++) {
    check();
    try {
      if (keep) renameSync(stagedPath(path), path);
      else unlinkSync(path);
      break;
    } catch (error) {
      // On Windows, a virus scanner or a file watcher holds a file for a moment.
      if (tries === 8 || !BUSY.includes(errorCode(error) ?? '')) throw error;
      pause(20 * tries);
    }
  }
}

/** Makes the renames in a folder survive a power cut. Windows cannot open a folder. */
export const flush = (folder: string): void =>
  quietly(() => {
    const descriptor = openSync(folder, 'r');
    quietly(() => fsyncSync(descriptor));
    closeSync(descriptor);
  });
