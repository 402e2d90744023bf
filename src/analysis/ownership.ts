import { groupBy } from '../basics/collections.ts';
import { once } from '../basics/remembering.ts';
import { entryFinder } from '../documents/entry-finder.ts';
import { locate, stateFolder } from '../engine/places.ts';
import type { NativeRule, Setting } from '../model/config.ts';
import type { Json } from '../model/entry.ts';
import type { Snapshot } from '../model/place.ts';
import type { RecordedEntry } from '../model/record.ts';

/** The record's proof that we wrote something. */
interface Owned extends Pick<RecordedEntry, 'items'> {
  /** It was applied with `--global`. */
  global: boolean;
}

export interface Ownership {
  ofRule(rule: NativeRule): Owned | undefined;
  hasSetting(setting: Setting): boolean;
}

const textsIn = (value: Json): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(textsIn);

function recordedFile(entries: RecordedEntry[], global: boolean) {
  const whole = entries.find(({ kind }) => kind === 'whole');
  return { entries, global, whole, find: once(() => entryFinder(entries)) };
}

/** By absolute path. */
function recordedFiles(snapshot: Snapshot): Map<string, ReturnType<typeof recordedFile>> {
  const { record, userRecord, scope } = snapshot;
  const files = (scope === 'global' ? [true] : [false, true]).flatMap((global) => {
    const place = global ? { ...snapshot, ownFolder: stateFolder(snapshot) } : snapshot;
    const byFile = groupBy((global ? userRecord : record).entries, ({ file }) => file);
    return Array.from(byFile, ([file, entries]) => [locate(place, file), recordedFile(entries, global)] as const);
  });
  return new Map(files);
}

/** Looks rules and settings up in the repository's record and in the user's. */
export function ownershipOf(snapshot: Snapshot): Ownership {
  const byFile = once(() => recordedFiles(snapshot));
  return {
    ofRule({ file, address }) {
      const recorded = byFile().get(file);
      const entry = recorded && (recorded.whole ?? (address && recorded.find()(address)));
      return entry && { items: entry.items, global: recorded.global };
    },
    hasSetting: ({ file, key, value }) =>
      byFile()
        .get(file)
        ?.entries.some(
          (entry) =>
            entry.kind === 'whole' ||
            textsIn(entry.value).some((text) => text === value || (entry.kind === 'lines' && text.includes(value))) ||
            (entry.path.join('.') === key && String(entry.value) === value),
        ) === true,
  };
}
