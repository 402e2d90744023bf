import { OWN_FOLDER } from '../model/entry.ts';
import type { Ledger } from '../model/record.ts';

export const RECORD_FILE = `${OWN_FOLDER}/record.json`;
export const RECORD_VERSION = 1;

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
