// Claude Code does not let root bypass permissions. So root starts it as `nobody`, who gets the sandbox for that start.
import { chmodSync, cpSync, existsSync, lchownSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { Refusal } from '../basics/errors.ts';
import { type Sandbox, throwawayFolder } from './sandbox.ts';

/** Who starts a CLI, and where they find the programs. */
export interface Account {
  user?: { uid: number; gid: number };
  node: string;
  program: string;
  PATH: string;
}

const NOBODY = { uid: 65534, gid: 65534 };

function giveTo(owner: typeof NOBODY, folder: string): void {
  lchownSync(folder, owner.uid, owner.gid);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) giveTo(owner, join(folder, entry.name));
    else lchownSync(join(folder, entry.name), owner.uid, owner.gid);
  }
}

/** Whether anyone may enter this folder, or run this file. */
const isOpen = (path: string): boolean =>
  (statSync(path).mode & 0o001) !== 0 && (dirname(path) === path || isOpen(dirname(path)));

const copies = new Map<string, string>();

/** The file or folder itself, or a copy under the same name if it is out of reach, as all that is in `/root` is. */
function withinReach(path: string): string {
  if (isOpen(path) && isOpen(realpathSync(path))) return path;
  const copy = copies.get(path) ?? join(throwawayFolder().path, basename(path));
  if (!copies.has(path)) {
    cpSync(realpathSync(path), copy, { recursive: true });
    const inside = readdirSync(dirname(copy), { recursive: true, encoding: 'utf8' });
    for (const name of ['.', ...inside]) chmodSync(join(dirname(copy), name), 0o755);
  }
  copies.set(path, copy);
  return copy;
}

export function lendToNobody({ base, env, program }: Sandbox, command: string): Account {
  if (!isOpen(dirname(base))) {
    throw new Refusal(
      `${command} refuses this mode to root, and no other user may enter ${dirname(base)}.`,
      'Set TMPDIR to a folder such as /tmp, or run verify as another user.',
    );
  }
  const [stubs = '', ...searched] = (env.PATH ?? '').split(delimiter);
  const cli = searched.map((folder) => join(folder, command)).find((file) => existsSync(file));
  const node = withinReach(process.execPath);
  const lent = [cli && withinReach(cli), node].flatMap((file) => (file ? dirname(file) : []));
  const real = realpathSync(program);
  giveTo(NOBODY, base);
  return {
    user: NOBODY,
    node,
    program: join(withinReach(dirname(real)), basename(real)),
    PATH: [stubs, ...lent, ...searched].join(delimiter),
  };
}

export const takeBack = ({ base }: Sandbox): void => giveTo({ uid: 0, gid: 0 }, base);
