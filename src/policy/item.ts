import { ruleKey } from '../engine/rules/text.ts';
import { scriptsOf } from '../engine/scripts.ts';
import type { Item, NamedItem } from '../model/item.ts';
import type { Policy } from '../model/policy.ts';
import type { Rule } from '../model/rule.ts';
import { shellQuote } from '../text/quote.ts';
import { protectedRules, without } from './except.ts';
import { ALLOWLIST, PRESETS } from './presets.ts';
import type { Table } from './tables/table.ts';

/** The item that holds a CLI's hook. It comes and goes with the items whose rules need it. */
export const HOOKS = 'hooks';
export const SANDBOX = 'sandbox';
export const LEARNED = 'learn';

/** The policy that a team commits at the root. */
export const TEAM_POLICY = '.setup-cli.yaml';

export const TABLES: ReadonlyMap<string, Table> = new Map([
  ['allowlist', ALLOWLIST],
  ...Object.entries(PRESETS).map(([name, table]): [string, Table] => [`preset:${name}`, table]),
]);

export const tableItem = (id: string, table: Table, except: string[] = []): NamedItem => ({
  id,
  policy: { rules: protectedRules(table.rules(), without(table.rules(), except), except), directories: [] },
  ...(except.length > 0 && { except }),
  withheld: table.withheld?.(),
  notes: table.note ? [table.note] : [],
});

/** The words that name it on the command line, from the root. */
export function flagOf({ id, policy }: Pick<Item, 'id'> & Partial<Item>): string {
  const [, flag, value = id === 'mode' ? policy?.mode : undefined] = /^([^:]*)(?::(.*))?$/s.exec(id) ?? [];
  return value === undefined ? `--${flag}` : `--${flag} ${shellQuote(value)}`;
}

/** The scripts that need consented digests. */
export const scriptsIn = (items: readonly Item[]): string[] => [
  ...new Set(items.flatMap(({ policy }) => scriptsOf(policy.rules))),
];

/** Several items as one policy. Of two modes, the later counts. */
export function mergedPolicy(items: readonly Item[]): Policy {
  const policies = items.map(({ policy }) => policy);
  const all = policies.flatMap(({ rules }) => rules);
  // Neither the sandbox's copy of a deny nor one that spares some files may take the place of the deny itself.
  const strength = ({ standsIn, sparesScratch }: Rule): number => (standsIn ? 0 : sparesScratch ? 1 : 2);
  const strongest = new Map<string, Rule>();
  for (const rule of all) {
    const key = ruleKey(rule);
    const earlier = strongest.get(key);
    if (!earlier || strength(rule) > strength(earlier)) strongest.set(key, rule);
  }
  return {
    rules: [...strongest.values()],
    directories: [...new Set(policies.flatMap(({ directories }) => directories))],
    mode: policies.findLast(({ mode }) => mode)?.mode,
    sandbox: policies.some(({ sandbox }) => sandbox) || undefined,
  };
}

/** Whether the hook has anything to do for this rule. */
export const isHookRule = ({ effect, tool, standsIn }: Rule): boolean =>
  effect !== 'allow' && tool !== 'native' && !standsIn;
