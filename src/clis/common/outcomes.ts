import { notEnforced } from '../../engine/rules/text.ts';
import type { Outcome, Wanted } from '../../model/outcome.ts';
import type { NotEnforced, Policy } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';

/** A policy's mode and extra folders, as not enforced. */
export const settingGaps = (
  { mode, directories = [] }: Pick<Partial<Policy>, 'mode' | 'directories'>,
  reason: string,
): NotEnforced[] =>
  [...(mode ? [`mode ${mode}`] : []), ...directories.map((folder) => `directory ${folder}`)].map((rule) => ({
    rule,
    reason,
  }));

/** For a CLI whose repository files can hold neither. */
export const leftToRun = (policy: Policy, cli: string): NotEnforced[] =>
  settingGaps(
    policy,
    `this file holds no mode or extra folder; \`git setup-cli run ${cli} ITEM\` passes them for one run`,
  );

/** `why` says what the entries miss of the rule: all of it, if there are none. */
export const outcomeWith = (rule: Rule, entries: Wanted[], why?: string): Outcome =>
  why
    ? { rule, status: entries.length > 0 ? 'partial' : 'dropped', entries, why }
    : { rule, status: 'native', entries };

export const gapsIn = (outcomes: Outcome[]): NotEnforced[] =>
  outcomes.flatMap(({ rule, why }) => (why ? notEnforced(rule, why) : []));
