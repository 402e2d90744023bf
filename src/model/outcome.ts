import type { Entry } from './entry.ts';
import type { NotEnforced } from './policy.ts';
import type { Rule } from './rule.ts';

/** A file that a CLI's entries may go into. */
export interface Target {
  /** As `Entry.file`. */
  file: string;
  /** `jsonc` takes comments and trailing commas. */
  format: 'json' | 'jsonc' | 'lines' | 'whole';
  /** Dotted key paths that we write at or under. A recorded entry anywhere else is never removed. */
  keys?: string[];
  /** The CLI treats it as one person's file, so git should ignore it even if we did not create it. */
  personal?: boolean;
}

export interface Wanted extends Entry {
  /** The rule that it stands for. Absent for scaffolding, such as a version key. */
  rule?: Rule;
  /** Shown in the plan when there is no rule. */
  reason?: string;
  /** Where order matters: it goes before our entries of higher rank in the same container, else at the end. */
  rank?: number;
  /** In a list that we made, it stays once the user has added elements of their own, which depend on it. */
  keepIfUserAdds?: boolean;
  /** The text of a `whole` file. */
  content?: string;
}

/** What becomes of one rule in one CLI. */
export interface Outcome {
  rule: Rule;
  /**
   * - native: the CLI's own rules hold it
   * - partial: they hold some of it
   * - dropped: they hold none of it
   * - hook: only our hook holds all of it; the planner turns the two above into this
   */
  status: 'native' | 'hook' | 'partial' | 'dropped';
  entries: Wanted[];
  /** What the CLI's own rules miss. Absent for `native`. */
  why?: string;
}

/** A policy in one CLI's terms. */
export interface Writing {
  /** One for each rule, in order. */
  outcomes: Outcome[];
  /** What stands for no rule: a version key, the mode, an extra folder. These are written first. */
  settings: Wanted[];
  /** The mode or folders that cannot be written. */
  skipped: NotEnforced[];
  /** Sentences for the plan. */
  notes: string[];
  /** What must stand out. */
  cautions?: string[];
}
