import type { Function as FunctionNode } from 'unbash';
import { MAX_NESTING } from '../../basics/limits.ts';
import type { Effects, Surroundings, Unknown } from '../../model/effects.ts';
import { type Argument, type Stream, unknown } from '../programs/argument.ts';
import type { Usage } from '../programs/usage.ts';

/** What a variable may hold after the branches so far: each a list of words, or undefined where it was not set. */
export type Possible = (Argument[] | undefined)[];

/** What a shell carries from one command to the next. It is never changed in place. */
export interface Shell {
  /** `@` holds the positional parameters. */
  variables: ReadonlyMap<string, Possible>;
  functions: ReadonlyMap<string, { body: FunctionNode['body']; source: string }>;
  aliases: ReadonlyMap<string, string>;
  folders: string[] | undefined;
  /** Where `cd -` and `popd` lead. */
  previous?: string[];
  stack: (string[] | undefined)[];
  /** It has set one of the `STEERING` variables, as in `PATH=. make`. */
  steered: boolean;
  /** `set -e` */
  stopsOnError?: boolean;
  /** It has met `exit`, so it adds nothing where branches meet. */
  ended?: boolean;
}

/** What is gathered over a whole line. */
export interface Trace {
  effects: Effects;
  surroundings: Surroundings;
  withSpellings: boolean;
  /** What the line has put in files, by path. */
  written: Map<string, Stream>;
  madeFolders: Set<string>;
  /** git settings that the line has stored, by lower-case name. */
  gitSettings: Map<string, string>;
  /** What is left of the bounds on work, and on looks at the disk. */
  work: number;
  looks: number;
  groups: number;
  /** Lines that `trap` has set, to be run once the text that set them has ended. */
  traps: { line: string; shell: Shell; scope: Scope }[];
  /** For a program that runs a line or another program, as `sh -c` and `env` do. Importing them would make a cycle. */
  interpret(source: string, shell: Shell, scope: Scope): Result;
  start(args: Argument[], shell: Shell, scope: Scope): Result;
}

/** Where in the line a command stands. */
export interface Scope {
  trace: Trace;
  /** The text that positions in the syntax tree refer to. */
  source: string;
  /** The simple command, as typed. */
  text: string;
  stdin?: Stream;
  depth: number;
  detached: boolean;
  group?: number;
  /** On another machine or in a container, so its files are not ours. */
  elsewhere?: 'machine' | 'container';
  /** The folders of ours that the container sees. */
  mounts?: { here: string; there: string }[];
  /** It is a guess that this runs. */
  guessed?: boolean;
  /** The functions and aliases that are being run. */
  calling: string[];
}

export interface Result {
  /** The shell after success, and after failure. */
  ok: Shell;
  failed: Shell;
  output: Stream;
}

/** One program that starts. */
export interface Invocation {
  args: Argument[];
  usage: Usage;
  shell: Shell;
  scope: Scope;
  /** Its index in `Effects.runs`. */
  run: number;
}

export const NOTHING: Stream = { text: '', complete: true };
export const UNSEEN: Stream = { text: '', complete: false };

export const leaving = (shell: Shell, output: Stream = NOTHING): Result => ({ ok: shell, failed: shell, output });

export class OverLimit extends Error {}

/** Work is counted in characters. A command costs this much besides its own. */
export const COMMAND_COST = 250;

export function spend({ trace }: Scope, work: number): void {
  trace.work -= work;
  if (trace.work < 0) throw new OverLimit();
}

export function deeper(scope: Scope): Scope {
  if (scope.depth >= MAX_NESTING) throw new OverLimit();
  return { ...scope, depth: scope.depth + 1 };
}

export function cannotKnow(kind: Unknown['kind'], { trace, text }: Scope): void {
  const last = trace.effects.unknown.at(-1);
  if (last?.kind !== kind || last.text !== text) trace.effects.unknown.push({ kind, text });
}

export function concatenated(first: Stream, second: Stream): Stream {
  if (first === NOTHING || second === NOTHING) return first === NOTHING ? second : first;
  const names =
    first.names || second.names ? [...(first.names ?? []), ...(second.names ?? [])].slice(0, 64) : undefined;
  const downloaded = first.downloaded || second.downloaded;
  const uncommitted = first.uncommitted || second.uncommitted;
  return {
    text: first.text + second.text,
    complete: first.complete && second.complete,
    downloaded,
    uncommitted,
    names,
  };
}

/** Variables that decide which file a name finds, or that load other code into it. */
export const STEERING =
  /^(\w*PATH|HOME|PWD|IFS|ENV|BASH\w*|SHELLOPTS|PS4|(LD|DYLD|GIT|PYTHON|PERL|RUBY)\w*|NODE_OPTIONS)$/;

const MOST_VARIABLES = 500;
const MOST_VALUES = 16;
const MOST_FOLDERS = 32;

export function withVariable(shell: Shell, name: string, ...possible: Possible): Shell {
  if (shell.variables.size > MOST_VARIABLES) throw new OverLimit();
  const kept = possible.length > MOST_VALUES ? [...possible.slice(0, MOST_VALUES), [unknown(`$${name}`)]] : possible;
  const steered = shell.steered || STEERING.test(name);
  return { ...shell, variables: new Map(shell.variables).set(name, kept), steered };
}

function bothFolders(first: Shell['folders'], second: Shell['folders']): Shell['folders'] {
  if (first === second) return first;
  const all = first && second && [...new Set([...first, ...second])];
  return all && all.length <= MOST_FOLDERS ? all : undefined;
}

function bothVariables({ variables: first }: Shell, { variables: second }: Shell): Shell['variables'] {
  if (first === second) return first;
  const all = new Map(first);
  for (const name of new Set([...first.keys(), ...second.keys()])) {
    if (first.get(name) === second.get(name)) continue;
    const possible = new Set([...(first.get(name) ?? [undefined]), ...(second.get(name) ?? [undefined])]);
    all.set(name, possible.size > MOST_VALUES + 1 ? [[unknown(`$${name}`)]] : [...possible]);
  }
  return all;
}

const bothMaps = <T>(first: ReadonlyMap<string, T>, second: ReadonlyMap<string, T>): ReadonlyMap<string, T> =>
  first === second ? first : new Map([...first, ...second]);

/** The shell where two branches meet. */
export function merged(first: Shell, second: Shell, scope: Scope): Shell {
  if (first === second || !first.ended !== !second.ended) return first.ended ? second : first;
  spend(scope, 4 * (second.variables.size + second.functions.size + second.aliases.size));
  return {
    variables: bothVariables(first, second),
    functions: bothMaps(first.functions, second.functions),
    aliases: bothMaps(first.aliases, second.aliases),
    folders: bothFolders(first.folders, second.folders),
    previous: bothFolders(first.previous ?? [], second.previous ?? []),
    stack: first.stack.length > second.stack.length ? first.stack : second.stack,
    steered: first.steered || second.steered,
    stopsOnError: first.stopsOnError && second.stopsOnError,
    ended: first.ended,
  };
}
