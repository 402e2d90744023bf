import type { Search } from '../../model/effects.ts';

/** What flows through a pipe, a substitution or a file that the line writes. */
export interface Stream {
  /** The part that is known. */
  text: string;
  /** `text` is all of it. */
  complete: boolean;
  /** Some of it came from the network. */
  downloaded?: boolean;
  /** It lists these files, as `find` does. */
  names?: Argument[];
  /** It lists the files that these searches find, as `grep -rl` and `git ls-files` do. */
  listed?: Search[];
  /** It is the content of this file. */
  file?: Argument;
  /** It is git's account of uncommitted work: a diff, or the names of changed or untracked files. */
  uncommitted?: boolean;
  /** It is what git has stored for this path, or that object's name: `git show HEAD:a`, `git rev-parse HEAD:a`. */
  storedAs?: Argument;
}

/** One word as a program receives it. */
export interface Argument {
  /** What cannot be known stays as typed. */
  value: string;
  /** Where the first such part starts. */
  unknownFrom?: number;
  /** The glob that it came from, or still is. */
  glob?: string;
  /** It holds the output of a substitution that could not be worked out. */
  holds?: Stream;
  /** It names a pipe, as `<(...)` does. */
  pipe?: Stream;
  /** It stands for the files that `find` selects under a folder: all of them, or with `some` a part. */
  found?: { folder: Argument; name?: string; some: boolean };
}

export const literal = (value: string): Argument => ({ value });

export const unknown = (typed: string): Argument => ({ value: typed, unknownFrom: 0 });

export const isKnown = ({ unknownFrom }: Argument): boolean => unknownFrom === undefined;

export const valuesOf = (args: readonly Argument[]): string[] => args.map(({ value }) => value);

/** The part after an option's name, as in `--file=x`. */
export function sliced(arg: Argument, start: number, end?: number): Argument {
  const unknownFrom = arg.unknownFrom === undefined ? undefined : Math.max(0, arg.unknownFrom - start);
  return { ...arg, value: arg.value.slice(start, end), unknownFrom, glob: undefined };
}

export function joined(args: readonly Argument[], separator = ' '): Argument {
  const first = args.findIndex((arg) => !isKnown(arg));
  const value = valuesOf(args).join(separator);
  if (first < 0) return { value };
  const before = args.slice(0, first).reduce((length, arg) => length + arg.value.length + separator.length, 0);
  const holds = (args.find((arg) => arg.holds?.downloaded) ?? args[first])?.holds;
  return { value, unknownFrom: before + (args[first]?.unknownFrom ?? 0), holds };
}
