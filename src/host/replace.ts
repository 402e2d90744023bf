import { closeSync, fchmodSync, fchownSync, fsyncSync, openSync, renameSync, unlinkSync, writeFileSync } from 'node:fs';
import { errorCode } from '../basics/errors.ts';
import { quietly } from '../basics/failure.ts';
import { pause } from '../basics/pause.ts';
import { stat } from './disk.ts';
import { ownerOfNew } from './owner.ts';

/** A name that is ours beyond doubt, so that a leftover can be told from a user's `settings.json.1`. */
const stagedPath = (path: string): string => `${path}.setup-cli-new`;

/** Only root may give a file away, and some disks have no modes. But a file left as root's would shut its user out. */
const ifAllowed = (step: () => void): void => (process.getuid?.() === 0 ? step() : quietly(step));

/** Puts the whole new file on disk beside the old one, with the old one's mode and owner. */
export function stage(path: string, bytes: Buffer, newMode: number): void {
  // A link under that name, which a cloned repository may bring, would be written through.
  unstage(path);
  const old = stat(path);
  const owner = old && process.getuid ? old : ownerOfNew(path);
  const descriptor = openSync(stagedPath(path), 'wx', 0o600);
  try {
    writeFileSync(descriptor, bytes);
    ifAllowed(() => owner && fchownSync(descriptor, owner.uid, owner.gid));
    ifAllowed(() => fchmodSync(descriptor, old?.mode ?? newMode));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export const unstage = (path: string): void => quietly(() => unlinkSync(stagedPath(path)));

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
