import { basename, dirname } from 'node:path';
import { remembering } from '../basics/remembering.ts';
import type { Disk, Stat } from '../model/place.ts';
import { followLinks } from './places.ts';

/** For judging thousands of calls, which name the same few folders and many files that are gone. Nothing may write meanwhile. */
export const rememberingDisk = ({ read, stat, list, realpath }: Disk): Disk => ({
  read,
  stat: remembering(stat),
  list: remembering(list),
  realpath: remembering(realpath),
});

/** The disk as it will be once `files` are written. They go by absolute path, and no `after` means deleted. */
export function overlayDisk(disk: Disk, files: readonly { path: string; after: Buffer | undefined }[]): Disk {
  const real = remembering((path: string): string => followLinks(path, disk));
  const planned = new Map(files.map(({ path, after }) => [real(path), after]));
  /** Each planned file, and each folder on the way to one. */
  const kinds = new Map<string, Stat['kind']>();
  for (const [path, bytes] of planned) {
    if (!bytes) continue;
    kinds.set(path, 'file');
    for (let folder = dirname(path); !kinds.has(folder); folder = dirname(folder)) kinds.set(folder, 'folder');
  }
  const isDeleted = (path: string): boolean => planned.has(path) && !planned.get(path);

  function stat(path: string): Stat | undefined {
    const found = disk.stat(path);
    if (found) return found.kind === 'file' && isDeleted(real(path)) ? undefined : found;
    const kind = kinds.get(real(path));
    const parent = kind && path !== dirname(path) ? stat(dirname(path)) : undefined;
    return kind && { uid: 0, gid: 0, ...parent, kind, mode: kind === 'file' ? 0o600 : 0o755 };
  }

  return {
    stat,
    read: (path, limit) => (planned.has(real(path)) ? planned.get(real(path)) : disk.read(path, limit)),
    realpath(path) {
      const target = real(path);
      if (kinds.has(target)) return target;
      return isDeleted(target) ? undefined : disk.realpath(path);
    },
    list(path) {
      const folder = real(path);
      const entries = new Map(disk.list(path).map(({ name, kind }) => [name, kind]));
      for (const file of planned.keys()) if (dirname(file) === folder) entries.delete(basename(file));
      for (const [made, kind] of kinds)
        if (made !== folder && dirname(made) === folder) entries.set(basename(made), kind);
      return [...entries].map(([name, kind]) => ({ name, kind }));
    },
  };
}
