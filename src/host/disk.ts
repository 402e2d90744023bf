import { type Dirent, lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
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

export function readBytes(path: string, limit = MAX_FILE_BYTES): Buffer | undefined {
  const stats = unlessMissing(path, () => statSync(path, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  // Reading a pipe would hang.
  if (!stats.isFile()) throw new Refusal(`${path} is not a regular file.`, 'Move it away, then try again.');
  if (stats.size > limit) throw new Refusal(`${path} is over the limit of 2 MiB a file.`, 'Make it smaller.');
  return unlessMissing(path, () => readFileSync(path));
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

export const realpath = (path: string): string | undefined => unlessMissing(path, () => realpathSync.native(path));

export function openDisk(onRead?: (bytes: Buffer | undefined) => void): Disk {
  const seen = new Map<string, Buffer | undefined>();
  const read = (path: string, limit?: number): Buffer | undefined => {
    if (!seen.has(path)) {
      seen.set(path, readBytes(path, limit));
      onRead?.(seen.get(path));
    }
    return seen.get(path);
  };
  return { read, stat, list, realpath };
}
