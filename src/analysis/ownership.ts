import { groupBy, oncePer } from '../basics/collections.ts';
import { identity } from '../documents/json.ts';
import { locate, stateFolder } from '../engine/places.ts';
import type { Address, NativeRule, Setting } from '../model/config.ts';
import type { Entry, Json } from '../model/entry.ts';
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

export const addressKey = ({ path, value }: Address | Entry): string => `${path.join('\0')}\0${identity(value)}`;

const textsIn = (value: Json): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(textsIn);

/** A file's entries by their address, or by '' for one that is the whole file. */
type OwnedByAddress = Map<string, Owned>;

/** Looks rules and settings up in the repository's record and in the user's. */
export function ownershipOf(snapshot: Snapshot): Ownership {
  const { record, userRecord, scope } = snapshot;
  const byFile = new Map<string, { entries: RecordedEntry[]; global: boolean }>();
  for (const global of scope === 'global' ? [true] : [false, true]) {
    const place = global ? { ...snapshot, ownFolder: stateFolder(snapshot) } : snapshot;
    for (const [file, entries] of groupBy((global ? userRecord : record).entries, ({ file }) => file))
      byFile.set(locate(place, file), { entries, global });
  }
  const indexOf = oncePer(
    ({ entries, global }: { entries: RecordedEntry[]; global: boolean }): OwnedByAddress =>
      new Map(
        entries.map((entry) => [entry.kind === 'whole' ? '' : addressKey(entry), { items: entry.items, global }]),
      ),
  );
  return {
    ofRule: oncePer(({ file, address }: NativeRule) => {
      const recorded = byFile.get(file);
      const own = recorded && indexOf(recorded);
      return own?.get('') ?? (address && own?.get(addressKey(address)));
    }),
    hasSetting: ({ file, key, value }) =>
      byFile
        .get(file)
        ?.entries.some(
          (entry) =>
            entry.kind === 'whole' ||
            textsIn(entry.value).some((text) => text === value || (entry.kind === 'lines' && text.includes(value))) ||
            (entry.path.join('.') === key && String(entry.value) === value),
        ) === true,
  };
}
