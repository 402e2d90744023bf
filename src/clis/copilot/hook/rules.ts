import type { Anchor, Rule } from '../../../model/rule.ts';

export type Tool = Exclude<Rule['tool'], 'native'>;

/** The hook's rules file: patterns by effect and tool. */
export type Rules = Partial<Record<'ask' | 'deny', Partial<Record<Tool, string[]>>>>;

const STARTS: Record<Anchor, string> = { root: './', start: './', home: '~/', disk: '/' };

/** A rule's pattern in that file. A path starts with `./`, `~/` or `/`. */
export function storedPattern({ tool, pattern, anchor = 'root' }: Rule): string {
  if (tool !== 'read' && tool !== 'edit') return pattern || '*';
  return pattern ? STARTS[anchor] + pattern : '/**';
}

/** An answer for each effect in whose patterns `find` finds one. */
export function hits(rules: Rules, tool: Tool, find: (patterns: string[]) => string | undefined): Answer[] {
  return (['deny', 'ask'] as const).flatMap((effect) => {
    const patterns = rules[effect]?.[tool];
    const pattern = patterns && find(patterns);
    return pattern ? { effect, reason: `the rule "${effect} ${tool}(${pattern})" covers this.` } : [];
  });
}

export const hasRules = (rules: Rules, tool: Tool): boolean => Boolean(rules.deny?.[tool] ?? rules.ask?.[tool]);

/** Never an allow: that would override the user's own denies. */
export interface Answer {
  effect: 'ask' | 'deny';
  reason: string;
}

export const ask = (reason: string): Answer => ({ effect: 'ask', reason });

export const answerText = ({ effect, reason }: Answer): string =>
  JSON.stringify({ permissionDecision: effect, permissionDecisionReason: `git setup-cli: ${reason}` });
