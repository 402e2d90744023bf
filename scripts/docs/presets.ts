import { groupBy } from '../../src/basics/collections.ts';
import { ruleText } from '../../src/engine/rules/text.ts';
import { flagOf, TABLES } from '../../src/policy/item.ts';
import { withProtections } from '../../src/policy/protect.ts';
import type { Table } from '../../src/policy/tables/table.ts';
import { sentence } from '../../src/text/quote.ts';
import { table } from './run.ts';

const code = (text: string): string => `\`${text}\``;

function section([id, { summary, note, rules, withheld }]: [string, Table]): string {
  const shown = withProtections(rules()).filter(({ standsIn }) => !standsIn);
  const rows = [...groupBy(shown, ({ effect, reason }) => `${effect} ${reason}`).values()].map((same) => [
    same[0]?.effect ?? '',
    same.map((rule) => code(ruleText(rule))).join(', '),
    same[0]?.reason ?? '',
  ]);
  const held = (withheld?.() ?? []).map(({ rule, reason }) => ['withheld', code(rule), reason]);
  return [
    `## ${code(flagOf({ id }))}`,
    [sentence(summary), note].filter(Boolean).join(' '),
    table(['Effect', 'Rules', 'Why'], [...rows, ...held]),
  ].join('\n\n');
}

/** The presets first, and git-paw's two tables last. */
export const presets = (): string =>
  [...TABLES]
    .toSorted(([, a], [, b]) => Number(!!a.withheld) - Number(!!b.withheld))
    .map(section)
    .join('\n\n');
