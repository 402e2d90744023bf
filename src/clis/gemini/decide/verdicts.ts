import type { Call, PartDecision } from '../../../model/call.ts';
import type { Effect } from '../../../model/rule.ts';
import type { GeminiRule } from '../config.ts';

export interface Judged extends Omit<PartDecision, 'text'> {
  rule?: GeminiRule;
}

/** The built-in policies, which every other rule outranks. */
const BY_MODE: Record<string, Record<Call['tool'], Effect>> = {
  default: { shell: 'ask', read: 'allow', edit: 'ask', write: 'ask', fetch: 'ask', mcp: 'ask' },
  autoEdit: { shell: 'ask', read: 'allow', edit: 'allow', write: 'allow', fetch: 'allow', mcp: 'ask' },
  plan: { shell: 'deny', read: 'allow', edit: 'deny', write: 'deny', fetch: 'ask', mcp: 'deny' },
};

export const builtIn = (tool: Call['tool'], mode: string): Judged => ({
  verdict: BY_MODE[mode]?.[tool] ?? 'allow',
  reason: 'no rule matches, so the mode decides',
});

export const byRule = (rule: GeminiRule): Judged => ({
  verdict: rule.effect,
  reason: 'the highest rule that matches',
  rule,
});
