import { dirname } from 'node:path';
import { Refusal } from '../../basics/errors.ts';
import type { Snapshot } from '../../model/place.ts';
import { absolute, within } from '../../text/path.ts';

export interface Folder {
  real: string;
  caution: string;
}

/** An extra folder as its real path. `from` is where a relative one starts. */
export function extraFolder(folder: string, from: string, { home, root, disk }: Snapshot): Folder {
  const typed = absolute(folder, from, home);
  const real = disk.realpath(typed);
  if (real === undefined) throw new Refusal(`the folder ${typed} does not exist.`, 'Create it, or correct the path.');
  if (disk.stat(real)?.kind !== 'folder')
    throw new Refusal(`${real} is not a folder.`, 'Name the folder that holds it.');
  if (real === dirname(real) || within(real, home) !== undefined) {
    const what = real === home ? 'is your home folder' : 'holds your home folder';
    throw new Refusal(`${real} ${what}, with your keys and settings.`, 'Name only the folder that the agent needs.');
  }
  const link = real === typed ? '' : ` (${typed} is a link to it)`;
  const where = within(root, real) === undefined ? 'outside this repository' : 'inside this repository';
  return { real, caution: `The extra folder ${real}${link} is ${where}.` };
}
