import { groupBy } from '../basics/collections.ts';
import type { Proof } from '../harness/proof.ts';
import type { Call, Decision } from '../model/call.ts';
import type { Address, Config, NativeRule, ReadOptions } from '../model/config.ts';
import type { Entry } from '../model/entry.ts';
import type { Finding } from '../model/finding.ts';
import type { Target, Wanted, Writing } from '../model/outcome.ts';
import type { Place, Snapshot } from '../model/place.ts';
import type { NotEnforced, Policy, RunMode } from '../model/policy.ts';
import type { HistoryReader } from './common/history.ts';
import type { RunHook } from './common/hook-run.ts';
import type { SideFiles } from './common/side-files.ts';

/** Something of the user's that `--prune` takes out. `file` is a `Target.file`. */
export interface Removal extends Address {
  file: string;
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

interface AnyCli {
  name: string;
  title: string;
  /** Why a granted script cannot be protected here. Absent where it can be. */
  noScriptGrants?: string;
  /** How to start it with a policy for one run. Throws NotAttempted for a mode that it lacks. */
  launch?(request: RunRequest, snapshot: Snapshot): Launch;
}

/** Why our hook would not run when a CLI starts in some folder. */
export interface HookObstacle {
  /**
   * - switched-off: a setting turns hooks off
   * - untrusted: the folder waits for the user's trust
   * - unapproved: the hook itself does
   * - unread: no file that is read from this folder declares it
   * - broken: it is declared, but its program or Node.js is missing or altered
   */
  cause: 'switched-off' | 'untrusted' | 'unapproved' | 'unread' | 'broken';
  detail: string;
  remedy: string;
  file?: string;
  line?: number;
}

/** How a CLI is told to run our hook. */
export interface HookSetup {
  targets: Target[];
  userTargets(place: Place): Target[];
  /** The entries that declare it, for `snapshot.scope`. */
  entries(snapshot: Snapshot): Wanted[];
  /** A way of starting the CLI in which no hook runs, as a sentence for the plan. */
  caveat?: string;
  /**
   * For a start in `snapshot.cwd`. Empty if the repository's hook, or the user-level one, runs there. With `planned`, as
   * if `entries` had been written.
   */
  obstacles(snapshot: Snapshot, options?: { planned?: boolean }): HookObstacle[];
}

/** Which files a CLI reads, and from where. */
interface CliFiles {
  /** The files that hold our rules in a repository. */
  targets: Target[];
  /** The same for `--global`. */
  userTargets(place: Place): Target[];
  /** Whether the project's rules are read in a subfolder and in a linked worktree. */
  reaches: { subfolders: boolean; worktrees: boolean };
  /** A subfolder with one of these names in it has settings of its own. */
  projectNames: string[];
  sideFiles: SideFiles[];
  /** Other files, relative to a start folder, that `read` treats otherwise when git tracks them. */
  alsoReads?: string[];
}

/** What only some CLIs have. */
interface CliQuirks<C extends Config> {
  /** `Policy.sandbox` can be written. */
  hasSandbox?: boolean;
  /** Its shell allows let other code run with them, unless our hook is there. */
  allowsNeedHook?: boolean;
  /** Its shell rules match the first words of a command, with no wildcard. */
  prefixesOnly?: boolean;
  /** Where the strictest rule does not always win: how to make one beat "that rule", as the start of a sentence. */
  outranking?(rule: NativeRule, winner: NativeRule): string;
  /** The project's folder that its sandbox keeps read-only, with a last slash. */
  readOnlyFolder?: string;
  /** Its hooks get no variable such as `CLAUDE_PROJECT_DIR`. */
  noProjectVariable?: boolean;
  /** Whether auto mode passes over this allow, and leaves its calls to a classifier. */
  autoSetsAside?(allow: NativeRule): boolean;
  /** How to take an allow back, where the call would be allowed without it too. */
  revoking?(config: C, allow: NativeRule): string | undefined;
  /** Doctor's findings that only this CLI's quirks give. */
  traps?(config: C, snapshot: Snapshot): Promise<Finding[]>;
  /** Sentences that help with a verdict, such as why a rule nearly matched. */
  hints?(config: C, call: Call): Promise<string[]>;
  /** One spelling for list elements that mean the same, such as `Bash(make:*)` and `Bash(make *)`. */
  canonical?(value: string): string;
  /** Whether a recorded entry has a shape that this policy produces. Absent means any shape in `Target.keys`. */
  produces?(policy: Policy, where: Pick<Snapshot, 'root' | 'platform'>): (entry: Entry) => boolean;
}

/**
 * A CLI whose settings we read and write. All functions are pure: they see the disk only through the place. Those that
 * give a promise load their code on demand.
 */
export interface WrittenCli<C extends Config = Config> extends AnyCli, CliFiles, CliQuirks<C> {
  /** A file that the CLI would drop gives a `skipped`, not an error. Throws only for one that we cannot read. */
  read(place: Place, options?: ReadOptions): C;
  /** Imitates an interactive run with no flags, quirks and all. A path is absolute, under `~/`, or from the start folder. */
  decide(config: C, call: Call): Decision;
  /** One item, for `snapshot.scope`. Throws NotAttempted for what cannot be written, such as a mode that the file ignores. */
  write(policy: Policy, snapshot: Snapshot): Writing;
  /** Why the CLI would ignore or void what we write, for `snapshot.scope`. An apply refuses on any `fail`. */
  faults(snapshot: Snapshot): Finding[];
  hook: HookSetup;
  /** How `run` adds the hook to a launch. Absent if it cannot, or if `launch` does so itself. */
  runHook?(): Promise<RunHook>;
  history(): Promise<HistoryReader>;
  proof(): Promise<Proof>;
  /** The versions that `proof` has passed against. */
  provedAgainst: string[];
}

/** A CLI with user-level settings only. */
export interface PlanOnlyCli extends AnyCli {
  snippet(policy: Policy, snapshot: Snapshot): Snippet;
}

export type Cli = WrittenCli | PlanOnlyCli;

export const isWritten = (cli: Cli): cli is WrittenCli => 'targets' in cli;

/** Every file that we may write for a CLI, the hook's own first. A file that holds both rules and the hook stands once. */
export function targetsOf(cli: WrittenCli, place?: Place & Pick<Snapshot, 'scope'>): Target[] {
  const [rules, hook] =
    place?.scope === 'global' ? [cli.userTargets(place), cli.hook.userTargets(place)] : [cli.targets, cli.hook.targets];
  const own = hook.filter(({ file }) => !rules.some((target) => target.file === file));
  const shared = groupBy(hook, ({ file }) => file);
  const keysOf = ({ file, keys }: Target): string[] | undefined => keys?.concat(shared.get(file)?.[0]?.keys ?? []);
  return [...own, ...rules.map((target) => ({ ...target, keys: keysOf(target) }))];
}
