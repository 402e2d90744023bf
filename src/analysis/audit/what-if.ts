import { groupBy } from '../../basics/collections.ts';
import type { Placed } from '../../documents/draft.ts';
import { FORMATS } from '../../documents/formats.ts';
import { containerOf } from '../../documents/json.ts';
import { JSONC, readJson } from '../../documents/json-read.ts';
import { isObject, valueAt } from '../../documents/json-value.ts';
import { rawOf } from '../../documents/raw.ts';
import { overlayDisk } from '../../engine/overlay-disk.ts';
import { locate } from '../../engine/places.ts';
import type { Address, NativeRule } from '../../model/config.ts';
import type { Entry } from '../../model/entry.ts';
import type { Snapshot } from '../../model/place.ts';

// The disk as it would be after a change, so that a CLI can read it and judge the change before it is offered.

function edited<T extends Entry>(
  snapshot: Snapshot,
  entries: T[],
  edit: (raw: string, entries: T[]) => string,
): Snapshot {
  const files = Array.from(
    groupBy(entries, ({ file }) => file),
    ([path, group]) => ({
      path,
      after: Buffer.from(edit(snapshot.disk.read(path)?.toString('latin1') ?? '', group), 'latin1'),
    }),
  );
  return { ...snapshot, disk: overlayDisk(snapshot.disk, files) };
}

export const withEntries = (snapshot: Snapshot, entries: Placed[]): Snapshot =>
  edited(
    snapshot,
    entries.map((entry) => ({ ...entry, file: locate(snapshot, entry.file) })),
    (raw, group) => {
      const kind = group[0]?.kind;
      return FORMATS[kind === 'lines' || kind === 'whole' ? kind : 'json'].add({ raw, memory: {} }, group, []).raw;
    },
  );

function without(raw: string, entries: (Entry & Address)[]): string {
  if (entries[0]?.kind === 'lines') return FORMATS.lines.remove({ raw, memory: {} }, entries).raw;
  // Not `jsonOf`, whose value is shared.
  const root = readJson(Buffer.from(raw, 'latin1'), '', JSONC).value;
  for (const entry of entries.toSorted((a, b) => (b.index ?? 0) - (a.index ?? 0))) {
    const container = valueAt(root, containerOf(entry));
    if (Array.isArray(container)) container.splice(entry.index ?? container.length, 1);
    else if (isObject(container)) delete container[entry.path.at(-1) ?? ''];
  }
  return root === undefined ? raw : rawOf(JSON.stringify(root));
}

export const withoutRules = (snapshot: Snapshot, rules: NativeRule[]): Snapshot =>
  edited(
    snapshot,
    rules.flatMap(({ file, address }) => (address ? { file, ...address } : [])),
    without,
  );
