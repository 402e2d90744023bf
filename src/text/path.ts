import { isAbsolute, relative, sep } from 'node:path';

/** From `folder` with forward slashes, or undefined for a path outside it. */
export function within(folder: string, path: string): string | undefined {
  const rest = relative(folder, path);
  return rest.split(sep)[0] === '..' || isAbsolute(rest) ? undefined : rest.replaceAll(sep, '/');
}
