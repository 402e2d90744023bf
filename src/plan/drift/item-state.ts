import { join } from 'node:path';
import { locate } from '../../engine/places.ts';
import { scriptsOf } from '../../engine/scripts.ts';
import type { Finding } from '../../model/finding.ts';
import type { Wanted } from '../../model/outcome.ts';
import type { RecordedItem } from '../../model/record.ts';
import type { Rule } from '../../model/rule.ts';
import { flagOf, LEARNED, TABLES, tableItem } from '../../policy/item.ts';
import { isConsent } from '../../policy/protect.ts';
import { LANGUAGES } from '../../policy/tables/everyday.ts';
import type { Table } from '../../policy/tables/table.ts';
import { plural } from '../../text/quote.ts';
import type { Context } from './context.ts';

function state(
  { cli, snapshot }: Context,
  item: Parameters<typeof flagOf>[0],
  applied: boolean,
  detail: string,
  remedy = '',
): Finding {
  return {
    code: applied ? 'applied' : 'not-applied',
    name: flagOf(item),
    detail: `${detail} Proved against ${cli.title} ${cli.provedAgainst.join(' and ')}.`,
    remedy,
    file: locate(snapshot, cli.targets.at(-1)?.file ?? ''),
    line: 1,
  };
}

function recordedState(item: RecordedItem, context: Context): Finding {
  const { entries, holds, wanted } = context;
  // The asks on our own command are shared by all items, so they tell nothing about this one.
  const withoutConsent = wanted(item)?.filter(({ rule }) => !rule || !isConsent(rule));
  const own = withoutConsent ?? entries.filter(({ items }) => items.includes(item.id));
  // With no entries, the hook holds it from the record.
  const applied = own.length === 0 || own.some(holds);
  return state(context, item, applied, applied ? 'It is in the settings.' : 'It is recorded, but not in the settings.');
}

/** A fixed table may be there with no record: typed in by hand, or written by git-paw. */
function unrecordedState(id: string, table: Table, sample: Wanted[], context: Context): Finding[] {
  const { snapshot, holds, translation, placeOf, command } = context;
  const item = { id };
  // A table that grants no script counts only when it is whole.
  const mayBeThere = sample.some(holds) && (sample.some(({ rule }) => rule?.script) || sample.every(holds));
  const rows = (mayBeThere && translation(tableItem(id, table))?.entries) || [];
  const missing = rows.filter((row) => !holds(row));
  const grants = rows.filter(({ rule }) => rule && scriptsOf([rule]).length > 0);
  // git-paw writes the grants of its table, but only some of the protections.
  if (missing[0] && grants.filter(holds).length > grants.length / 2) {
    const detail = `Its grants are in the settings. This version would write ${plural(missing.length, 'more entry', 'more entries')}.`;
    return [
      state(context, item, true, 'Its grants are in the settings, though we did not write them.'),
      {
        code: 'out-of-date',
        name: flagOf(item),
        detail,
        remedy: `Run \`${command(item)}\`.`,
        ...placeOf(missing[0]),
      },
    ];
  }
  if (rows.length > 0 && missing.every(({ rule }) => rule && isConsent(rule))) {
    return [state(context, item, true, 'Its rules are in the settings, though not recorded as this item.')];
  }
  // `--learn` allows a project's own tests and builds, so a language's preset would add little.
  const isLearned = id.replace('preset:', '') in LANGUAGES && context.items.some((item) => item.id === LEARNED);
  const sign =
    sample.length > 0 && !isLearned && table.suits?.find((path) => snapshot.disk.stat(join(snapshot.root, path)));
  const hint = sign ? `This repository has ${sign}, so try \`${command(item)}\`.` : '';
  return [state(context, item, false, 'It is not in the settings.', hint)];
}

const sampleOf = (rules: Rule[]): Rule[] => rules.slice(0, 2).concat(rules[0]?.script ? [] : rules.slice(-1));

/** Most tables are absent, which one translation of a few rows of them all tells. */
function unrecordedStates(context: Context): Finding[] {
  const tables = [...TABLES]
    .filter(([id]) => !context.items.some((item) => item.id === id))
    .map(([id, table]) => ({ id, table, rows: sampleOf(table.rules()) }));
  const policy = { rules: tables.flatMap(({ rows }) => rows), directories: [] };
  const outcomes = context.translation({ id: 'samples', policy })?.outcomes ?? [];
  return tables.flatMap(({ id, table, rows }) => {
    const entries = outcomes.flatMap(({ rule, entries }) => (rows.includes(rule) ? entries : []));
    return unrecordedState(id, table, entries, context);
  });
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
  ...unrecordedStates(context),
];
