import { join } from 'node:path';
import { identity } from '../../../documents/json.ts';
import { readJson } from '../../../documents/json-read.ts';
import { valueAt } from '../../../documents/json-value.ts';
import { parseToml } from '../../../documents/toml.ts';
import { followLinks, userFile } from '../../../engine/places.ts';
import type { Json, JsonObject } from '../../../model/entry.ts';
import type { Wanted } from '../../../model/outcome.ts';
import type { Place, Snapshot } from '../../../model/place.ts';
import { digest } from '../../../text/digest.ts';
import { PRE_TOOL_USE } from '../../common/hook-setup.ts';
import { userPath } from '../files.ts';

/** Codex runs a hook only once the user's config holds its hash, under a key that names its place in its file. */
export interface Trust {
  key: string;
  hash: string;
}

export function trustFor(file: string, index: number, group: Json): Trust {
  const [{ command, timeout, type } = {}] = valueAt(group, ['hooks']) as JsonObject[];
  const hashed = { event_name: 'pre_tool_use', hooks: [{ async: false, command, timeout, type }], matcher: '*' };
  return { key: `${file}:pre_tool_use:${index}:0`, hash: digest(JSON.stringify(hashed)) };
}

/** Codex follows the links in `$CODEX_HOME`, and takes `$HOME` as it stands. */
function asCodexSpells(file: string, place: Place): string {
  if (file !== userPath(place, 'hooks.json')) return file;
  const { env, home, disk, platform } = place;
  if (env.CODEX_HOME) return join(followLinks(userPath(place, '.'), disk), 'hooks.json');
  return join((platform !== 'win32' && env.HOME) || home, '.codex', 'hooks.json');
}

/** For a group that is in the file, or is about to take the place of our `earlier` ones at its end. */
export function trustIn(file: string, group: Json, earlier: Json[], place: Place): Trust {
  const bytes = place.disk.read(file);
  const groups = [(bytes && valueAt(readJson(bytes, file).value, PRE_TOOL_USE)) ?? []].flat().map(identity);
  const leaving = new Set(earlier.map(identity).filter((one) => one !== identity(group)));
  const staying = groups.filter((one) => !leaving.has(one));
  const index = staying.indexOf(identity(group));
  return trustFor(asCodexSpells(file, place), index < 0 ? staying.length : index, group);
}

const textOf = (file: string, { disk }: Place): string => new TextDecoder().decode(disk.read(file));

/** Empty where the user's config has such a table of its own, as a second one would keep Codex from starting. */
export function trustEntries({ key, hash }: Trust, snapshot: Snapshot): Wanted[] {
  const path = userPath(snapshot, 'config.toml');
  const file = userFile(path, snapshot);
  const value = `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${hash}"`;
  const theirs = snapshot.userRecord.entries
    .filter((entry) => entry.file === file && entry.kind === 'lines')
    .reduce((text, entry) => text.replace(String(entry.value), ''), textOf(path, snapshot).replaceAll('\r\n', '\n'));
  if (parseToml(`${theirs}\n${value}\n`, { integersAsBigInt: true }).problem) return [];
  const reason = 'trusts our hook, which Codex would otherwise skip until you approve it with /hooks';
  return [{ file, kind: 'lines', path: [], value, reason }];
}
