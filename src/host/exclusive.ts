import { targetsOf } from '../clis/cli.ts';
import { loadWrittenClis } from '../clis/index.ts';
import { locate } from '../engine/places.ts';
import { OWN_FOLDER } from '../model/entry.ts';
import type { Snapshot } from '../model/place.ts';
import { EXCLUDE } from '../plan/exclude.ts';
import { PROGRAM_FILES } from '../plan/hook-program.ts';
import { RECORD_FILE } from '../plan/record.ts';
import { pathToWrite } from '../plan/safe-target.ts';
import { locksIn, withLock } from './lock.ts';
import { unstage } from './replace.ts';

/** Holds the repository's lock round `action`, after clearing what a killed run has left. */
export function exclusively<T>(snapshot: Snapshot, action: () => Promise<T>): Promise<T> {
  const folder = locate(snapshot, OWN_FOLDER);
  const recover = async (): Promise<void> => {
    const targets = (await loadWrittenClis()).flatMap((cli) => targetsOf(cli, snapshot));
    const files = [...targets.map(({ file }) => file), EXCLUDE.file, RECORD_FILE, ...PROGRAM_FILES];
    for (const file of files) unstage(pathToWrite(file, snapshot));
  };
  return withLock(folder, recover, action);
}

export function hasLeftovers(snapshot: Snapshot): boolean {
  const folder = locate(snapshot, OWN_FOLDER);
  return (
    snapshot.disk.stat(folder) !== undefined && (locksIn(folder).length > 0 || snapshot.disk.list(folder).length === 0)
  );
}
