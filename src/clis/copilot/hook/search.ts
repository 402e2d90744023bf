import { join } from 'node:path';
import ignore from 'ignore';
import { coveredFiles, pathAnswers } from './paths.ts';
import { type Answer, ask, hasRules } from './rules.ts';
import type { World } from './world.ts';

export interface Search {
  /** A ripgrep expression. Absent where it is not known. */
  pattern?: string;
  /** Only files that match it are searched. */
  glob?: string;
  ignoredToo: boolean;
}

/** True too where JavaScript cannot read the expression, or the file. */
function mayPrint(path: string, pattern: string, { disk }: World): boolean {
  try {
    return new RegExp(pattern, 'imsu').test(new TextDecoder().decode(disk.read(path)));
  } catch {
    return true;
  }
}

/** A search prints lines of files that it never names, so it asks when one of them is under a read rule. */
export function searchAnswers(folder: string, { pattern, glob, ignoredToo }: Search, world: World): Answer[] {
  const { disk, rules } = world;
  if (!hasRules(rules, 'read') || disk.stat(disk.realpath(folder) ?? folder)?.kind !== 'folder') return [];
  const files = world.filesUnder(folder, ignoredToo);
  if (!files) return [ask(`cannot tell which files a search of ${folder} would read.`)];
  const wanted = glob && !/[{!/]/.test(glob) ? ignore().add(glob) : undefined;
  const file = coveredFiles(folder, files, world).find(
    (name) =>
      (wanted?.ignores(name) ?? true) && (pattern === undefined || mayPrint(join(folder, name), pattern, world)),
  );
  if (file === undefined) return [];
  const [hit] = pathAnswers('read', join(folder, file), world);
  return [ask(`the search would read ${file}, and ${hit?.reason} Search a narrower folder.`)];
}
