import {
  closeSync,
  constants,
  type Dirent,
  lstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { errorCode, Refusal } from '../basics/errors.ts';
import { failure } from '../basics/failure.ts';
import { MAX_FILE_BYTES } from '../basics/limits.ts';
import type { Disk, Stat } from '../model/place.ts';

const kindOf = (entry: Stats | Dirent): Stat['kind'] =>
  entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : entry.isSymbolicLink() ? 'link' : 'other';

function unlessMissing<T>(path: string, action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw failure(`cannot read ${path}`, error);
  }
}

const CHUNK_BYTES = 4096;
const STEP_BYTES = 32 * 1024;

/** Null if there is more. It does not wait for a file that has nothing to give yet. */
function readAtMost(path: string, expected: number, most: number, until?: string): Buffer | null {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    let buffer = Buffer.allocUnsafe(expected + CHUNK_BYTES);
    for (let length = 0; length <= most; ) {
      if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(2 * length, most + CHUNK_BYTES));
      const wanted = Math.min(buffer.length - length, until ? STEP_BYTES : Infinity);
      const count = readSync(descriptor, buffer, length, wanted, null);
      length += count;
      if (count === 0 || (until && buffer.subarray(length - count, length).includes(until)))
        return buffer.subarray(0, length);
    }
    return null;
  } finally {
    closeSync(descriptor);
  }
}

/** It may stop anywhere after the text `until`. */
export function readBytes(path: string, limit = MAX_FILE_BYTES, until?: string): Buffer | undefined {
  const stats = unlessMissing(path, () => statSync(path, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  // Reading a pipe would hang.
  if (!stats.isFile()) throw new Refusal(`${path} is not a regular file.`, 'Move it away, then try again.');
  // Some files under /proc claim a size of 0 and never end, so even a high limit does not let one run on.
  const most = Math.min(limit, stats.size + MAX_FILE_BYTES);
  const bytes = stats.size > limit ? null : unlessMissing(path, () => readAtMost(path, stats.size, most, until));
  if (bytes !== null) return bytes;
  throw new Refusal(`${path} is over the limit of ${Math.floor(most / 2 ** 20)} MiB a file.`, 'Make it smaller.');
}

export function stat(path: string): Stat | undefined {
  const stats = unlessMissing(path, () => lstatSync(path, { throwIfNoEntry: false }));
  return stats && { kind: kindOf(stats), mode: stats.mode & 0o7777, uid: stats.uid, gid: stats.gid };
}

export function list(path: string): ReturnType<Disk['list']> {
  try {
    return readdirSync(path, { withFileTypes: true }).map((entry) => ({ name: entry.name, kind: kindOf(entry) }));
  } catch {
    return [];
  }
}

/** For a missing path `stat` is much the quicker, as it throws nothing. */
export const realpath = (path: string): string | undefined =>
  stat(path) && unlessMissing(path, () => realpathSync.native(path));

/** Each file is read once, so that all of a run sees one version of it. */
export function openDisk(): Disk {
  const seen = new Map<string, Buffer | undefined>();
  const read = (path: string, limit?: number): Buffer | undefined => {
    if (!seen.has(path)) seen.set(path, readBytes(path, limit));
    return seen.get(path);
  };
  return { read, stat, list, realpath };
}
