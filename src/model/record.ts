import type { Entry } from './entry.ts';
import type { Item } from './item.ts';

/** What it takes to give a file its old bytes back once our entries are out. */
export interface Memory {
  created?: boolean;
  /** Key paths of the lists and objects that we made. */
  containers?: string[][];
  /** The white space of each list or object that was empty until we added to it. */
  blanks?: { path: string[]; text: string }[];
  /** The file's size once we had given its last line a newline. */
  terminatedAt?: number;
}

export interface RecordedItem extends Item {
  cli: string;
  /** The main checkout at the time, if an entry spells out an absolute path in it. */
  root?: string;
  /** The `ruleKey` of each ask and deny that the plan listed as not enforced. */
  unenforced?: string[];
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
