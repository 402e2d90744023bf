import { distinct } from '../basics/collections.ts';
import { ruleKey } from '../engine/rules/text.ts';
import { scriptsOf } from '../engine/scripts.ts';
import type { Item, NamedItem } from '../model/item.ts';
import type { Policy } from '../model/policy.ts';
import { shellQuote } from '../text/quote.ts';
import { withoutExceptions } from './except.ts';
import { ALLOWLIST, PRESETS, type Table } from './presets.ts';

export const HOOKS = 'hooks';

export const TABLES: ReadonlyMap<string, Table> = new Map([
  ['allowlist', ALLOWLIST],
  ...Object.entries(PRESETS).map(([name, table]): [string, Table] => [`preset:${name}`, table]),
]);

export const tableItem = (id: string, table: Table, except: string[] = []): NamedItem => ({
  id,
  policy: { rules: withoutExceptions(table.rules(), except), directories: [] },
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
  ...new Set(items.flatMap(({ policy }) => [...scriptsOf(policy.rules), ...(policy.guarded ?? [])])),
];

/** Several items as one policy. Of two modes, the later counts. */
export function mergedPolicy(items: readonly Item[]): Policy {
  const policies = items.map(({ policy }) => policy);
  return {
    rules: distinct(
      policies.flatMap(({ rules }) => rules),
      ruleKey,
    ),
    directories: [...new Set(policies.flatMap(({ directories }) => directories))],
    mode: policies.findLast(({ mode }) => mode)?.mode,
    guarded: policies.findLast(({ guarded }) => guarded)?.guarded,
  };
}
