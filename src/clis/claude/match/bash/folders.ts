import { isAbsolute, resolve } from 'node:path';
import type { SimpleCommand } from '../../../../engine/shell/parse.ts';
import { expandHome, type MatchContext } from '../context.ts';
import type { Ruling } from '../decision.ts';
import { inWorkingFolder } from '../files.ts';
import { innerCommand } from './spellings.ts';

/** Where the commands of a line run. */
export interface Folders {
  /** The folder that relative paths are taken from. */
  folder: string;
  /** Other folders that a `cd` may have led to. Empty when Claude Code is sure of `folder`. */
  maybe: string[];
  /** For each of `maybe`, the position in the line of the `cd` that leads there. */
  positions?: number[];
  /** The line has more than one `cd`. */
  hasSeveralCds?: boolean;
  /** The line starts with its only `cd`, to a working folder that is named in full or from `./`. */
  spelledOut?: boolean;
  /** Why the line prompts for its `cd` alone. */
  check?: Ruling;
}

const programOf = ({ words }: SimpleCommand): string | undefined => innerCommand(words)[0]?.value;
const targetOf = ({ words }: SimpleCommand): string => innerCommand(words)[1]?.value ?? '~';

/** Claude Code drops a `cd` to the very folder that it is in. */
export const isIdleCd = ({ text }: SimpleCommand, { place }: MatchContext): boolean => text === `cd ${place.cwd}`;

export const isCd = (command: SimpleCommand): boolean => ['cd', 'pushd', 'popd'].includes(programOf(command) ?? '');

/** Bounds the work on a line that is nothing but `cd`. */
const MAX_FOLDERS = 8;

export function foldersOf(commands: SimpleCommand[], context: MatchContext): Folders {
  const { cwd, home } = context.place;
  const moves = commands.filter((command) => isCd(command) && !isIdleCd(command, context));
  const [first] = moves;
  if (!first) return { folder: cwd, maybe: [] };
  const maybe: string[] = [];
  for (const move of moves.slice(0, MAX_FOLDERS))
    maybe.push(resolve(maybe.at(-1) ?? cwd, expandHome(targetOf(move), home)));
  const [folder = cwd] = maybe;
  // `cd sub` could go anywhere by way of CDPATH, and `cd ./sub` cannot.
  const target = targetOf(first);
  const explicit = (isAbsolute(target) || /^\.(?:\/|$)/.test(target)) && !target.split('/').includes('..');
  const chained = commands.every(({ after, within }, index) => within.length === 0 && (index === 0 || after === '&&'));
  const reason =
    moves.length > 1
      ? 'the line changes folder more than once'
      : commands.some((command) => programOf(command) === 'git') && !(explicit && folder === cwd)
        ? "the line changes folder and runs git, which could run that folder's hooks"
        : undefined;
  const check: Ruling | undefined = reason ? { kind: 'checked', reason } : undefined;
  const hasSeveralCds = moves.length > 1;
  const positions = moves.slice(0, MAX_FOLDERS).map((move) => commands.indexOf(move));
  const spelledOut = !hasSeveralCds && first === commands[0] && explicit && inWorkingFolder([folder], context);
  return spelledOut && chained
    ? { folder, maybe: [], check }
    : { folder: cwd, maybe, positions, check, hasSeveralCds, spelledOut };
}

/** As seen by the command at this position: a later `cd` still leaves Claude Code unsure, but has led nowhere yet. */
export const whereAt = (where: Folders, position: number): Folders =>
  where.positions?.some((at) => at >= position)
    ? {
        ...where,
        maybe: where.maybe.map((folder, at) => ((where.positions?.[at] ?? 0) < position ? folder : where.folder)),
      }
    : where;
