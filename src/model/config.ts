import type { Json, JsonObject } from './entry.ts';
import type { Place } from './place.ts';
import type { Mode } from './policy.ts';
import type { Effect, Rule } from './rule.ts';

/** `shared` is a project's file that is meant to be committed, and `local` one that is not. */
export type Scope = 'managed' | 'environment' | 'local' | 'shared' | 'user';

/** Why a CLI does not act on something that is written in its settings. */
export interface Skipped {
  /**
   * - untrusted: it waits for the user to trust the folder
   * - invalid: a mistake makes the CLI drop the file, or refuse to start
   * - unread: the CLI does not read that file or key, at least from this folder
   * - overruled: another setting replaces it or switches it off
   */
  cause: 'untrusted' | 'invalid' | 'unread' | 'overruled';
  /** Completes "it is not in force, because ...". */
  why: string;
  /** What puts it in force, as a sentence, where the cause alone does not tell. */
  remedy?: string;
  /** Of the mistake, for an invalid file. */
  line?: number;
}

/** Where something is written. */
export interface Source {
  scope: Scope;
  /** Absolute, or the name of an environment variable. */
  file: string;
  /** Worked out on demand, as that takes a second pass over the file. */
  line(): number;
  skipped?: Skipped;
}

/** How to find a rule in its file, to remove it or to look it up in the record. As in `Entry`. */
export interface Address {
  kind: 'element' | 'member' | 'lines';
  path: string[];
  value: Json;
  /** Of an element, in its list. */
  index?: number;
}

/** One rule as a CLI's settings spell it. */
export interface NativeRule extends Source {
  effect: Effect;
  /** One line that the user would recognise, such as `Bash(git push *)`. */
  text: string;
  /**
   * The calls that it matches, as neutral rules with the same effect. Empty if it matches nothing. A rule on a tool that
   * has no neutral name gives one `native` rule.
   */
  meaning: Rule[];
  /** It matches only some of `meaning`, as with a regular expression or a rule for one mode or agent. */
  partial?: boolean;
  /** The one agent that it binds. It is not `partial` for that, if a run starts with this agent. */
  agent?: string;
  /** For a path deny that the sandbox holds against any program: 2 if at any depth, and 1 if only at its own path. */
  sandboxReach?: number;
  /** Where two rules match a call, the higher wins. For a CLI in which the strictest wins: deny 2, ask 1, allow 0. */
  precedence: number;
  /** Absent if it cannot be taken out alone. */
  address?: Address;
  /** Set if it can never match what it seems to name. */
  dead?: {
    why: string;
    /** Spellings that say what it meant, each checked with the CLI's matcher. Absent if that is not clear. */
    spellings?: string[];
    /** The same as neutral rules, for `--repair` and to tell whether a working spelling is in force. */
    meant?: Rule[];
  };
}

/** A setting other than a rule that bears on what an agent can do. */
export interface Setting extends Source {
  /** `program` is any other that starts code: a key helper, a status line, a plugin, a notifier. */
  kind: 'mode' | 'sandbox' | 'folder' | 'hook' | 'hooks-off' | 'mcp-server' | 'api-address' | 'program';
  /** Its dotted key. */
  key: string;
  /** The mode, folder, address or whole command line. Two settings with one key and value do the same. */
  value: string;
  /** For a key that takes one of several values: 0 as the CLI's default, above 0 looser, below 0 stricter. */
  looseness?: number;
  /** The protection that it lifts, as the rest of "It ...". Absent for an ordinary setting. */
  risk?: string;
  /** What ends that risk, as a sentence, where removing the setting would do more or less. */
  remedy?: string;
  /** A hook that runs before a call, and can stop it. */
  blocks?: boolean;
  /** Such a hook that has no script to lose, or that stops the call when it cannot start. */
  failsClosed?: boolean;
  /** What else a hook or an MCP server is declared with, such as `env`. The values may be secrets. */
  options?: JsonObject;
  /** For a hook: the absolute folder that it always runs in. Absent if that follows the agent. */
  runsIn?: string;
}

/** A settings file that exists, and that a run reads or that its author would expect it to. */
export interface ConfigFile {
  scope: Scope;
  file: string;
  skipped?: Skipped;
}

export interface ReadOptions {
  /** Assume that the folder is trusted, and do not look. */
  trusted?: boolean;
  /** Assume this mode, or the CLI's nearest one. */
  mode?: Mode;
}

/** What one CLI makes of its settings when it starts in `place.cwd`. A CLI may add what its `decide` needs. */
export interface Config {
  cli: string;
  place: Place;
  files: ConfigFile[];
  /** Without the built-in ones. */
  rules: NativeRule[];
  settings: Setting[];
  trusted: boolean;
  /** The user has marked the folder as not trusted, which is more than never having been asked. */
  distrusted?: boolean;
  /** In the CLI's own words, with where it came from as a phrase. */
  mode: { name: string; source: string };
}
