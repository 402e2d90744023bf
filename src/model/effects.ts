import type { Place } from './place.ts';

/** Where a command line starts. A `Place` will do. Without a disk, globs stay as typed and less is certain. */
export interface Surroundings
  extends Pick<Place, 'cwd' | 'home'>,
    Partial<Pick<Place, 'env' | 'platform' | 'disk' | 'checkout' | 'root'>> {
  /** Absent means bash. */
  shell?: 'bash' | 'powershell';
}

/** One start of a program or a builtin. `sudo env git push` is three. */
export interface Run {
  /** The simple command that it comes from, as typed. */
  text: string;
  /** `git` for `/usr/bin/git` and `Git.exe`. Empty for a bare redirect, and where it cannot be known. */
  program: string;
  /** After expansion, the program first. What cannot be known stays as typed. */
  words: string[];
  /**
   * What to match a shell rule against: `words` joined by spaces, also without the program's folder and without its
   * global options. `/bin/acme -v purge x` gives `acme -v purge x` and `acme purge x` too.
   */
  spellings: string[];
  /** Where part of a word cannot be known, the spellings up to there: `git pu` for `git pu$X`. Otherwise empty. */
  knownStarts: string[];
  /** Every folder that it may run in. Undefined once there is no telling. */
  folders: string[] | undefined;
  /** It changes no file, and starts nothing but what is listed after it. Its redirects are in `Effects.files`. */
  onlyReads: boolean;
  /** The line has set a variable, such as PATH or BASH_ENV, that changes which code a name finds or loads. */
  steered: boolean;
  /** It may still be going when later ones start: it is in the background, or in a process substitution. */
  detached: boolean;
  /** The same for all that are in one pipeline or loop, where a later one can act before an earlier one. */
  group?: number;
}

export interface FileUse {
  /** `run` is a file that is executed or loaded as code. A move is a `read`, a `remove` and a `write`. */
  access: 'read' | 'write' | 'remove' | 'run';
  /** Absolute, with links not followed. An unknown part, or a glob that matched nothing, stays as typed. */
  path: string;
  /** The word that named it, after expansion. */
  word: string;
  /** False if `path` has an unknown part or starts from an unknown folder, or if the program only may use it so. */
  certain: boolean;
  /** All that is under it too, as with `rm -r`, `cp -r` and `tar c`. */
  recursive: boolean;
  /** The last name is a glob that `find` looks for at any depth. */
  anyDepth?: boolean;
  /** Only its mode or owner changes. */
  keepsContent?: boolean;
  /** An index into `Effects.runs`. */
  run: number;
}

/** A recursive search that prints lines of files that it does not name. */
export interface Search {
  folder: string;
  /** Absent where they are not known, or where any line may be printed. Never run these in a backtracking engine. */
  patterns?: string[];
  syntax: 'basic' | 'extended' | 'fixed';
  ignoreCase: boolean;
  /** Globs. With any in `include`, only those files are searched. */
  include: string[];
  exclude: string[];
  /** Whether it also opens files that git ignores, and files whose name starts with a dot. */
  ignored: boolean;
  hidden: boolean;
  /** The files that it finds are changed, as in `grep -rl a . | xargs sed -i s/a/b/`. */
  changes?: boolean;
  run: number;
}

export interface Fetch {
  /** Lower case. Empty if it cannot be known. */
  host: string;
  run: number;
}

export type ActionName =
  | 'push'
  | 'discard'
  | 'drop'
  | 'erase-history'
  | 'remove-wide'
  | 'publish'
  | 'merge'
  | 'destroy'
  | 'sudo'
  | 'remote-code';

export interface ActionHit {
  action: ActionName;
  /** Its plain spelling, such as `npm publish` or `git reset --hard`. */
  command: string;
  /** The words that did it, as typed. */
  text: string;
  /** False where it hangs on something unknown, as in `rm -rf "$X"`. */
  certain: boolean;
  /** What to do instead, as a sentence. */
  instead: string;
  run: number;
}

export interface Unknown {
  /**
   * - program: which program starts, as in `$CMD x`
   * - code: text that is run but cannot be seen, as in `cat x | sh` or `eval "$X"`
   * - syntax: the shell would reject the line; the rest is what could be recovered
   * - limit: the line is too long or too tangled, and the rest is incomplete
   */
  kind: 'program' | 'code' | 'syntax' | 'limit';
  text: string;
}

/** What a command line would really do, taking every branch. */
export interface Effects {
  /** In the order that they start. */
  runs: Run[];
  files: FileUse[];
  searches: Search[];
  fetches: Fetch[];
  actions: ActionHit[];
  unknown: Unknown[];
}
