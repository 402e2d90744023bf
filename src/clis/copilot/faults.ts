import { locate, userFile } from '../../engine/places.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { HOOK_FILE, USER_HOOK_FILE, userPath } from './files.ts';
import { fileObstacles } from './hook/setup.ts';

export function faults(snapshot: Snapshot): Finding[] {
  const name = snapshot.scope === 'global' ? userFile(userPath(snapshot, USER_HOOK_FILE), snapshot) : HOOK_FILE;
  return fileObstacles(locate(snapshot, name), snapshot).flatMap(({ cause, ...found }) =>
    cause === 'broken' ? { code: 'file-invalid', name, ...found } : [],
  );
}
