import { join } from 'node:path';
import { locate } from '../../engine/places.ts';
import { scriptsOf } from '../../engine/scripts.ts';
import type { Finding } from '../../model/finding.ts';
import type { Item } from '../../model/item.ts';
import { flagOf, TABLES, tableItem } from '../../policy/item.ts';
import type { Table } from '../../policy/presets.ts';
import { isConsent } from '../../policy/protect.ts';
import { plural } from '../../text/quote.ts';
import type { Context } from './context.ts';

function state({ cli, snapshot }: Context, item: Item, applied: boolean, detail: string, remedy = ''): Finding {
  return {
    code: applied ? 'applied' : 'not-applied',
    name: flagOf(item),
    detail: `${detail} Proved against ${cli.title} ${cli.provedAgainst.join(' and ')}.`,
    remedy,
    file: locate(snapshot, cli.targets.at(-1)?.file ?? ''),
    line: 1,
  };
}

function recordedState(item: Item, context: Context): Finding {
  const { entries, holds, wanted } = context;
  // The asks on our own command are shared by all items, so they tell nothing about this one.
  const telling = wanted(item)?.filter(({ rule }) => !rule || !isConsent(rule));
  const own = telling ?? entries.filter(({ items }) => items.includes(item.id));
  // With no entries, the hook holds it from the record.
  const applied = own.length === 0 || own.some(holds);
  return state(context, item, applied, applied ? 'It is in the settings.' : 'It is recorded, but not in the settings.');
}

/** A fixed table may be there with no record: typed in by hand, or written by git-paw. */
function unrecordedState(id: string, table: Table, context: Context): Finding[] {
  const { snapshot, holds, wanted, placeOf, command } = context;
  // Most tables are absent, which their first rows tell at a fraction of the cost.
  const sample: Item = { id, policy: { rules: table.rules().slice(0, 2), directories: [] } };
  const first = wanted(sample) ?? [];
  const rows = (first.some(holds) && wanted(tableItem(id, table))) || [];
  const missing = rows.filter((row) => !holds(row));
  const grants = rows.filter(({ rule }) => rule && scriptsOf([rule]).length > 0);
  // git-paw writes the grants of its table, but only some of the protections.
  if (missing[0] && grants.filter(holds).length > grants.length / 2) {
    const detail = `Its grants are in the settings. This version would write ${plural(missing.length, 'more entry', 'more entries')}.`;
    return [
      state(context, sample, true, 'Its grants are in the settings, though we did not write them.'),
      {
        code: 'out-of-date',
        name: flagOf(sample),
        detail,
        remedy: `Run \`${command(sample)}\`.`,
        ...placeOf(missing[0]),
      },
    ];
  }
  if (rows.length > 0 && missing.every(({ rule }) => rule && isConsent(rule))) {
    return [state(context, sample, true, 'Its rules are in the settings, though not recorded as this item.')];
  }
  const sign = first.length > 0 && table.suits?.find((path) => snapshot.disk.stat(join(snapshot.root, path)));
  const hint = sign ? `This repository has ${sign}, so try \`${command(sample)}\`.` : '';
  return [state(context, sample, false, 'It is not in the settings.', hint)];
}

/** `applied` or `not-applied` for each item, by what the files hold. */
export const itemState = (context: Context): Finding[] => [
  ...context.items.map((item) => recordedState(item, context)),
  ...context.snapshot.userRecord.items
    .filter(({ cli }) => cli === context.cli.name)
    .map((item) => ({
      ...state(context, item, true, 'It is recorded for every repository.'),
      name: `${flagOf(item)} --global`,
      file: undefined,
      line: undefined,
    })),
  ...[...TABLES].flatMap(([id, table]) =>
    context.items.some((item) => item.id === id) ? [] : unrecordedState(id, table, context),
  ),
];
