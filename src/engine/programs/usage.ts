import { matchesWildcard } from '../../text/wildcard.ts';
import type { Argument } from './argument.ts';
import { readOption } from './options.ts';
import { emptyRow, isRest, type Mark, optionsOf, type RestRole, type Role, type Row } from './row.ts';
import { programName, rowOf, subcommandOf } from './table.ts';

/** A command's words, read as its program reads them. */
export interface Usage {
  /** The program and its subcommands, each in its first spelling. */
  command: string[];
  /** The program has a row. */
  listed: boolean;
  /** That of the last subcommand. */
  row: Row;
  /** The index of the first word after the last subcommand. */
  commandEnd: number;
  /** Each with what set it: `discard` with `--hard` in `git reset --hard`, and `push` with nothing in `git push`. */
  marks: Map<Mark, string>;
  /** Those of options, then the operands. */
  values: { role: Role; arg: Argument; option?: string }[];
  operands: Argument[];
  /** How many operands came before `--`. */
  dashes?: number;
  /** The command, script or line that it starts, with all that follows. `args` is empty if that is missing. */
  rest?: { role: RestRole; args: Argument[] };
  /** The options that the row does not list. */
  unknownOptions: Argument[];
  /** The listed flags that share a word with others: `-n` in `git commit -qn`. */
  joinedFlags: string[];
}

/** How a program reads options is the same for all its subcommands. */
const INHERITED: Mark[] = ['abbreviates', 'words', 'system'];

export function withRole({ values }: Usage, ...roles: Role[]): Argument[] {
  const args: Argument[] = [];
  for (const { role, arg } of values) if (roles.includes(role)) args.push(arg);
  return args;
}

export const optionValue = ({ values }: Usage, option: string): Argument | undefined =>
  values.findLast((value) => value.option === option)?.arg;

function enter(row: Row, usage: Usage): void {
  for (const mark of usage.row.marks) if (!INHERITED.includes(mark)) usage.marks.delete(mark);
  for (const mark of row.marks) usage.marks.set(mark, '');
  usage.row = row;
}

function operandRoles({ row, marks, values }: Usage): Role[] {
  const isGiven = marks.has('given') || values.some(({ role }) => role === 'code');
  return isGiven && ['pattern', 'code', 'script'].includes(row.operands[0] ?? '')
    ? row.operands.slice(1)
    : row.operands;
}

const isOption = ({ value }: Argument, { marks }: Usage): boolean =>
  value.length > 1 && (value.startsWith('-') || (marks.has('shell') && /^\+[a-z]+$/i.test(value)));

export function usageOf(args: Argument[]): Usage {
  const program = programName(args[0]?.value ?? '');
  const top = rowOf(program);
  const usage: Usage = {
    command: [top?.name ?? program],
    listed: top !== undefined,
    row: top ?? emptyRow(program),
    commandEnd: 1,
    marks: new Map(),
    values: [],
    operands: [],
    unknownOptions: [],
    joinedFlags: [],
  };
  for (const mark of usage.row.marks) usage.marks.set(mark, '');
  let rows = [usage.row];
  const verbs: string[] = [];
  let hasVerb = false;
  for (let at = 1; at < args.length; at++) {
    const arg = args[at] as Argument;
    if (usage.dashes === undefined && arg.value === '--') {
      usage.dashes = usage.operands.length;
      continue;
    }
    if (usage.dashes === undefined && isOption(arg, usage)) {
      at = readOption(args, at, rows, usage);
      continue;
    }
    const { below, marks } = usage.row;
    const child = usage.operands.length === 0 && subcommandOf(usage.row, arg.value);
    if (child) {
      rows = marks.includes('ordered') ? [child] : [child, ...rows];
      enter(child, usage);
      usage.command.push(child.name);
      usage.commandEnd = at + 1;
      usage.dashes = undefined;
      continue;
    }
    // In `kubectl --new-option x delete` and `cargo +nightly publish`, the subcommand is still to come.
    const followsUnknown = usage.unknownOptions.at(-1) === args[at - 1] && !args[at - 1]?.value.includes('=');
    const next = args[at + 1];
    const isBeforeCommand = (): boolean =>
      next !== undefined &&
      below.length > 0 &&
      (isOption(next, usage) || subcommandOf(usage.row, next.value) !== undefined);
    if (usage.operands.length === 0 && (followsUnknown || arg.value.startsWith('+')) && isBeforeCommand()) continue;
    const roles = usage.operands.length < 4 ? operandRoles(usage) : [];
    const role = roles[usage.operands.length];
    if (isRest(role)) {
      usage.rest = { role, args: args.slice(at) };
      break;
    }
    usage.operands.push(arg);
    if (followsUnknown || usage.row.verbs.length === 0 || verbs.length > 16) continue;
    // The words after the verb are names: `gcloud sql instances delete config`.
    if (hasVerb && arg.value !== 'help') continue;
    verbs.push(arg.value);
    for (const verb of usage.row.verbs) {
      if (!verb.patterns.some((pattern) => matchesWildcard(pattern, arg.value))) continue;
      hasVerb = true;
      for (const mark of verb.marks) usage.marks.set(mark, verbs.join(' '));
    }
  }
  const roles = operandRoles(usage);
  const last = roles.at(-1) ?? 'maybe';
  usage.operands.forEach((arg, at) => {
    usage.values.push({ role: roles[at] ?? last, arg });
  });
  const awaited = roles.find(isRest);
  if (awaited) usage.rest ??= { role: awaited, args: [] };
  return usage;
}

export const isIdle = ({ marks }: Usage): boolean => marks.has('idle') || marks.has('help');

export function onlyReads(usage: Usage): boolean {
  const { marks } = usage;
  const changes =
    marks.has('writer') || marks.has('inplace') || withRole(usage, 'write', 'remove', 'setting').length > 0;
  return marks.has('reader') && !changes;
}

/** Whether some option would make a reader write, or start another program. */
export const canChange = (row: Row): boolean =>
  optionsOf(row).some(
    ({ role, marks }) =>
      /^(?:write|line|command|split)$/.test(role ?? '') || marks.includes('writer') || marks.includes('inplace'),
  );

/** Whether the word follows a long option that the row does not list, so that it may be that option's value. */
export function mayBeValue(word: Argument | undefined, args: Argument[], { unknownOptions }: Usage): boolean {
  const option = unknownOptions.at(-1);
  return option !== undefined && /^--[^=]+$/.test(option.value) && args[args.indexOf(option) + 1] === word;
}

/** Where the command starts among a wrapper's words: after the assignments, in `env A=1 make`. */
export function commandStart(words: Argument[], { marks }: Pick<Usage, 'marks'>): number {
  const start = marks.has('assigns') ? words.findIndex(({ value }) => !/^(?:\w+=|-$)/.test(value)) : 0;
  return start < 0 ? words.length : start;
}
