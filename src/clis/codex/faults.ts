import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { invalidFile } from '../common/settings-file.ts';
import { NO_START } from './config.ts';
import { read } from './read.ts';
import { DROPS_ALL } from './rules.ts';
import { readForUser } from './write.ts';

/** Codex loads all rules files or none, so a mistake in any of them voids ours. */
export function faults(snapshot: Snapshot): Finding[] {
  const { toml, starlark } = snapshot.scope === 'global' ? readForUser(snapshot) : read(snapshot);
  return [
    ...toml.layers.flatMap(({ file, problem }) => invalidFile(file, problem, NO_START)),
    ...starlark.files.flatMap(({ file, problem }) => invalidFile(file, problem, DROPS_ALL)),
  ];
}
