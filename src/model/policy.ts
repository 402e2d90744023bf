import type { Effect, Rule } from './rule.ts';

/** Each mode with what it really does. */
export const MODES = {
  default: 'prompts for edits and for commands that no rule allows',
  acceptEdits: 'edits and simple file commands run unprompted; other commands still prompt',
  plan: 'edits prompt, but it is not read-only: allowed commands still run',
  dontAsk: 'refuses whatever would have prompted; it allows nothing more',
  bypassPermissions: 'everything runs unprompted, except what an ask or deny rule names',
  auto: 'a classifier decides what no rule covers',
} as const;
export type Mode = keyof typeof MODES;

/** As `Setting.looseness`. */
export const MODE_LOOSENESS = { dontAsk: -2, plan: -1, default: 0, acceptEdits: 1, auto: 2, bypassPermissions: 3 };

/** ctrlyoke's modes, which only `run` takes. */
export const RUN_MODES = {
  dangerouslyAllowAll: 'everything runs, and the rules of this policy are dropped',
  allowAll: 'everything runs except what a rule stops',
  custom: 'the rules apply, and everything else prompts',
  none: "the CLI's own settings decide, and the rules of this policy are dropped",
} as const;
export type RunMode = Mode | keyof typeof RUN_MODES;

export interface NotEnforced {
  rule: string;
  reason: string;
  /** Absent for a mode or a folder. */
  effect?: Effect;
}

/** What an item asks for, in no CLI's terms. */
export interface Policy {
  rules: Rule[];
  /** Real absolute paths of extra folders. */
  directories: string[];
  mode?: Mode;
  /** Turn the CLI's sandbox on, and make these rules' paths bind inside it. */
  sandbox?: boolean;
}
