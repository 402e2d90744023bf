import { readdirSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { Sandbox } from '../harness/sandbox.ts';
import { readBytes, stat } from '../host/disk.ts';

/** By absolute path: its mode, and a file's bytes. */
type Footprint = Map<string, string>;

const MAX_BYTES = 64 * 1024 * 1024;

function stateOf(path: string): string | undefined {
  const found = stat(path);
  return found && `${found.mode} ${found.kind === 'file' && readBytes(path, MAX_BYTES)?.toString('latin1')}`;
}

/** All that is in the repository and the home folder. */
export function footprint({ root, home }: Sandbox): Footprint {
  const under = (folder: string): string[] =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  return new Map([root, home].flatMap(under).map((path) => [path, stateOf(path) ?? '']));
}

/** A folder that the apply made stays if the CLI has since put files of its own in it, as it does in `~/.claude`. */
const isTakenOver = (path: string): boolean =>
  !basename(path).endsWith('setup-cli') && stat(path)?.kind !== 'file' && readdirSync(path).length > 0;

/** Of the paths that the apply changed, those that are not now as they were before it. */
export function notRestored({ base }: Sandbox, before: Footprint, applied: Footprint): string[] {
  return [...new Set([...before.keys(), ...applied.keys()])]
    .filter((path) => before.get(path) !== applied.get(path) && before.get(path) !== stateOf(path))
    .filter((path) => before.has(path) || !isTakenOver(path))
    .map((path) => relative(base, path));
}
