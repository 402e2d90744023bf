import { resolve } from 'node:path';
import { distinct } from '../../basics/collections.ts';
import { entryFinder } from '../../documents/entry-finder.ts';
import type { Finding } from '../../model/finding.ts';
import type { RecordedItem } from '../../model/record.ts';
import { flagOf, HOOKS } from '../../policy/item.ts';
import { digest } from '../../text/digest.ts';
import { plural } from '../../text/quote.ts';
import { policyFileOf } from '../items/options.ts';
import { readinessOf, wantsHook } from '../readiness.ts';
import { entryKey } from '../wanted.ts';
import type { Context } from './context.ts';

/** A policy file is a request, so it is not read here: only its digest is compared. */
function changedSource(item: RecordedItem, { snapshot, command, sync }: Context): Finding | undefined {
  if (item.source === undefined) return undefined;
  const file = resolve(snapshot.root, policyFileOf(item.id) ?? '');
  const bytes = snapshot.disk.read(file);
  if (bytes && digest(bytes) === item.source) return undefined;
  return {
    code: 'out-of-date',
    name: flagOf(item),
    detail: bytes
      ? 'The policy file has changed since it was applied.'
      : 'The policy file is gone. Its rules are still applied.',
    remedy: bytes
      ? `Run ${sync} to add and remove the difference.`
      : `Restore the file, or run \`${command(item)} --undo\`.`,
    file,
    line: 1,
  };
}

/** `root-moved` too: both mean that the item no longer translates to what was written. */
function changedEntries(item: RecordedItem, context: Context): Finding | undefined {
  const { cli, snapshot, entries, holds, placeOf, sync } = context;
  const wanted = context.wanted(item);
  if (!wanted) return undefined;
  const own = entries.filter(({ items }) => items.includes(item.id));
  const recordOf = entryFinder(own, cli.canonical);
  const recorded = wanted.map(recordOf);
  const unwritten = wanted.filter((entry, index) => !recorded[index] && holds(entry) === false);
  const more = distinct(unwritten, (entry) => entryKey(cli, entry));
  const stillWanted = new Set(recorded);
  const stale = own.filter((entry) => !stillWanted.has(entry) && !stillWanted.has(recordOf(entry)));
  const first = more[0] ?? stale[0];
  if (!first) return undefined;
  const moved = item.root !== undefined && item.root !== snapshot.root;
  const changes = [
    ...(more.length > 0 ? [`write ${plural(more.length, 'more entry', 'more entries')}`] : []),
    ...(stale.length > 0 ? [`remove ${plural(stale.length, 'entry', 'entries')}`] : []),
  ];
  return {
    code: moved ? 'root-moved' : 'out-of-date',
    name: flagOf(item),
    detail: moved
      ? `Its entries name ${item.root}, so they do not hold in ${snapshot.root}.`
      : `Applying it again would ${changes.join(' and ')}.`,
    remedy: `Run ${sync}.`,
    ...placeOf(first),
  };
}

/** Rules that were applied before the hook came by default. */
function lacksHook({ cli, items, snapshot, sync }: Context): Finding[] {
  if (items.some(({ id }) => id === HOOKS) || !items.some((item) => wantsHook(cli, item))) return [];
  // Where the settings file is tracked, there is nowhere to add it.
  if (!readinessOf(cli, snapshot).canDeclare) return [];
  const detail = 'Applying again would add our hook, which stops the spellings that get past the rules.';
  return [{ code: 'out-of-date', name: flagOf({ id: HOOKS }), detail, remedy: `Run ${sync}.` }];
}

export const outOfDate = (context: Context): Finding[] => [
  ...lacksHook(context),
  ...context.items.flatMap((item) => {
    const [source, entries] = [changedSource(item, context), changedEntries(item, context)];
    return [source, source && entries?.code === 'out-of-date' ? undefined : entries].filter(
      (finding) => finding !== undefined,
    );
  }),
];
