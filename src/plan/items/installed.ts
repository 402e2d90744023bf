import { Refusal } from '../../basics/errors.ts';
import { type Cli, isWritten, type WrittenCli } from '../../clis/cli.ts';
import { clisWithSettings } from '../../clis/index.ts';
import { isOnPath } from '../../engine/places.ts';
import type { Snapshot } from '../../model/place.ts';

/** What `all` stands for: the CLIs that are on PATH, or have settings or a record here. */
export function installedClis(clis: Cli[], snapshot: Snapshot): WrittenCli[] {
  const { record, root, disk } = snapshot;
  const known = new Set([
    ...clisWithSettings([root], disk),
    ...[...record.items, ...record.entries].map(({ cli }) => cli),
  ]);
  return clis.filter(isWritten).filter(({ name }) => known.has(name) || isOnPath(name, snapshot));
}

export const noCliFound = (): Refusal =>
  new Refusal('no agent CLI is on PATH or has settings here.', 'Name the CLI, as in `git setup-cli claude`.');
