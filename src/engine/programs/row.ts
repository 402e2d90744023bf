import { remembering } from '../../basics/remembering.ts';
import type { ActionName } from '../../model/effects.ts';

/**
 * Text, as the hook starts anew for each call and reads only the rows that a line names. A row is `KEY: TOKENS`, and goes
 * on in indented lines. `#` starts a comment. A key names commands, with alternatives for each word: `npm|pnpm exec|x`.
 *
 *   +reader            a mark that always holds
 *   -r|--recursive+m   a flag, which sets the mark `m`
 *   -o|--output=write  an option with a value, and that value's role; a bare `=` is `=text`
 *   -i?text            the same, but the value is optional and must be attached
 *   @delete-*+destroy  an operand that fits the pattern sets the mark
 *   pattern read       the roles of the operands in order; the last repeats, and the default is `maybe`
 *
 * A subcommand also has its parents' options. Rows for the same command add up.
 */
export type Rows = string;

/** What a program does with a word. */
export type Role =
  | 'text'
  | 'pair' // text, and so is the next word
  | 'maybe' // it may be a file that is read
  | 'read'
  | 'environment' // a file of variables for what it starts
  | 'write'
  | 'remove'
  | 'copy' // a source, or if it is the last, the destination
  | 'target' // the folder to copy or unpack into
  | 'archive'
  | 'folder' // it works from there
  | 'url'
  | 'data' // `@file` or `name=@file` is read
  | 'pattern'
  | 'include'
  | 'exclude'
  | 'glob' // `include`, or with a leading `!`, `exclude`
  | 'object' // a git revision, a path, or `revision:path`
  | 'setting'
  | 'method'
  | 'sql'
  | 'placeholder'
  | 'mount' // `here:there`, for a container
  | 'load' // a file or a package that is loaded as code
  | 'code' // in the interpreter's own language
  | 'line' // for a shell
  | 'split' // the first words of the command, as one
  | RestRole;

/** Options end at such a word, and all that follows belongs to it. */
export const REST_ROLES = [
  'command',
  'lines', // the rest, joined, is a line for a shell
  'script',
  'snippet', // as `code`
  'module', // a command that the interpreter finds by name
  'task', // a package's script, or else a program that the package installed
  'again', // arguments for the same program
] as const;
export type RestRole = (typeof REST_ROLES)[number];
export const isRest = (role: Role | undefined): role is RestRole => REST_ROLES.includes(role as RestRole);

export type Mark =
  | ActionName
  | 'reader' // it changes nothing, but for what its roles say
  | 'writer' // an option undoes `reader`
  | 'idle' // a dry run or a question: nothing is changed or started
  | 'help'
  | 'system' // part of the system, so no package installs it
  | 'abbreviates' // `--rec` is `--recursive`
  | 'words' // `-name` is one option, in any letter case
  | 'ordered' // its options come before the subcommand only
  | 'dashes' // after `--` come the script's arguments, and no script
  | 'assigns' // NAME=value may come before the command
  | 'inline' // the command runs in the same shell
  | 'elsewhere' // the command runs on another machine, or in a container
  | 'moves' // the command runs in folders that the program picks
  | 'shell'
  | 'powershell'
  | 'interpreter'
  | 'given' // an option gave the pattern or the program, so no operand does
  | 'string' // the script operand is the code itself
  | 'stdin' // the code comes from the standard input
  | 'encoded'
  | 'open' // it runs code of the caller's choice, in a way that the roles do not say
  | 'network' // it reaches a host of the caller's choice
  | 'passes' // it prints its input unchanged
  | 'searches'
  | 'recursive'
  | 'names' // it prints no content
  | 'inplace'
  | 'patches' // it changes the files that its input names
  | 'saves' // a download is named after its URL
  | 'consumes' // the sources are removed
  | 'links'
  | 'mirrors' // it removes what the source lacks
  | 'packs'
  | 'unpacks'
  | 'decodes'
  | 'creates' // its operands are new folders
  | 'permits' // it changes who may use a file, and not its content
  | 'reveals' // it prints the program's saved login
  | 'reverse'
  | 'gentle' // a reset that leaves the files alone
  | 'fixed'
  | 'extended'
  | 'caseless'
  | 'inverted'
  | 'ignored'
  | 'hidden'
  | 'unrestricted'
  | 'force'
  | 'delete'
  | 'replaces'
  | 'branch'
  | 'staged'
  | 'worktree'
  | 'paths'
  | 'patch'
  | 'reset'
  | 'update';

export interface Option {
  /** Its first spelling. */
  name: string;
  names: string[];
  role?: Role;
  optional: boolean;
  marks: Mark[];
}

export interface Row {
  /** Its first spelling. */
  name: string;
  marks: Mark[];
  /** The tokens of its options, which `optionsOf` reads. */
  optionTokens: string[];
  verbs: { patterns: string[]; marks: Mark[] }[];
  operands: Role[];
  /** The rows of its subcommands as the table has them, and those that were looked up. */
  below: { words: string[]; tokens: string }[];
  parsed: Map<string, Row | undefined>;
}

export const emptyRow = (name: string): Row => ({
  name,
  marks: [],
  optionTokens: [],
  verbs: [],
  operands: [],
  below: [],
  parsed: new Map(),
});

export function addTokens(row: Row, tokens: string): void {
  for (const token of tokens.split(' ')) {
    if (token[0] === '-') row.optionTokens.push(token);
    else if (token[0] === '+') row.marks.push(...marksIn(token));
    else if (token[0] === '@') row.verbs.push({ patterns: headOf(token).slice(1).split('|'), marks: marksIn(token) });
    else if (token) row.operands.push(token as Role);
  }
}

const headOf = (token: string): string => token.split('+', 1).join();
const marksIn = (token: string): Mark[] => token.split('+').slice(1) as Mark[];

const parsed = remembering((token: string): Option => {
  const head = headOf(token);
  const optional = head.includes('?');
  const sides = head.split(optional ? '?' : '=');
  const names = (sides[0] ?? '').split('|');
  return {
    name: names[0] ?? '',
    names,
    role: sides[1] === '' ? 'text' : (sides[1] as Role),
    optional,
    marks: marksIn(token),
  };
});

/** A line names few of a program's options, so only those that may hold `text` are parsed. */
export const optionsOf = ({ optionTokens }: Row, text = ''): Option[] =>
  optionTokens.filter((token) => token.includes(text)).map(parsed);

/** A later row has the last word. */
export const optionNamed = (row: Row, name: string): Option | undefined =>
  optionsOf(row, name).findLast(({ names }) => names.includes(name));

/** The spellings that begin so, each with its option. */
export const optionsStarting = (row: Row, start: string): [name: string, option: Option][] =>
  optionsOf(row, start)
    .flatMap(({ names }) => names.filter((name) => name.startsWith(start)))
    .map((name) => [name, optionNamed(row, name) as Option]);
