import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** From `folder` with forward slashes, or undefined for a path outside it. */
export function within(folder: string, path: string): string | undefined {
  const rest = relative(folder, path);
  return rest.split(sep)[0] === '..' || isAbsolute(rest) ? undefined : rest.replaceAll(sep, '/');
}

/** A path as the user would type it from `cwd`, or from home. */
export function shortPath(path: string, { cwd, home }: { cwd: string; home: string }): string {
  const [here, atHome] = [within(cwd, path), within(home, path)];
  if (here !== undefined) return here || '.';
  return atHome === undefined ? path : `~/${atHome}`;
}

/** A shell expands a leading `~`, but a file, a variable and `--add-dir=~/x` do not. */
export const absolute = (path: string, from: string, home: string): string =>
  /^~($|[/\\])/.test(path) ? join(home, path.slice(1)) : resolve(from, path);

/** A folder and those above it, nearest first, as far as `top` or the top of the disk. */
export const upFrom = (folder: string, top?: string): string[] =>
  folder === top || folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder), top)];

/** Linux's limit, so no folder on a disk has a longer path. */
export const LONGEST_PATH = 4096;
