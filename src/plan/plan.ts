import type { Removal, WrittenCli } from '../clis/cli.ts';
import { type Entry, GIT_FOLDER } from '../model/entry.ts';
import type { NamedItem } from '../model/item.ts';
import type { NotEnforced } from '../model/policy.ts';
import type { Ledger } from '../model/record.ts';
import type { Rule } from '../model/rule.ts';

/** What the user asked of one CLI. */
export interface Request {
  cli: WrittenCli;
  undoing: boolean;
  apply: NamedItem[];
  /** Item ids. */
  undo: string[];
  prune: Removal[];
  /** Put back what was pruned. */
  unprune: boolean;
}

/** An entry as the plan shows it. */
export interface Row extends Entry {
  reason?: string;
  rule?: Rule;
  /** For a member: the JSON text of the value that it replaces, or that comes back. */
  previous?: string;
}

export interface FilePlan {
  file: string;
  /** Absolute. */
  path: string;
  /** Undefined means that there is no file. */
  before: Buffer | undefined;
  after: Buffer | undefined;
  add: Row[];
  remove: Row[];
  /** Wanted, and the user's own already. */
  held: Row[];
  /** Ours, and staying although its item goes. */
  kept: Row[];
  /** Recorded, but changed or gone: left alone and forgotten. */
  dropped: Row[];
}

export interface ScriptPlan {
  script: string;
  /** The versions in any worktree that have no consent yet. */
  fresh: { digest: string; path: string }[];
  exists: boolean;
}

export interface Plan {
  /** In the order of writing. */
  files: FilePlan[];
  scripts: ScriptPlan[];
  /** With no `cli`, by any of them. */
  notEnforced: (NotEnforced & { cli?: string })[];
  withheld: NotEnforced[];
  notes: string[];
  cautions: string[];
  /** Absolute, outermost first. Those to remove go only if empty. */
  folders: { make: string[]; remove: string[] };
  /** `during` covers both the old and the new state, so that a run that is killed can be finished or undone. */
  record: { before: Ledger; during: Ledger; after: Ledger };
}

export type Action = 'create' | 'modify' | 'delete' | 'none';

export const sameBytes = (a: Buffer | undefined, b: Buffer | undefined): boolean => (a && b ? a.equals(b) : a === b);

export const actionOf = ({ before, after }: FilePlan): Action =>
  sameBytes(before, after) ? 'none' : !before ? 'create' : after ? 'modify' : 'delete';

export const changedFiles = ({ files }: Plan): FilePlan[] => files.filter((file) => actionOf(file) !== 'none');

/** The files that there is something to say about, settings first. */
export const shownFiles = ({ files }: Plan): FilePlan[] =>
  files
    .filter((file) => actionOf(file) !== 'none' || file.held.length + file.kept.length + file.dropped.length > 0)
    .sort((a, b) => Number(a.file.startsWith(GIT_FOLDER)) - Number(b.file.startsWith(GIT_FOLDER)));

export const changesNothing = (plan: Plan): boolean =>
  changedFiles(plan).length === 0 && JSON.stringify(plan.record.before) === JSON.stringify(plan.record.after);
