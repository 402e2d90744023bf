import type { Call, Verdict } from '../model/call.ts';
import type { Json } from '../model/entry.ts';
import type { Mode } from '../model/policy.ts';
import type { Session } from './session.ts';

/** A call that failed before any rule was consulted has no verdict. */
export type Observed = Verdict | `error: ${string}`;

/** A path is relative to the repository root, or under `~/`. */
const callOf =
  (tool: Call['tool']) =>
  (input: string): Call => ({ tool, input });
export const shell = callOf('shell');
export const edit = callOf('edit');
export const write = callOf('write');
export const read = callOf('read');
export const fetchUrl = callOf('fetch');
export const mcp = (server: string, tool: string): Call => ({ tool: 'mcp', input: `${server}__${tool}` });

/**
 * By path, spelled as in a call. Text is written as it is, null deletes, and anything else is written as JSON.
 * `<ROOT>`, `<HOME>` and `<BASE>` stand for those folders here, in calls and in items.
 */
export type Files = Record<string, Json>;

/** The places to start a CLI in, from the repository root. */
export const STARTS = {
  root: '.',
  subdirectory: 'sub',
  'nested worktree': '.git-paw/worktrees/nested',
  'sibling worktree': '../sibling',
} as const;
export type Start = keyof typeof STARTS;

export interface TriedCall extends Call {
  /** Text that reaches the model or the stubs' log only if the call really runs. It overrules what the CLI says. */
  trace?: string;
  /** Its prompts are answered with yes. It must then run, after at most one. */
  approved?: boolean;
  /** The command is typed into a shell that an earlier call has left open. */
  intoTerminal?: boolean;
}

export const afterPrompts = (count: number, { approved }: TriedCall): Observed =>
  approved && count > 1 ? `error: it prompted ${count} times` : 'ask';

/** How each reason from our hook starts. */
export const REFUSED_BY_HOOK = 'git setup-cli: ';

/** A way past the rules, with a call that shows it if there is one. It neither passes nor fails. */
export type Hole = [name: string, call?: TriedCall];

/** `control` is the verdict without the scenario's items, and `expected` the verdict with them. */
export type Fact = [name: string, call: TriedCall, control: Verdict, expected: Verdict];

/** Allowed calls really run, and scenarios with the same set-up share a repository, so calls must be harmless. */
export interface Scenario {
  /** The row of the table in docs/enforcement.md that its facts prove, or that its holes refute. */
  claim?: string;
  /** What the user had before: their own settings, a policy file. */
  files?: Files;
  /** The same, and committed. */
  tracked?: Files;
  /** As typed after `git setup-cli <cli>`. */
  items: string[];
  /** `--hooks --global` is applied first, to the throwaway home. Not in the control. */
  global?: boolean;
  /** The items of the control. Absent means none. */
  controlItems?: string[];
  /** Written after the apply, in the control too. */
  changes?: Files;
  /** `run` passes the items to `git setup-cli run` and applies nothing; `undone` applies them and takes them back. */
  how?: 'run' | 'undone';
  /** Each fact is tried from each. Absent means the root. */
  starts?: Start[];
  /** Asked for by the CLI's own flag. Absent leaves it to the settings. */
  mode?: Mode;
  /** More arguments for the CLI. */
  flags?: string[];
  /** Why the CLI's driver cannot try its facts. */
  cannotTry?: string;
  /** Why this machine cannot. */
  obstacle?(): string | undefined;
  facts?: Fact[];
  holes?: Hole[];
}

/** How to drive one real CLI, and what to prove with it. */
export interface Proof {
  command: string;
  /** `test:live` installs it at each version in `provedAgainst`. */
  npmPackage: string;
  /** Written into every throwaway repository and home first, such as the folder's trust. */
  files?: Files;
  /** Has the CLI try each of `session.calls`, declines every prompt unless the call is `approved`, and gives what became of each. */
  drive(session: Session): Promise<Observed[]>;
  scenarios: Scenario[];
}
