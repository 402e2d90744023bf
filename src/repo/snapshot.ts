import { basename, dirname, join, relative, sep } from 'node:path';
import { GIT_FOLDER } from '../documents/entry.ts';
import type { Ledger } from '../plan/record.ts';
import { shellQuote } from '../text/quote.ts';

export interface Stat {
  kind: 'file' | 'folder' | 'link' | 'other';
  mode: number;
  uid: number;
  gid: number;
}

/** A read-only view of the disk, by absolute path. Each file is read once, so that all readers see the same bytes. */
export interface Disk {
  /** Follows links. Undefined if missing; a Refusal if unreadable, not a regular file or over `limit` (2 MiB). */
  read(path: string, limit?: number): Buffer | undefined;
  /** Does not follow a last link. */
  stat(path: string): Stat | undefined;
  /** Empty if the folder is missing or unreadable. */
  list(path: string): { name: string; kind: Stat['kind'] }[];
  /** Undefined if missing. */
  realpath(path: string): string | undefined;
}

/** Where a command runs, which need not be a repository. All paths are real and absolute. */
export interface Place {
  cwd: string;
  home: string;
  env: Readonly<Record<string, string | undefined>>;
  platform: NodeJS.Platform;
  /** Undefined on Windows. */
  uid: number | undefined;
  disk: Disk;
  /** Top of the checkout that holds `cwd`. */
  checkout?: string;
  /** The main checkout, or `checkout` where there is none to find, as in a worktree of a bare repository. */
  root?: string;
  /** Absolute paths of the CLIs' targets and `alsoReads` that git tracks, under `cwd`, `checkout` or `root`. */
  tracked: ReadonlySet<string>;
}

/** How git's ignore rules treat a file: `unignored` by a `!` line that outranks `info/exclude`, or neither. */
export type Ignored = { state: 'ignored' | 'visible' } | { state: 'unignored'; source: string };

/** All that a plan or a doctor check may know. */
export interface Snapshot extends Place {
  checkout: string;
  root: string;
  commonDir: string;
  /** Whether `checkout` is a linked worktree. */
  linked: boolean;
  /** Every checkout that exists, `root` first. */
  worktrees: string[];
  /** By target file. Filled only for a command that may create one. */
  ignored: ReadonlyMap<string, Ignored>;
  record: Ledger;
  /** The Node.js binary, for hooks. */
  node: string;
  /** The path of an installed hook program, built from `src/clis/<cli>/<name>.program.ts`. */
  program(name: string): string;
}

/** The absolute path of an `Entry.file`. */
export const locate = ({ root, commonDir }: Pick<Snapshot, 'root' | 'commonDir'>, file: string): string =>
  file.startsWith(`${GIT_FOLDER}/`) ? join(commonDir, file.slice(GIT_FOLDER.length)) : join(root, file);

/** How to start a command that must run at the top of the main checkout, from where the user stands. */
export const commandAtRoot = ({ cwd, root }: Pick<Snapshot, 'cwd' | 'root'>): string =>
  cwd === root ? 'git setup-cli' : `git -C ${shellQuote(relative(cwd, root))} setup-cli`;

/** Where a path leads once links are followed, whether or not it exists yet. */
export function followLinks(path: string, disk: Disk): string {
  const missing: string[] = [];
  for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
    const real = disk.realpath(folder);
    if (real !== undefined) return join(real, missing.reverse().join(sep));
    missing.push(basename(folder));
  }
  return path;
}

export function canRun(program: string, { disk, platform }: Place): boolean {
  const found = disk.stat(disk.realpath(program) ?? program);
  return found?.kind === 'file' && (platform === 'win32' || (found.mode & 0o111) !== 0);
}
