import { oncePer } from '../basics/collections.ts';
import { Refusal } from '../basics/errors.ts';
import type { Removal, WrittenCli } from '../clis/cli.ts';
import { type Entry, GIT_FOLDER } from '../model/entry.ts';
import type { NamedItem } from '../model/item.ts';
import type { NotEnforced } from '../model/policy.ts';
import type { SetupRecord } from '../model/record.ts';
import type { Rule } from '../model/rule.ts';
import { plural } from '../text/quote.ts';
import { emptyRecord } from './record.ts';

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
  /** Which of the user's lost rules to put back. */
  restore?(entry: Entry): boolean;
  /** Let the lost rules go, as if they had been pruned. */
  forgetLost?: boolean;
  notes?: string[];
  cautions?: string[];
}

/** An entry as the plan shows it. */
export interface Row extends Entry {
  reason?: string;
  rule?: Rule;
  /** For a member: the JSON text of the value that it replaces, or that comes back. */
  previous?: string;
  /** The plan's list of rules already tells of it. */
  summarised?: boolean;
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

/** Where one CLI's rules hold once the plan is carried out. */
export interface Coverage {
  cli: string;
  holds: string;
  /** What is lost, each with what mends it. */
  gaps: string[];
  /** The user-level hook would close some of it. */
  needsUserHook: boolean;
}

/** A rule, a mode or a folder that the plan adds or takes back, once for all the CLIs. */
export interface Change {
  sign: '+' | '-';
  subject: Rule | { setting: string; reason: string };
  clis: string[];
}

export interface Plan {
  coverage: Coverage[];
  changes: Change[];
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
  record: { before: SetupRecord; during: SetupRecord; after: SetupRecord };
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

/** A newer copy of the user's own rules is no reason to write. */
const textOf = oncePer((record: SetupRecord) => JSON.stringify({ ...emptyRecord(), ...record, own: undefined }));

export const changesNothing = (plan: Plan): boolean =>
  changedFiles(plan).length === 0 && textOf(plan.record.before) === textOf(plan.record.after);

/** For `--strict`. `outcome` says what did not happen. */
export function refuseUnenforced(rows: Plan['notEnforced'], outcome: string): void {
  const guards = rows.filter(({ effect }) => effect === 'ask' || effect === 'deny');
  const [first] = guards;
  if (!first) return;
  const others = guards.length > 1 ? `, nor would ${plural(guards.length - 1, 'other')}` : '';
  throw new Refusal(
    `${first.rule} would not be enforced${first.cli ? ` by ${first.cli}` : ''} (${first.reason})${others}, so ${outcome}.`,
    'Mend that, leave the rule out, or run it without --strict.',
  );
}

/** A named table that withholds something, as the allowlist does, is shown entry by entry even in the short plan. */
export const isSpelledOut = ({ withheld, implied }: NamedItem): boolean => withheld !== undefined && !implied;
