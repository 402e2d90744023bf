import type { SetupRecord } from './record.ts';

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
  /** Whose files a plan writes: this repository's, or with `--global` the user's. */
  scope: 'repository' | 'global';
  /** Where `OWN_FOLDER` is for this scope: in the git common dir, or the user's state folder. */
  ownFolder: string;
  checkout: string;
  root: string;
  commonDir: string;
  /** `cwd` then stands in for the checkout. */
  outsideRepository?: boolean;
  /** Whether `checkout` is a linked worktree. */
  linked: boolean;
  /** For a linked worktree: the repository is bare, or its main checkout cannot be found. */
  lacksMainCheckout?: boolean;
  /** For a submodule's linked worktree: the submodule's own checkout, which no CLI reads from here. */
  mainCheckout?: string;
  /** Every checkout that exists, `root` first. */
  worktrees: string[];
  /** Asks git about a file that `tracked` does not cover. Each answer costs a process. */
  gitTracks(file: string): boolean;
  /** By target file. Filled only for a command that may create one. */
  ignored: Pick<ReadonlyMap<string, Ignored>, 'get'>;
  /** For this scope. */
  record: SetupRecord;
  /** What was applied with `--global`. */
  userRecord: SetupRecord;
  /** The Node.js binary, for hooks. */
  node: string;
  /** The path of one of the package's built files. */
  program(name: string): string;
}
