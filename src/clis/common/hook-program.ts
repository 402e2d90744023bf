import { join } from 'node:path';
import { Refusal } from '../../basics/errors.ts';
import { OWN_FOLDER } from '../../model/entry.ts';
import type { Snapshot } from '../../model/place.ts';
import type { SetupRecord } from '../../model/record.ts';
import { HOOKS } from '../../policy/item.ts';
import { digest } from '../../text/digest.ts';
import { HOOK_LOADER, HOOK_PARTS } from './hook-files.ts';

type Source = Pick<Snapshot, 'disk' | 'program'>;

/** The hooks of version 1 do not count. They had programs of their own, as entries, which did another job. */
export const hasHook = (cli: string, { items, entries }: SetupRecord): boolean =>
  items.some((item) => item.cli === cli && item.id === HOOKS) &&
  !entries.some((entry) => entry.cli === cli && entry.file.startsWith(OWN_FOLDER));

/** One of the program's files, as this release has it. */
export function shipped(name: string, { disk, program }: Source): Buffer {
  const bytes = disk.read(program(name));
  if (!bytes) throw new Refusal(`${program(name)} is missing.`, 'Install git-setup-cli again.');
  return bytes;
}

/** The first line of the parts: a digest of the loader, and of all that follows that line. */
export const programStamp = (loader: Buffer, body: Buffer): string => digest(Buffer.concat([loader, body]));
export const stampIn = (parts: Buffer): string => parts.toString('latin1', 0, Math.max(parts.indexOf('\n'), 0));

interface ProgramState {
  path: string;
  /** As a sentence. */
  damage?: string;
  /** It is whole, but another release wrote it. */
  isOld?: boolean;
}

/** Of the copy in one of our folders. */
export function programState(folder: string, source: Source): ProgramState {
  const path = join(folder, HOOK_LOADER);
  const [loader, parts] = [source.disk.read(path), source.disk.read(join(folder, HOOK_PARTS))];
  if (!loader || !parts) return { path, damage: "The hook's program is missing." };
  if (loader.equals(shipped(HOOK_LOADER, source)) && parts.equals(shipped(HOOK_PARTS, source))) return { path };
  const stamp = stampIn(parts);
  if (stamp === programStamp(loader, parts.subarray(stamp.length + 1))) return { path, isOld: true };
  return { path, damage: "The hook's program was altered, so its answers cannot be trusted." };
}
