import { join } from 'node:path';
import { flagOf, type Item, TABLES, tableItem } from '../policy/item.ts';
import { isConsent } from '../policy/protect.ts';
import { scriptOf } from '../policy/scripts.ts';
import { plural } from '../text/quote.ts';
import type { Context } from './context.ts';
import type { Finding } from './finding.ts';

/** `applied` or `not-applied` for each item, by what the files hold. A fixed table may be there with no record. */
export function itemState({ cli, snapshot, items, entries, holds, wanted, placeOf, command }: Context): Finding[] {
  const proved = `Proved against ${cli.title} ${cli.provedAgainst.join(' and ')}.`;
  const state = (item: Item, applied: boolean, detail: string, remedy = ''): Finding => ({
    code: applied ? 'applied' : 'not-applied',
    name: flagOf(item),
    detail: `${detail} ${proved}`,
    remedy,
    ...(cli.targets.length > 0 &&
      placeOf({ kind: 'lines', path: [], value: '', file: cli.targets.at(-1)?.file ?? '' })),
  });

  const recorded = items.map((item) => {
    const own = entries.filter((entry) => entry.items.includes(item.id));
    // The asks on our own command are shared by all items, so they tell nothing about this one.
    const telling = wanted(item)?.filter(({ rule }) => !rule || !isConsent(rule)) ?? own;
    const applied = [...telling, ...(item.root === undefined ? [] : own)].some(holds);
    return state(item, applied, applied ? 'It is in the settings.' : 'It is recorded, but not in the settings.');
  });

  const unrecorded = [...TABLES].flatMap(([id, table]): Finding[] => {
    if (items.some((item) => item.id === id)) return [];
    const item = tableItem(id, table);
    const rows = wanted(item) ?? [];
    const missing = rows.filter((row) => !holds(row));
    if (rows.length > 0 && missing.every(({ rule }) => rule && isConsent(rule) && !table.withheld)) {
      return [state(item, true, 'Its rules are in the settings, though not recorded as this item.')];
    }
    // git-paw writes the grants of its own table, but only some of the protections.
    const grants = rows.filter(({ rule }) => rule && scriptOf(rule));
    if (missing[0] && grants.filter(holds).length > grants.length / 2) {
      const detail = `Most of its grants are in the settings. This version would write ${plural(missing.length, 'more entry', 'more entries')}.`;
      return [
        state(item, true, 'Its grants are in the settings, though we did not write them.'),
        {
          code: 'out-of-date',
          name: flagOf(item),
          detail,
          remedy: `Run \`${command(item)}\`.`,
          ...placeOf(missing[0]),
        },
      ];
    }
    const sign = table.suits?.find((path) => snapshot.disk.stat(join(snapshot.root, path)));
    const suggest = sign !== undefined && (grants.length > 0 || !table.withheld) && rows.length > 0;
    return [
      state(
        item,
        false,
        'It is not in the settings.',
        suggest ? `This repository has ${sign}, so try \`${command(item)}\`.` : '',
      ),
    ];
  });
  return [...recorded, ...unrecorded];
}
