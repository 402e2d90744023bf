import { dirname, join, resolve } from 'node:path';
import { Refusal, unlessRefused } from '../../basics/errors.ts';
import type { Disk, Place, Stat } from '../../model/place.ts';
import { within } from '../../text/path.ts';

/** The files of a commit, or those of the work tree that could be committed. Paths are from the top, with slashes. */
export interface Tree {
  kindOf(path: string): 'file' | 'folder' | 'link' | 'submodule' | undefined;
  /** A file's bytes, a link's target, or a submodule's commit. */
  read(path: string): Buffer;
  namesIn(folder: string): string[];
  /** The files that have one of the CLIs' project names in their path, in any letter case. */
  projectFiles: string[];
}

/** Both revisions are read at this path, so that the result does not depend on the machine. */
export const ROOT = resolve('/repository');
export const HOME = resolve('/home/user');
const MAX_LINKS = 40;

export const fromRoot = (path: string): string => within(ROOT, path) ?? path;

/** A tree as a fresh clone on a machine that has nothing else, with a note of what readers asked for. */
export interface Revision {
  tree: Tree;
  disk: Disk;
  /** Each path that was asked for, and each that a link led to. */
  asked: Set<string>;
  /** The submodules, and the links out of the tree, that a reader ran into. */
  outsideParts: Set<string>;
}

export function revisionOf(tree: Tree): Revision {
  const [asked, outsideParts] = [new Set<string>(), new Set<string>()];

  /** Where a path leads. Undefined if that is nowhere, or nowhere that we can see. */
  function follow(path: string, lastToo: boolean): string | undefined {
    const inside = within(ROOT, path);
    if (inside === undefined) return undefined;
    asked.add(inside);
    const [done, todo]: [string[], string[]] = [[], inside.split('/')];
    const links: string[] = [];
    const leave = (): undefined => void (links.length > 0 && outsideParts.add(links.at(-1) ?? ''));
    for (let name = todo.shift(); name !== undefined; name = todo.shift()) {
      if (name === '' || name === '.') continue;
      if (name === '..') {
        if (done.pop() === undefined) return leave();
        continue;
      }
      const here = [...done, name].join('/');
      const kind = tree.kindOf(here);
      if (kind === 'submodule') outsideParts.add(here);
      if (!kind || kind === 'submodule') return undefined;
      if (kind === 'link' && (lastToo || todo.length > 0)) {
        const target = tree.read(here).toString();
        if (links.push(here) > MAX_LINKS || /^(?:[/\\]|\w:)/.test(target)) return leave();
        todo.unshift(...target.split('/'));
      } else done.push(name);
    }
    asked.add(done.join('/'));
    return done.join('/');
  }

  const kindAt = (path: string): Stat['kind'] => {
    const kind = path === '' ? 'folder' : tree.kindOf(path);
    return kind === 'submodule' ? 'folder' : (kind ?? 'other');
  };
  const statOf = (kind: Stat['kind']): Stat => ({ kind, mode: 0o755, uid: 1, gid: 1 });
  const isBareFolder = (path: string): boolean =>
    [HOME, dirname(HOME), dirname(ROOT), join(ROOT, '.git')].includes(path);
  const disk: Disk = {
    read(path) {
      const real = follow(path, true);
      if (real === undefined) return undefined;
      if (kindAt(real) !== 'file') throw new Refusal(`${fromRoot(path)} is not a regular file.`);
      return tree.read(real);
    },
    stat(path) {
      if (isBareFolder(path)) return statOf('folder');
      const real = follow(path, false);
      return real === undefined ? undefined : statOf(kindAt(real));
    },
    list(path) {
      const real = follow(path, true);
      if (real === undefined) return [];
      return tree.namesIn(real).map((name) => ({ name, kind: kindAt(real ? `${real}/${name}` : name) }));
    },
    realpath(path) {
      if (isBareFolder(path)) return path;
      const real = follow(path, true);
      return real === undefined ? undefined : join(ROOT, real);
    },
  };
  return { tree, disk, asked, outsideParts };
}

/** All of a tree is tracked. `alsoReads` is the CLI's, such as `.env`, which is no project file. */
export const placeIn = ({ disk, tree }: Revision, folder = '', alsoReads: string[] = []): Place => ({
  cwd: join(ROOT, folder),
  checkout: ROOT,
  root: ROOT,
  home: HOME,
  env: {},
  platform: process.platform,
  uid: 1,
  disk,
  tracked: new Set(
    [...tree.projectFiles, ...alsoReads.map((name) => join(folder, name))].map((path) => join(ROOT, path)),
  ),
});

/** Whether a path holds the same in both. A checkout may have turned line ends into CRLF. */
export function isSameIn(a: Tree, b: Tree, path: string): boolean {
  const kind = a.kindOf(path);
  if (kind !== b.kindOf(path)) return false;
  if (kind === undefined || kind === 'folder') return true;
  const text = (tree: Tree): string => tree.read(path).toString('latin1').replaceAll('\r\n', '\n');
  return unlessRefused(() => text(a) === text(b)) ?? false;
}
