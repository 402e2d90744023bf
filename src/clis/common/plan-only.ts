import { notEnforced } from '../../engine/rules/text.ts';
import type { Mode, NotEnforced } from '../../model/policy.ts';
import type { Effect, Rule } from '../../model/rule.ts';
import { settingGaps } from './outcomes.ts';

/** A rule in one CLI's terms. `gap` says what that leaves unenforced: all of it, if there are no `values`. */
export interface Spelled {
  values?: string[];
  gap?: string;
}

export interface SpelledLists extends Record<Effect, string[]> {
  notEnforced: NotEnforced[];
}

export const NO_SCRIPT_GRANTS =
  'its rules are user-level, so a grant would run a script of that name in any repository, and cannot protect it';

export const reachNote = (title: string): string =>
  `These settings are user-level, so they reach every repository. None of this was proved against ${title}.`;

/** Each effect's values, without repeats, and what could not be spelled. */
export function spellRules(rules: readonly Rule[], spell: (rule: Rule) => Spelled): SpelledLists {
  const lists = { allow: new Set<string>(), ask: new Set<string>(), deny: new Set<string>() };
  const gaps: NotEnforced[] = [];
  for (const rule of rules) {
    const { values = [], gap } = spell(rule);
    for (const value of values) lists[rule.effect].add(value);
    if (gap) gaps.push(notEnforced(rule, gap));
  }
  return { allow: [...lists.allow], ask: [...lists.ask], deny: [...lists.deny], notEnforced: gaps };
}

export const modeGap = (mode: Mode | undefined, title: string): NotEnforced[] =>
  settingGaps({ mode }, `${title} has no setting that does the same`);
