import { delimiter, isAbsolute, join } from 'node:path';
import { unlessRefused } from '../../basics/errors.ts';
import type { Cli, WrittenCli } from '../../clis/cli.ts';
import { isWritten } from '../../clis/cli.ts';
import { canRun } from '../../engine/places.ts';
import type { Place, Snapshot } from '../../model/place.ts';

/** Whether a program of this name is on PATH. */
function isOnPath(name: string, place: Place): boolean {
  const endings = place.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (place.env.PATH ?? place.env.Path ?? '').split(delimiter).filter(isAbsolute);
  // A folder on PATH that may not be entered holds nothing for us.
  return folders.some((folder) =>
    endings.some((ending) => unlessRefused(() => canRun(join(folder, name + ending), place))),
  );
}

/** What `all` stands for: the CLIs that are on PATH, or have settings or a record here. */
export const installedClis = (clis: Cli[], snapshot: Snapshot): WrittenCli[] =>
  clis
    .filter(isWritten)
    .filter(
      (cli) =>
        snapshot.record.items.some((item) => item.cli === cli.name) ||
        snapshot.record.entries.some((entry) => entry.cli === cli.name) ||
        cli.projectNames?.some((name) => snapshot.disk.stat(join(snapshot.root, name))) ||
        isOnPath(cli.name, snapshot),
    );
