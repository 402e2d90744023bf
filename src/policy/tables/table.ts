import type { NotEnforced } from '../../model/policy.ts';
import type { Effect, Rule } from '../../model/rule.ts';
export interface Table {
  summary: string;
  rules(): Rule[];
  /** Said in the plan. */
  note?: string;
  /** What it does not grant, and why. */
  withheld?(): NotEnforced[];
  /** A file or folder at the root that shows that the table suits a repository. Absent means that it always does. */
  suits?: string[];
}

/** Rows are pattern to reason. */
export const shell = (effect: Effect, rows: Record<string, string>, more: Partial<Rule> = {}): Rule[] =>
  Object.entries(rows).map(([pattern, reason]) => ({ effect, tool: 'shell', pattern, reason, ...more }));

export const each = (patterns: string[], reason: string): Record<string, string> =>
  Object.fromEntries(patterns.map((pattern) => [pattern, reason]));

/** Under the start folder, and everywhere: a relative grant runs whichever copy the agent has moved to. */
export const editDenies = (glob: string, protects: string[]): Rule[] =>
  (['start', 'disk'] as const).map((anchor) => ({
    effect: 'deny',
    tool: 'edit',
    anchor,
    pattern: `**/${glob}`,
    reason: anchor === 'start' ? 'a granted script must not be rewritten' : 'nor from a subfolder or another worktree',
    protects,
  }));
