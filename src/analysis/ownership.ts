import { groupBy } from '../basics/collections.ts';
import { identity } from '../documents/json.ts';
import { locate, stateFolder } from '../engine/places.ts';
import type { Address, NativeRule, Setting } from '../model/config.ts';
import type { Entry, Json } from '../model/entry.ts';
import type { Snapshot } from '../model/place.ts';
import type { RecordedEntry } from '../model/record.ts';

/** The record's proof that we wrote something. */
export interface Owned extends RecordedEntry {
  /** It was applied with `--global`. */
  global: boolean;
}

export interface Ownership {
  ofRule(rule: NativeRule): Owned | undefined;
  ofSetting(setting: Setting): Owned | undefined;
}

export const addressKey = ({ path, value }: Address | Entry): string => `${path.join('\0')}\0${identity(value)}`;

const textsIn = (value: Json): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(textsIn);

/** Looks rules and settings up in the repository's record and in the user's. */
export function ownershipOf(_cli: string, snapshot: Snapshot): Ownership {
  const { record, userRecord, scope } = snapshot;
  const entries = [
    ...(scope === 'global' ? [] : record.entries.map((entry) => ({ ...entry, global: false }))),
    ...userRecord.entries.map((entry) => ({ ...entry, global: true })),
  ];
  const byFile = new Map<string, Map<string, Owned>>();
  for (const same of groupBy(entries, ({ file, global }) => `${global} ${file}`).values()) {
    const { file, global } = same[0] as Owned;
    const path = locate(global ? { ...snapshot, ownFolder: stateFolder(snapshot) } : snapshot, file);
    byFile.set(path, new Map(same.map((entry) => [entry.kind === 'whole' ? '' : addressKey(entry), entry])));
  }
  return {
    ofRule({ file, address }) {
      const own = byFile.get(file);
      return own?.get('') ?? (address && own?.get(addressKey(address)));
    },
    ofSetting: ({ file, key, value }) =>
      [...(byFile.get(file)?.values() ?? [])].find(
        (entry) =>
          entry.kind === 'whole' ||
          textsIn(entry.value).some((text) => text === value || (entry.kind === 'lines' && text.includes(value))) ||
          (entry.path.join('.') === key && String(entry.value) === value),
      ),
  };
}
