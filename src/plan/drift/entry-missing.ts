import type { Finding } from '../../model/finding.ts';
import { replacerOf } from '../file.ts';
import { entryText } from '../own-rules.ts';
import type { Context } from './context.ts';

export function entryMissing({ cli, items, entries, gone, placeOf, command, sync }: Context): Finding[] {
  const members = entries.filter(({ kind }) => kind === 'member');
  return gone.flatMap((entry): Finding | [] => {
    const { path, hides } = entry;
    if (replacerOf(entry, members)) return [];
    const ids = hides ? (entries.find(({ file }) => file === hides)?.items ?? []) : entry.items;
    const item = items.find(({ id }) => ids.includes(id));
    return {
      code: 'entry-missing',
      name: entryText(entry),
      detail: `We wrote it${path.length > 0 ? ` in ${path.join('.')}` : ''}, and it is no longer there.`,
      remedy: item
        ? `Restore it with ${sync}, or take the whole item back with \`${command(item)} --undo\`.`
        : `Clear it from the record with \`git setup-cli ${cli.name} --undo\`.`,
      ...placeOf(entry),
    };
  });
}
