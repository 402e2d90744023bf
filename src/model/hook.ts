import type { Call, HookAnswer } from './call.ts';
import type { Effects, Search, Surroundings } from './effects.ts';
import type { Place } from './place.ts';
import type { Rule } from './rule.ts';

/** One thing that a tool would do. A path is absolute, under `~/`, or from `ToolUse.cwd`. */
export type Access =
  | { tool: 'shell'; input: string; powershell?: boolean }
  | { tool: 'edit' | 'write' | 'read' | 'fetch'; input: string }
  | { tool: 'mcp'; input: string; naming?: McpNaming }
  | ({ tool: 'search' } & Omit<Search, 'run'>);

/** How a CLI joins a server's name and a tool's, where that is not plainly `server__tool`. */
export interface McpNaming {
  separator: string;
  /** Set if the name was cut short: how many of its characters are surely its own. */
  kept?: number;
}

/** One call of a tool, in no CLI's terms. */
export interface ToolUse {
  /** Where the agent was started. */
  start: string;
  /** Where this call works. */
  cwd: string;
  accesses: Access[];
  /** The CLI's permission mode, in its own words, if it tells. */
  mode?: string;
}

/** What one record holds for one CLI. */
export interface Applied {
  rules: Rule[];
  /** For each granted script, the digests that the user consented to. */
  scripts: Record<string, string[]>;
  /** Every CLI that the record names. */
  clis: string[];
  /** Where the record is. */
  folder: string;
  /** Of the repository that it is for. Absent for every repository. */
  commonDir?: string;
}

/** What an agent could change or start to get rid of one CLI's rules or hook. */
export interface Switches {
  /** Files and folders, relative to a checkout or a start folder. */
  projectFiles: string[];
  /** The user's and the system's. */
  userFiles(place: Place): string[];
  /** The names that start the CLI: its command, and the last part of its npm package. */
  programs: string[];
  /** Tried on each argument, and on each with the next one, such as `--bare` and `--disable hooks`. */
  options: RegExp;
  /** Tried on the line that starts it. */
  variables: RegExp;
}

/** All that the hook knows besides the call. */
export interface World extends Pick<Place, 'home' | 'env' | 'platform' | 'uid' | 'disk'> {
  /** The records that hold wherever a call works. */
  applied: Applied[];
  /** The record in a git common dir. Absent where only `applied` counts. */
  appliedIn?(commonDir: string): Applied | undefined;
  /** In place of `effectsOf`, where the hooks of several CLIs judge the same line. */
  effectsOf?(line: string, surroundings: Surroundings): Effects;
  /** In linear time. Throws for an expression that it cannot read. */
  matchesRegex(pattern: string, ignoreCase: boolean, text: string): boolean;
}

/** One reason to stop a call. */
export interface Objection extends HookAnswer {
  /** The same thing spelled so that a CLI's own rule may match it. */
  plain?: Call[];
}
