import type { NativeRule } from './config.ts';
import type { Effect, Rule } from './rule.ts';

/** One use of a tool. `input` is a command line, a path, a URL, or an MCP tool as `server__tool`. */
export interface Call {
  tool: 'shell' | 'edit' | 'write' | 'read' | 'fetch' | 'mcp';
  input: string;
}

export type Verdict = Effect | 'classifier';

/** What a CLI does with one command of a line, or with a call's path, URL or tool. */
export interface PartDecision {
  text: string;
  verdict: Verdict;
  reason: string;
  /** Absent where the mode or a built-in check decided. */
  rule?: NativeRule;
  /** The narrowest allow, in the CLI's spelling, that might lift a prompt. */
  grant?: string;
  /** It is allowed only inside the CLI's sandbox, which is less than a plain allow. */
  sandboxed?: boolean;
}

/** What a CLI does with a call, hooks aside. */
export interface Decision {
  verdict: Verdict;
  parts: PartDecision[];
}

/** What our hook says of a call. It never allows. */
export interface HookAnswer {
  effect: 'ask' | 'deny';
  /** For the agent: what it met, and what to do instead. */
  reason: string;
  /** Absent where the hook guards itself or a script, or cannot tell what the call does. */
  rule?: Rule;
}
