import { oncePer } from '../../basics/collections.ts';
import { unlessRefused } from '../../basics/errors.ts';
import { targetsOf, type WrittenCli } from '../../clis/cli.ts';
import { FORMATS } from '../../documents/formats.ts';
import { JSONC, readJson } from '../../documents/json-read.ts';
import { commandAtRoot, locate } from '../../engine/places.ts';
import type { Entry } from '../../model/entry.ts';
import type { Finding } from '../../model/finding.ts';
import type { Item } from '../../model/item.ts';
import type { Target, Wanted } from '../../model/outcome.ts';
import type { Snapshot } from '../../model/place.ts';
import type { RecordedEntry, RecordedItem } from '../../model/record.ts';
import { flagOf, TABLES, tableItem } from '../../policy/item.ts';
import { EXCLUDE } from '../exclude.ts';
import { recordedFor } from '../record.ts';
import { type Translation, translateItem } from '../wanted.ts';

/** What the checks of one CLI share. */
export interface Context {
  cli: WrittenCli;
  snapshot: Snapshot;
  items: RecordedItem[];
  entries: RecordedEntry[];
  /** Whether the entry is in its file, in any equal spelling. Undefined if the file cannot be read. */
  holds(entry: Entry): boolean | undefined;
  /** The recorded entries that their files no longer hold. */
  gone: RecordedEntry[];
  /** What this version makes of an item. Undefined if it would refuse. */
  translation(item: Item): Translation | undefined;
  /** What applying a recorded item again would write: a fixed table may have changed since. */
  wanted(item: RecordedItem): Wanted[] | undefined;
  /** The file of an entry, and the line where it stands or would go. */
  placeOf(entry: Entry): Pick<Finding, 'file' | 'line'>;
  /** The command that applies an item. */
  command(item: Pick<Item, 'id'> & Partial<Item>): string;
  /** The command that mends drift, in backquotes. */
  sync: string;
}

function withCurrentTable(item: RecordedItem): Item {
  const table = TABLES.get(item.id);
  return table ? { ...item, ...tableItem(item.id, table, item.except) } : item;
}

export function contextOf(cli: WrittenCli, snapshot: Snapshot): Context {
  const open = ({ file, format }: Target) =>
    unlessRefused(() => {
      const bytes = snapshot.disk.read(locate(snapshot, file)) ?? Buffer.alloc(0);
      const document = format.startsWith('json') ? readJson(bytes, file, JSONC) : undefined;
      return document?.problem
        ? undefined
        : { document, holds: FORMATS[format].holds(bytes.toString('latin1'), cli.canonical) };
    });
  const files = new Map([...targetsOf(cli, snapshot), EXCLUDE].map((target) => [target.file, open(target)]));
  const holds = (entry: Entry): boolean | undefined => files.get(entry.file)?.holds(entry);
  const entries = snapshot.record.entries.filter((entry) => entry.cli === cli.name);
  const translation = (item: Item): Translation | undefined => unlessRefused(() => translateItem(cli, item, snapshot));
  return {
    cli,
    snapshot,
    items: recordedFor(cli, snapshot),
    entries,
    holds,
    gone: entries.filter((entry) => holds(entry) === false),
    translation,
    wanted: oncePer((item) => translation(withCurrentTable(item))?.entries),
    sync: `\`${commandAtRoot(snapshot)} sync\``,
    placeOf: ({ file, path }) => ({ file: locate(snapshot, file), line: files.get(file)?.document?.lineOf(path) ?? 1 }),
    command: (item) => `${commandAtRoot(snapshot)} ${cli.name} ${flagOf(item)}`,
  };
}
