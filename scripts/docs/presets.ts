import { groupBy } from '../../src/basics/collections.ts';
import { flagOf, TABLES } from '../../src/policy/item.ts';
import { sentence } from '../../src/text/quote.ts';
import type { Scratch } from '../scratch.ts';
import { output, table } from './run.ts';

interface Row {
  key: string;
  value: string;
  reason: string;
}

export const presets = (repository: Scratch): string =>
  [...TABLES]
    .map(([id, { summary, note }]) => {
      const flag = flagOf({ id });
      const { files, withheld } = JSON.parse(output(repository, 'claude', ...flag.split(' '), '--dry-run', '--json'));
      const rows = (files[0].add as Row[]).filter(({ value }) => !value.includes('setup-cli'));
      const cells = [...groupBy(rows, ({ key, reason }) => `${key} ${reason}`).values()].map((same) => [
        same[0]?.key.replace('permissions.', '') ?? '',
        same.map(({ value }) => `\`${value}\``).join(', '),
        same[0]?.reason ?? '',
      ]);
      const held = (withheld as { rule: string; reason: string }[]).map(({ rule, reason }) => [
        'withheld',
        `\`${rule}\``,
        reason,
      ]);
      return [
        `## \`${flag}\``,
        [sentence(summary), note].filter(Boolean).join(' '),
        table(['List', 'Entries', 'Why'], [...cells, ...held]),
      ].join('\n\n');
    })
    .join('\n\n');
