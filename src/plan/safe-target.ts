import { dirname, join } from 'node:path';
import { distinct } from '../basics/collections.ts';
import { Refusal, refusalAt } from '../basics/errors.ts';
import { containerOf } from '../documents/json.ts';
import { JSONC, readJson } from '../documents/json-read.ts';
import { isObject, valueAt } from '../documents/json-value.ts';
import { followLinks, locate } from '../engine/places.ts';
import { type Entry, GIT_FOLDER } from '../model/entry.ts';
import type { Target } from '../model/outcome.ts';
import type { Snapshot } from '../model/place.ts';
import { shellQuote } from '../text/quote.ts';

/** The folders on the way to a file, outermost first, in the form of `Entry.file`. */
export const foldersOf = (file: string): string[] =>
  file
    .split('/')
    .map((_, index, parts) => parts.slice(0, index).join('/'))
    .filter((folder) => folder !== '' && folder !== GIT_FOLDER);

/** The file to write. People keep user-level settings in a dotfile repository, so there a link is followed. */
export function pathToWrite(file: string, snapshot: Snapshot): string {
  const path = locate(snapshot, file);
  return snapshot.scope === 'global' ? followLinks(path, snapshot.disk) : path;
}

function checkUserFile(file: string, snapshot: Snapshot): void {
  const path = pathToWrite(file, snapshot);
  const found = snapshot.disk.stat(path);
  if (found?.kind === 'link')
    throw new Refusal(`${path} is a link that leads nowhere.`, 'Mend the link, or remove it.');
  if (found && found.kind !== 'file') throw new Refusal(`${path} is not a file.`, 'Move it away, then try again.');
  const locked = [path, dirname(path)].find((part) => ((snapshot.disk.stat(part)?.mode ?? 0o200) & 0o200) === 0);
  if (!locked) return;
  throw new Refusal(`${locked} is read-only.`, 'Make it writable, or add the rules where that file is generated.');
}

/** Refuses a file that is tracked, reached through a link, or outside this repository's own tree. */
function checkRepositoryFile(file: string, cli: string | undefined, snapshot: Snapshot): void {
  const path = locate(snapshot, file);
  const instead = cli
    ? ` Or leave it: after \`git setup-cli ${cli} --hooks --global\` the hook holds the asks and denies, and \`git setup-cli run ${cli} ITEM...\` passes all rules for one run.`
    : '';
  for (const part of [...foldersOf(file), file].map((part) => locate(snapshot, part))) {
    const kind = snapshot.disk.stat(part)?.kind;
    const expected = part === path ? 'file' : 'folder';
    if (kind === 'link') {
      throw new Refusal(
        `${part} is a symlink, and we never write through one.`,
        `Replace it with a real ${expected}.${instead}`,
      );
    }
    if (kind && kind !== expected) throw new Refusal(`${part} is not a ${expected}.`, 'Move it away, then try again.');
    if (kind === 'folder' && snapshot.disk.stat(join(part, '.git'))) {
      throw new Refusal(`${part} is a submodule or another repository.`, `Make it an ordinary folder.${instead}`);
    }
  }
  if (snapshot.tracked.has(path)) {
    throw new Refusal(
      `${path} is tracked by git, and we never write a tracked file.`,
      `Untrack it with \`git rm --cached ${shellQuote(file)}\`.${instead}`,
    );
  }
  if (snapshot.root === snapshot.home && !file.startsWith(GIT_FOLDER)) {
    throw new Refusal(
      `this repository is your home folder, so ${dirname(path)} holds your user-level settings.`,
      'Run it in the repository of a project, or add --global.',
    );
  }
}

export const checkPlace = (file: string, cli: string | undefined, snapshot: Snapshot): void =>
  snapshot.scope === 'global' ? checkUserFile(file, snapshot) : checkRepositoryFile(file, cli, snapshot);

/** Refuses a file that we could not splice these entries into, or out of. */
export function checkContent({ file, format }: Target, entries: readonly Entry[], snapshot: Snapshot): void {
  const path = locate(snapshot, file);
  const bytes = snapshot.disk.read(path);
  if (!bytes || format === 'whole') return;
  if (format === 'lines') {
    if (!bytes.includes(0)) return;
    throw new Refusal(`${path}:1: the file is not UTF-8 text; it looks like UTF-16.`, 'Save it as UTF-8.');
  }
  const { value, problem, lineOf } = readJson(bytes, path, format === 'jsonc' ? JSONC : {});
  if (problem) throw refusalAt(path, problem);
  for (const entry of distinct(entries, (entry) => containerOf(entry).join('\0'))) {
    const container = containerOf(entry);
    for (let depth = 0; depth <= container.length; depth++) {
      const keys = container.slice(0, depth);
      const found = valueAt(value, keys);
      const isList = entry.kind === 'element' && depth === container.length;
      if (found === undefined || (isList ? Array.isArray(found) : isObject(found))) continue;
      const [name, type] = [keys.join('.') || 'the top level', isList ? 'a list, [...]' : 'an object, {...}'];
      throw new Refusal(`${path}:${lineOf(keys)}: ${name} has the wrong type.`, `Make it ${type}.`);
    }
  }
}
