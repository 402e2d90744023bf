import { oncePer } from '../../basics/collections.ts';
import { once, remembering } from '../../basics/remembering.ts';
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
const GROUPS: [rows: Rows, shared: string][] = [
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

const allKeys = once(() => GROUPS.flatMap(([rows]) => rows.match(/^[^\s#].*?(?=:\s)/gm) ?? []));

/** The rows whose key starts with this program, less that word. */
function entriesIn(rows: Rows, name: string, shared: string): Row['below'] {
  const entries: Row['below'] = [];
  for (let at = rows.indexOf(name); at >= 0; ) {
    const start = rows.lastIndexOf('\n', at) + 1;
    let end = rows.indexOf('\n', at);
    while (rows[end + 1] === ' ') end = rows.indexOf('\n', end + 1);
    const row = rows.slice(start, end).replaceAll('\n', ' ');
    const colon = row.indexOf(': ');
    const words = row.slice(0, colon).split(' ');
    if (words.shift()?.split('|').includes(name)) entries.push({ words, tokens: `${shared} ${row.slice(colon + 2)}` });
    at = rows.indexOf(name, end);
  }
  return entries;
}

function rowFrom(name: string, entries: Row['below']): Row {
  const row = emptyRow(name);
  for (const entry of entries) entry.words.length > 0 ? row.below.push(entry) : addTokens(row, entry.tokens);
  return row;
}

const findProgram = remembering((name: string): Row | undefined => {
  const entries = /^[^\s#]+$/.test(name) ? GROUPS.flatMap((group) => entriesIn(group[0], name, group[1])) : [];
  return entries.length > 0 ? rowFrom(name, entries) : undefined;
});

/** `python3.12` has the row of `python`, `mkfs.ext4` that of `mkfs`, and `Remove-AzVM` that of `remove-az`. */
const familyOf = (program: string): string =>
  program
    .replace(/(?<=^mkfs)\..*|(?<=^remove-az).*|(?<=[a-z])[\d.]{1,8}$|(?:-[\d.]{1,12})?\.jar$/, '')
    .replace(/^remove-(?:s3bucket|(?:ec2|rds|cfn|eks|ecs|ddb|lm)\w+)$/, 'remove-aws');

export const rowOf = remembering(
  (program: string): Row | undefined => findProgram(program) ?? findProgram(familyOf(program)),
);

const tableWords = once(() => new Set(allKeys().join().toLowerCase().split(/[ |,]/)));

/** Whether a word in lower case may name a program or a subcommand that has a row. */
export function isTableWord(word: string): boolean {
  const family = familyOf(word);
  return tableWords().has(word) || (tableWords().has(family) && findProgram(family) !== undefined);
}

/** In a key, `rm,remove` is one subcommand with two spellings, and `rm|remove` is two subcommands. */
const spellingsIn = ({ words: [word = ''] }: Row['below'][number]): string[][] =>
  word.split('|').map((names) => names.split(','));

export function subcommandOf(row: Row, word: string): Row | undefined {
  const entriesFor = (typed: string): Row['below'] =>
    row.below.filter(
      (entry) => entry.words[0]?.includes(typed) && spellingsIn(entry).some((names) => names.includes(typed)),
    );
  if (row.below.length === 0 || row.parsed.has(word)) return row.parsed.get(word);
  const name = entriesFor(word)
    .flatMap(spellingsIn)
    .find((names) => names.includes(word))?.[0];
  const entries = name ? entriesFor(name).map(({ words, tokens }) => ({ words: words.slice(1), tokens })) : [];
  const child = name ? rowFrom(name, entries) : undefined;
  // A row for `gcloud storage rm` must not hide the verb in `gcloud storage buckets delete`.
  if (child && child.below.length === entries.length) child.verbs = row.verbs;
  row.parsed.set(word, child);
  return child;
}

export const subcommandsOf = oncePer((row: Row): Row[] =>
  [...new Set(row.below.flatMap(spellingsIn).map(([name = '']) => name))].flatMap(
    (name) => subcommandOf(row, name) ?? [],
  ),
);

export const knownPrograms = once((): string[] => [
  ...new Set(allKeys().flatMap((key) => key.replace(/ .*/, '').split('|'))),
]);

/** `git` for `/usr/bin/git` and `Git.exe`, `npm` for `npm@10`, and `railway` for `@railway/cli`. */
export const programName = remembering((word: string): string =>
  (/^@([\w-]+)\/cli(?:@|$)/.exec(word)?.[1] ?? word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1))
    .toLowerCase()
    .replace(/^npm:|\.(?:exe|cmd|bat)$|(?<=.)(?:@|==)[^@]*$/, ''),
);
