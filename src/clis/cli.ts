import type { Finding } from '../doctor/finding.ts';
import type { Entry } from '../documents/entry.ts';
import type { Mode, NotEnforced, Policy, RunMode } from '../policy/policy.ts';
import type { Effect, Rule } from '../policy/rule.ts';
import type { Place, Snapshot } from '../repo/snapshot.ts';
import type { Proof } from '../verify/proof.ts';

/** A file that a CLI's entries may go into. */
export interface Target {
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
  underpins?: boolean;
  /** The text of a `whole` file. */
  content?: string;
}

export interface Translation {
  entries: Wanted[];
  notEnforced: NotEnforced[];
  /** Sentences for the plan: where the rules reach, what trust they need. */
  notes: string[];
  /** What must stand out. */
  cautions?: string[];
}

/** Something of the user's that `--prune` takes out: a list element if `index` is set, else the key at `path`. */
export interface Removal {
  file: string;
  path: string[];
  index?: number;
  reason: string;
}

export interface RunRequest {
  policy: Policy;
  mode?: RunMode;
  /** A private folder that holds `Launch.files` for the length of the run. */
  folder: string;
  /** The user's own arguments for the CLI. */
  args: string[];
}

export interface Launch {
  command: string;
  args: string[];
  /** Added to the user's environment. */
  env: Record<string, string>;
  /** Absolute path to text. */
  files: Record<string, string>;
  notEnforced: NotEnforced[];
  notes: string[];
  cautions?: string[];
}

export interface Snippet {
  /** The user-level file to paste it in. */
  file: string;
  text: string;
  notEnforced: NotEnforced[];
  notes: string[];
}

/** One use of a tool. `input` is a command line, a path or a URL. */
export interface Call {
  tool: 'shell' | 'edit' | 'write' | 'read' | 'fetch';
  input: string;
}

export type Verdict = Effect | 'classifier';

export interface Explanation {
  verdict: Verdict;
  mode: Mode;
  /** Where the mode came from, as a phrase. */
  modeSource: string;
  /** One for each command of a line. `rule`, `file` (absolute) and `line` are null where no rule decided. */
  parts: {
    text: string;
    verdict: Verdict;
    rule: string | null;
    file: string | null;
    line: number | null;
    reason: string;
  }[];
  /** Sentences on near misses, skipped files and hooks. */
  notes: string[];
  /** The narrowest allow rules that would together end a prompt. */
  suggestions: string[];
}

interface AnyCli {
  name: string;
  title: string;
  /** Why a granted script cannot be protected here. Absent where it can be. */
  noScriptGrants?: string;
  /** How to start it with a policy for one run. Throws NotAttempted for a mode that it lacks. */
  launch?(request: RunRequest, snapshot: Snapshot): Launch;
}

/** A CLI whose settings we write. All functions are pure: they see the disk only through the snapshot. */
export interface WrittenCli extends AnyCli {
  provedAgainst: string[];
  targets: Target[];
  /** Other files, relative to a start folder, whose tracked state matters. */
  alsoReads?: string[];
  /** Whether `Policy.guarded` is enforced. */
  guards?: boolean;
  /** One item's entries. Throws NotAttempted for what cannot be written, such as a mode that the file ignores. */
  translate(policy: Policy, snapshot: Snapshot): Translation;
  /** One spelling for list elements that mean the same. */
  canonical?(value: string): string;
  /** Whether a recorded entry has a shape that this policy produces. Absent means any shape in `Target.keys`. */
  produces?(policy: Policy, where: Pick<Snapshot, 'root' | 'platform'>): (entry: Entry) => boolean;
  /** Every allow entry in force from the main checkout, in any layer. `file` is absolute, `command` a pattern. */
  grants?(snapshot: Snapshot): { file: string; value: string; command?: string }[];
  /** Why the CLI would ignore or void what we write. An apply refuses on any `fail`; doctor shows them all. */
  faults(snapshot: Snapshot): Finding[];
  /** Doctor's further checks. */
  audit?(snapshot: Snapshot): Promise<Finding[]>;
  prune?(snapshot: Snapshot): Promise<Removal[]>;
  repair?(snapshot: Snapshot): Promise<Rule[]>;
  explain?(call: Call, place: Place, options: { mode?: Mode; trusted?: boolean }): Promise<Explanation>;
  proof(): Promise<Proof>;
}

/** A CLI with user-level settings only. */
export interface PlanOnlyCli extends AnyCli {
  snippet(policy: Policy, snapshot: Snapshot): Snippet;
}

export type Cli = WrittenCli | PlanOnlyCli;

export const isWritten = (cli: Cli): cli is WrittenCli => 'targets' in cli;
