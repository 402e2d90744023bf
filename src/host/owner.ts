import { lchownSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';

interface Owner {
  uid: number;
  gid: number;
}

/** Whose a new file should be. Under sudo that is the owner of its folder, who could not use it if it were root's. */
export function ownerOfNew(path: string): Owner | undefined {
  if (process.geteuid?.() !== 0) return undefined;
  const { uid, gid } = statSync(dirname(path));
  return uid === 0 ? undefined : { uid, gid };
}

export function giveToOwner(path: string): void {
  const owner = ownerOfNew(path);
  if (owner) lchownSync(path, owner.uid, owner.gid);
}

/** Makes a folder and its missing parents, each for the owner of the folder above. Gives those made, innermost first. */
export function makeFolder(path: string): string[] {
  const first = mkdirSync(path, { recursive: true });
  if (first === undefined) return [];
  const made: string[] = [];
  for (let folder = path; folder.length >= first.length; folder = dirname(folder)) made.push(folder);
  for (const folder of made.toReversed()) giveToOwner(folder);
  return made;
}
