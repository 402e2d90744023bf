import { targetsOf, type WrittenCli } from '../../clis/cli.ts';
import { overlayDisk } from '../../engine/overlay-disk.ts';
import { locate } from '../../engine/places.ts';
import type { Snapshot } from '../../model/place.ts';
import { shortPath } from '../../text/path.ts';
import { hasUserHook } from '../readiness.ts';
import { RECORD_FILE } from '../record.ts';
import { type ItemOptions, policyId } from './options.ts';
import { propose } from './proposal.ts';
import { rowItems } from './row-items.ts';

/** The snapshot once these items are applied in the main checkout. It refuses what an apply would, and writes nothing. */
export async function asIfApplied(clis: WrittenCli[], items: ItemOptions, snapshot: Snapshot): Promise<Snapshot> {
  const { files, record } = (await propose(clis, items, { ...snapshot, linked: false })).plan;
  const recordFile = { path: locate(snapshot, RECORD_FILE), after: Buffer.from(JSON.stringify(record.after)) };
  return {
    ...snapshot,
    disk: overlayDisk(snapshot.disk, [...files, recordFile]),
    record: record.after,
    userRecord: snapshot.scope === 'global' ? record.after : snapshot.userRecord,
  };
}

/** The names in a policy file's `clis`, if it has that key. */
export async function clisOfPolicy(file: string, snapshot: Snapshot): Promise<string[] | undefined> {
  const [item] = await rowItems([policyId(file, snapshot)], [], [], snapshot);
  return item?.clis;
}

/** As if a policy file were applied, also where git tracks a file that it would go into. `notes` name those files. */
export async function asIfPolicy(
  clis: WrittenCli[],
  file: string,
  snapshot: Snapshot,
): Promise<{ snapshot: Snapshot; notes: string[] }> {
  const blocked = clis
    .filter((cli) => !hasUserHook(cli, snapshot))
    .flatMap((cli) => targetsOf(cli).map((target) => ({ cli, path: locate(snapshot, target.file) })))
    .filter(({ path }) => snapshot.tracked.has(path));
  const tracked = new Set([...snapshot.tracked].filter((path) => !blocked.some((target) => target.path === path)));
  return {
    snapshot: await asIfApplied(clis, { policy: [file] }, { ...snapshot, tracked }),
    notes: blocked.map(
      ({ cli, path }) =>
        `Git tracks ${shortPath(path, snapshot)}, so a real apply leaves it alone: the asks and denies then need \`git setup-cli ${cli.name} --hooks --global\`, and the allows are left out.`,
    ),
  };
}
