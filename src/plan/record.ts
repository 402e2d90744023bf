import type { Cli } from '../clis/cli.ts';
import { OWN_FOLDER } from '../model/entry.ts';
import type { Snapshot } from '../model/place.ts';
import type { RecordedEntry, RecordedItem, SetupRecord } from '../model/record.ts';

export const RECORD_FILE = `${OWN_FOLDER}/record.json`;
export const RECORD_VERSION = 2;

export const emptyRecord = (): SetupRecord => ({
  version: RECORD_VERSION,
  items: [],
  entries: [],
  files: {},
  folders: [],
  scripts: {},
  pruned: [],
  own: [],
});

export const isEmpty = ({ items, entries, pruned, own }: SetupRecord): boolean =>
  items.length + entries.length + pruned.length + own.length === 0;

/** The asks that version 1 derived for the CLIs' own matchers: on our own command, and on git behind an option. */
const DERIVED = /^(?:git setup-cli|git \* setup-cli|git-setup-cli) \*$/;
const DERIVED_REASON = 'the same git commands, behind an option such as -C';

/**
 * Version 1 kept no copy of the user's rules, did not mark derived asks, listed the scripts on its `hooks` item, and had
 * another name for `keepIfUserAdds`.
 */
export const fromVersion1 = (record: SetupRecord): SetupRecord => ({
  ...record,
  version: RECORD_VERSION,
  items: record.items.map(({ policy: { rules, directories, mode }, ...item }) => ({
    ...item,
    policy: {
      rules: rules.map((rule) =>
        rule.effect === 'ask' && (DERIVED.test(rule.pattern) || rule.reason === DERIVED_REASON)
          ? { ...rule, standsIn: true }
          : rule,
      ),
      directories,
      mode,
    },
  })),
  entries: record.entries.map(({ underpins, ...entry }: RecordedEntry & { underpins?: boolean }) => ({
    ...entry,
    keepIfUserAdds: underpins,
  })),
});

export const recordedFor = ({ name }: Cli, { record }: Pick<Snapshot, 'record'>): RecordedItem[] =>
  record.items.filter(({ cli }) => cli === name);
