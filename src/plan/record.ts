import { type Entry, OWN_FOLDER } from '../documents/entry.ts';
import type { Policy } from '../policy/policy.ts';

export const RECORD_FILE = `${OWN_FOLDER}/record.json`;
export const RECORD_VERSION = 1;

export interface RecordedItem {
  cli: string;
  /** `allowlist`, `preset:NAME`, `policy:FILE`, `add-dir:DIR`, `mode`, `hooks` or `repair`. */
  id: string;
  policy: Policy;
  /** Rows left out with `--except`. */
  except?: string[];
  /** The digest of a policy file. */
  source?: string;
  /** The main checkout at the time, if an entry spells out an absolute path in it. */
  root?: string;
}

export interface RecordedEntry extends Entry {
  cli: string;
  /** Ids of the items that want it. With none, it leaves as soon as nothing else holds it back. */
  items: string[];
  protects?: string[];
  rank?: number;
  /** For a member: the JSON text of the value that it replaced. */
  previous?: string;
  /** For an exclude line: the file that it hides. */
  hides?: string;
}

/** What it takes to give a file its old bytes back once our entries are out. */
export interface RecordedFile {
  created?: boolean;
  /** Key paths of the lists and objects that we made. */
  containers?: string[][];
  /** The white space of each list or object that was empty until we added to it. */
  blanks?: { path: string[]; text: string }[];
  /** The white space that a JSON file held in place of a value. */
  blank?: string;
  /** The last line had no newline. */
  unterminated?: boolean;
}

/** One `--prune`. */
export interface RecordedPrune {
  cli: string;
  file: string;
  entries: Entry[];
  /** The digest of the file that it left, and the text to insert there, by byte offset, for the old bytes. */
  digest: string;
  patch: [offset: number, text: string][];
}

/** The record. `Record` is taken. */
export interface Ledger {
  version: number;
  items: RecordedItem[];
  entries: RecordedEntry[];
  files: Record<string, RecordedFile>;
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
