import { addTokens, emptyRow, type Row, type Rows } from './row.ts';
import { CLOUD } from './rows/cloud.ts';
import { FILES } from './rows/files.ts';
import { GIT } from './rows/git.ts';
import { INTERPRETERS } from './rows/interpreters.ts';
import { NETWORK } from './rows/network.ts';
import { PACKAGES } from './rows/packages.ts';
import { POWERSHELL } from './rows/powershell.ts';
import { RUNNERS, WRAPPERS } from './rows/wrappers.ts';

/** Each group of rows, with the tokens that all of them share. */
export const GROUPS: [rows: Rows, shared: string][] = [
  [FILES, '+system +abbreviates'],
  [WRAPPERS, '+system +abbreviates'],
  [RUNNERS, ''],
  [INTERPRETERS, ''],
  [GIT, ''],
  [NETWORK, ''],
  [PACKAGES, ''],
  [CLOUD, ''],
  [POWERSHELL, '+system +words +abbreviates'],
];

let unparsed: Map<string, [subcommands: string[], tokens: string][]> | undefined;
const parsed = new Map<string, Row>();

function index(): NonNullable<typeof unparsed> {
  if (unparsed) return unparsed;
  unparsed = new Map();
  for (const [rows, shared] of GROUPS) {
    for (const key in rows) {
      const words = key.split(' ');
      const entry: [string[], string] = [words.slice(1), `${shared} ${rows[key]}`];
      for (const program of words[0]?.split('|') ?? []) {
        if (!unparsed.get(program)?.push(entry)) unparsed.set(program, [entry]);
      }
    }
  }
  return unparsed;
}

function add(row: Row, [word, ...deeper]: string[], tokens: string): void {
  if (word === undefined) {
    addTokens(row, tokens);
    return;
  }
  // `rm,remove` is one subcommand with two spellings, and `rm|remove` is two subcommands.
  for (const spellings of word.split('|').map((names) => names.split(','))) {
    const name = spellings[0] ?? '';
    const child = row.subcommands.get(name) ?? emptyRow(name);
    for (const spelling of spellings) row.subcommands.set(spelling, child);
    add(child, deeper, tokens);
  }
}

export const knownPrograms = (): string[] => [...index().keys()];

/** `git` for `/usr/bin/git` and `Git.exe`, and `npm` for `npm@10`. On macOS and Windows, letter case is ignored. */
export const programName = (word: string): string =>
  word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat)$|(?<=.)@[^@]*$/, '');

/** `python3.12` has the row of `python`, and `mkfs.ext4` that of `mkfs`. */
export function rowOf(program: string): Row | undefined {
  const name = index().has(program) ? program : program.replace(/(?<=^mkfs)\..*|(?<=[a-z])[\d.]{1,8}$/, '');
  const entries = index().get(name);
  if (!entries || parsed.has(name)) return parsed.get(name);
  const row = emptyRow(name);
  for (const [subcommands, tokens] of entries) add(row, subcommands, tokens);
  parsed.set(name, row);
  return row;
}
