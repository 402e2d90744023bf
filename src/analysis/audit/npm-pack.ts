import { dirname, join, relative, sep } from 'node:path';
import ignore from 'ignore';
import { unlessRefused } from '../../basics/errors.ts';
import { readJson } from '../../documents/json-read.ts';
import { valueAt } from '../../documents/json-value.ts';
import type { Snapshot } from '../../model/place.ts';
import { within } from '../../text/path.ts';

/** npm reads neither `info/exclude` nor the global ignore file, which is all that hides a local settings file. */
function packs(file: string, top: string, { disk }: Snapshot): boolean {
  const manifest = disk.read(join(top, 'package.json'));
  if (!manifest) return false;
  const from = (folder: string): string => relative(folder, file).replaceAll(sep, '/');
  const listed = valueAt(readJson(manifest, 'package.json').value, ['files']);
  const ignoredFrom = (folder: string): { ignored: boolean; unignored: boolean } => {
    const bytes = disk.read(join(folder, '.npmignore')) ?? disk.read(join(folder, '.gitignore'));
    return ignore().add(new TextDecoder().decode(bytes)).test(from(folder));
  };
  const patterns = Array.isArray(listed)
    ? listed.map((entry) => String(entry).replace(/^(!?)(?:\.?\/)?/, '$1/'))
    : undefined;
  if (patterns?.includes(`/${from(top)}`)) return true;
  // The last entry of `files` that matches decides, even below a listed folder.
  const last = patterns?.findLast((pattern) => ignore().add(pattern.replace(/^!/, '')).ignores(from(top)));
  const shipped = patterns ? last?.startsWith('/') === true : !ignoredFrom(top).ignored;
  return shipped && !ignoredFrom(dirname(file)).ignored;
}

/** What we cannot read, npm could not pack either. */
export function npmWouldPack(file: string, snapshot: Snapshot): boolean {
  const top = [snapshot.cwd, snapshot.checkout, snapshot.root].find((folder) => within(folder, file) !== undefined);
  return top !== undefined && (unlessRefused(() => packs(file, top, snapshot)) ?? false);
}
