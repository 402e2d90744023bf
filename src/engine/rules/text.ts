import type { NotEnforced } from '../../model/policy.ts';
import type { Anchor, Rule } from '../../model/rule.ts';

type ShellForm = { kind: 'all' } | { kind: 'exact' | 'prefix' | 'glob'; text: string };

/** For `prefix`, `text` has no trailing wildcard. */
export function shellForm(pattern: string): ShellForm {
  if (pattern === '') return { kind: 'all' };
  const star = pattern.indexOf('*');
  if (star < 0) return { kind: 'exact', text: pattern };
  if (star === pattern.length - 1 && pattern.endsWith(' *')) return { kind: 'prefix', text: pattern.slice(0, -2) };
  return { kind: 'glob', text: pattern };
}

const ANCHOR_PREFIX: Record<Anchor, string> = { root: '', start: '', home: '~/', disk: '//' };

/** The rule as a policy file spells it, without its effect. */
export function ruleText({ tool, pattern, anchor = 'root' }: Rule): string {
  if (tool === 'native') return pattern;
  if (pattern === '') return tool;
  return tool === 'mcp' ? `mcp__${pattern}` : `${tool}(${ANCHOR_PREFIX[anchor]}${pattern})`;
}

export const ruleWithEffect = (rule: Rule): string => `${rule.effect} ${ruleText(rule)}`;

/** Equal for rules that do the same. */
export const ruleKey = ({ effect, tool, anchor = 'root', pattern }: Rule): string =>
  `${effect} ${tool} ${anchor} ${pattern}`;

export const notEnforced = (rule: Rule, reason: string): NotEnforced => ({
  rule: ruleWithEffect(rule),
  effect: rule.effect,
  reason,
});
