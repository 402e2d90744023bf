import type { Memory } from '../documents/draft.ts';
import { type Entry, OWN_FOLDER } from '../documents/entry.ts';
import type { Item } from '../policy/item.ts';

export const RECORD_FILE = `${OWN_FOLDER}/record.json`;
export const RECORD_VERSION = 1;

export interface RecordedItem extends Item {
  cli: string;
  /** The main checkout at the time, if an entry spells out an absolute path in it. */
  root?: string;
}

export interface RecordedEntry extends Entry {
  cli: string;
  /** Ids of the items that want it. With none, it leaves as soon as nothing else holds it back. */
  items: string[];
  /** By item, the scripts that it keeps safe. This outlives the item while a grant still names one. */
  protects?: Record<string, string[]>;
  rank?: number;
  underpins?: boolean;
  /** For a member: the JSON text of the value that it replaced. */
  previous?: string;
  /** For an exclude line: the file that it hides. */
  hides?: string;
}

/** One `--prune`. */
export interface RecordedPrune {
  cli: string;
  file: string;
  /** `before` is an index in the list as the prune left it. */
  entries: (Entry & { before?: number })[];
  /** The digest of the file that it left, and the text to insert there, by byte offset, for the old bytes. */
  digest: string;
  patch: [offset: number, text: string][];
}

/** The record. `Record` is taken. */
export interface Ledger {
  version: number;
  items: RecordedItem[];
  entries: RecordedEntry[];
  files: Record<string, Memory>;
  /** Folders that we made. */
  folders: string[];
  /** For each granted script, relative to a checkout, the digests that the user consented to. */
  scripts: Record<string, string[]>;
  pruned: RecordedPrune[];
}

export const emptyRecord = (): Ledger => ({
  version: RECORD_VERSION,
  items: [],
  entries: [],
  files: {},
  folders: [],
  scripts: {},
  pruned: [],
});

export const isEmpty = ({ entries, pruned }: Ledger): boolean => entries.length + pruned.length === 0;
