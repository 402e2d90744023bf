import { join, resolve, sep } from 'node:path';
import { JSONC, type JsonDocument, readJson } from '../../documents/json-read.ts';
import { valueAt } from '../../documents/json-value.ts';
import { hasBom } from '../../documents/raw.ts';
import type { Json } from '../../model/entry.ts';
import type { Snapshot } from '../../model/place.ts';
import { SETTINGS_FILES, userFolder } from './files.ts';

export const userFile = (snapshot: Snapshot, name: string): string => resolve(snapshot.cwd, userFolder(snapshot), name);

export function userDocument(snapshot: Snapshot, name: string): JsonDocument | undefined {
  const file = userFile(snapshot, name);
  const bytes = snapshot.disk.read(file);
  return bytes && readJson(bytes, file, JSONC);
}

export const userSetting = (snapshot: Snapshot, name: string, key: string): Json | undefined =>
  valueAt(userDocument(snapshot, name)?.value, [key]);

/** Trust in a parent folder counts. */
export function isTrusted(snapshot: Snapshot): boolean {
  const { disk, root, platform } = snapshot;
  const prefix = (path: string): string => join(platform === 'win32' ? path.toLowerCase() : path, sep);
  return ['trustedFolders', 'trusted_folders']
    .flatMap((key) => userSetting(snapshot, 'config.json', key) ?? [])
    .some((folder) => typeof folder === 'string' && prefix(root).startsWith(prefix(disk.realpath(folder) ?? folder)));
}

/** Where `disableAllHooks` is turned on for a checkout. It stops a plugin's hooks too. */
export function hooksSwitch({ disk }: Snapshot, checkout: string): { file: string; line: number } | undefined {
  const settings = SETTINGS_FILES.flatMap((name) => {
    const file = join(checkout, name);
    const bytes = disk.read(file);
    // Copilot drops a repository file that starts with one.
    const document = bytes && !hasBom(bytes) ? readJson(bytes, file) : undefined;
    const off = valueAt(document?.value, ['disableAllHooks']);
    return document && typeof off === 'boolean' ? { off, file, line: document.lineOf(['disableAllHooks']) } : [];
  });
  const last = settings.at(-1);
  return last?.off ? { file: last.file, line: last.line } : undefined;
}
