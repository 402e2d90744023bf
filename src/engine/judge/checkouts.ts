import { dirname, join, resolve } from 'node:path';
import type { Place } from '../../model/place.ts';
import { LONGEST_PATH } from '../../text/path.ts';

export interface Checkout {
  top: string;
  commonDir: string;
  /** Whether its `.git` and its common dir are the user's own. */
  owned: boolean;
}

const MAX_POINTER_BYTES = 8192;

/**
 * Only an entry named `.git` counts, which no commit can hold. So a bare repository that came with a clone is never
 * taken for the user's, as it is by `git rev-parse`.
 */
function checkoutAt(top: string, { disk, uid }: Pick<Place, 'disk' | 'uid'>): Checkout | undefined {
  const dotGit = join(top, '.git');
  const entry = disk.stat(dotGit);
  if (!entry) return undefined;
  const pointer = (file: string): string | undefined => disk.read(file, MAX_POINTER_BYTES)?.toString().trim();
  const target = entry.kind === 'folder' ? undefined : pointer(dotGit)?.replace(/^gitdir: /, '');
  const gitDir = resolve(top, target ?? '.git');
  const commonDir = disk.realpath(target ? resolve(gitDir, pointer(join(gitDir, 'commondir')) ?? '.') : gitDir);
  if (commonDir === undefined) return undefined;
  return { top, commonDir, owned: uid === undefined || (entry.uid === uid && disk.stat(commonDir)?.uid === uid) };
}

/** Gives every checkout that holds a path, the innermost first. */
export function checkoutFinder(place: Pick<Place, 'disk' | 'uid'>): (path: string) => Checkout[] {
  const known = new Map<string, Checkout[]>();
  return (path) => {
    const unseen: string[] = [];
    let at = path;
    for (; !known.has(at) && unseen.at(-1) !== at; at = dirname(at)) unseen.push(at);
    let found = known.get(at) ?? [];
    for (const folder of unseen.reverse()) {
      const here = folder.length <= LONGEST_PATH && checkoutAt(folder, place);
      if (here) found = [here, ...found];
      known.set(folder, found);
    }
    return found;
  };
}
