import { isAbsolute, resolve } from 'node:path';
import type { SimpleCommand } from '../../../engine/shell/parse.ts';
import type { Word } from '../../../engine/shell/word.ts';

/** What the guard knows of the machine. Paths reach it unnormalised, so that links resolve as they do for the shell. */
export interface World {
  cwd: string;
  home: string;
  cdpath: boolean;
  /** On Windows, where the shell has a root folder of its own. */
  gitBash: boolean;
  /** Undefined unless it is a folder that can be entered. */
  realFolder(path: string): string | undefined;
  /** Undefined if missing. */
  digestOf(path: string): string | undefined;
}

/** Every folder that the shell may be in, or undefined once there is no telling. */
export type Folders = string[] | undefined;

const MOST_FOLDERS = 32;

/** Git Bash's `/c/x` is `C:\x`. Where its other absolute paths lead depends on its mounts. */
const DRIVE = /^\/([a-z])(?:\/|$)/i;

/** The path that a word names from a folder. */
export function pathFrom(folder: string, { text, value }: Word, { home, gitBash }: World): string {
  if (gitBash && DRIVE.test(value)) return value.replace(DRIVE, '$1:/');
  if (text === '~' || text.startsWith('~/')) return home + value.slice(1);
  return isAbsolute(value) ? value : `${folder}/${value}`;
}

export const isKnown = ({ isStatic, text }: Word): boolean => isStatic && !/^~[^/]/.test(text);

/** `words` is the `cd` with any wrappers taken off. */
export function afterCd(folders: Folders, command: SimpleCommand, words: Word[], world: World): Folders {
  const [target, ...more] = words.slice(words[1]?.value === '--' ? 2 : 1);
  if (!folders || !target || more.length > 0 || !isKnown(target) || target.value.startsWith('-')) return undefined;
  if (world.cdpath && !/^(\.{0,2}\/|~)/.test(target.text)) return undefined;

  if (world.gitBash && target.value.startsWith('/') && !DRIVE.test(target.value)) return undefined;
  const paths = folders.map((folder) => pathFrom(folder, target, world));
  // After a link, `..` leads one way by name and another way on disk.
  const reached = paths.flatMap((path) => [resolve(path), world.realFolder(path) ?? resolve(path)]);
  const isPlain = words === command.words && command.within.length + command.redirects.length === 0 && !command.after;
  const surely = isPlain && paths.every((path) => world.realFolder(path) !== undefined);
  const next = [...new Set([...(surely ? [] : folders), ...reached])];
  return next.length > MOST_FOLDERS ? undefined : next;
}
