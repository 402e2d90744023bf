import { posix } from 'node:path';
import type { Run } from '../../model/effects.ts';
import { type Argument, isKnown, literal, valuesOf } from '../programs/argument.ts';
import { programName } from '../programs/table.ts';
import { canChange, isIdle, onlyReads, type Usage, usageOf } from '../programs/usage.ts';
import { COMMAND_COST, deeper, type Scope, type Shell, spend } from './state.ts';

/** Empty if the word may name any program. `$DIR/git` is still git. */
export function programOf(arg: Argument | undefined): string {
  const name = programName(arg?.value ?? '');
  return arg && (!isKnown(arg) || arg.glob === arg.value) && /[$`)}*?\]]/.test(name) ? '' : name;
}

const isOption = ({ value }: Argument): boolean => /^-./.test(value);
const MOST_OPTIONS = 8;

/** What may be left once the leading options are gone, as any of them may take a value. */
function pastOptions(args: Argument[]): Argument[][] {
  const starts = new Set([0]);
  for (const at of starts) {
    const arg = args[at];
    if (!arg || !isOption(arg) || at > 4 * MOST_OPTIONS) continue;
    starts.add(at + 1);
    const value = args[at + 1];
    if (!/=|^--$/.test(arg.value) && value && !isOption(value)) starts.add(at + 2);
  }
  return [...starts].filter((at) => at > 0 && args[at] && !isOption(args[at])).map((at) => args.slice(at));
}

/** The arguments in other orders that mean the same: `-C x push origin -f` is also `push -f origin`, and `commit -qn` starts with `-n`. */
function rearranged(args: Argument[], usage: Usage): Argument[][] {
  const { command, commandEnd, operands, row, rest, listed, marks } = usage;
  const path = command.slice(1).map((value) => ({ value }));
  const tail = args.slice(commandEnd);
  if (rest || (marks.has('system') && path.length === 0 && row.below.length === 0))
    return path.length > 0 ? [[...path, ...tail]] : [];
  const isOperand = new Set(operands);
  const options = tail.filter((arg) => !isOperand.has(arg));
  const flags = [...options.filter(isOption), ...usage.joinedFlags.map(literal)].slice(0, 2 * MOST_OPTIONS);
  const flagFirst = path.length > 0 ? flags.map((flag) => [flag, ...tail.filter((arg) => arg !== flag)]) : [];
  const hasUnknownOptions = !listed || usage.unknownOptions.length > 0;
  const leading = path.length > 0 ? [tail] : hasUnknownOptions ? pastOptions(tail) : [];
  // `acme db --force drop` is `acme db drop --force`.
  const [word] = tail;
  const inner = !listed && word && !isOption(word) ? pastOptions(tail.slice(1)).map((left) => [word, ...left]) : [];
  const moved = options.length > 0 ? [[...operands, ...options], ...flagFirst] : [];

  return [...leading, ...inner, ...moved].map((left) => [...path, ...left]);
}

/** `/usr/bin/Git.exe` is also `Git.exe` and `git`, and `tools/a.sh` is also `./tools/a.sh`. */
function namesOf({ value }: Argument, program: string, { command: [listedName = ''] }: Usage): string[] {
  if (value === program && value === listedName) return [value];
  const path = posix.normalize(value);
  const names = [value];
  if (value.includes('/')) names.push(path, /^\.{0,2}\//.test(path) ? path : `./${path}`);
  if (program) names.push(posix.basename(path), program, listedName);
  return [...new Set(names)];
}

function spell(args: Argument[], program: string, usage: Usage, scope: Scope): Pick<Run, 'spellings' | 'knownStarts'> {
  const first = args[0] as Argument;
  const names = namesOf(first, program, usage);
  const spellings = new Set<string>();
  const knownStarts = new Set<string>();
  for (const rest of [args.slice(1)].concat(rearranged(args, usage))) {
    let text = '';
    let start: string | undefined;
    for (const { value, unknownFrom } of rest) {
      if (unknownFrom !== undefined) start ??= `${text} ${value.slice(0, unknownFrom)}`;
      text += ` ${value}`;
    }
    for (const name of names) {
      spend(scope, text.length / 8);
      spellings.add(name + text);
      if (start !== undefined && program) knownStarts.add(name + start);
    }
  }
  // `node bin/acme purge` is `bin/acme purge`.
  const script = usage.rest?.role === 'script' && !usage.marks.has('string') && !isIdle(usage) ? usage.rest.args : [];
  if (/\w/.test(programOf(script[0])))
    for (const text of spell(script, programOf(script[0]), usageOf(script), deeper(scope)).spellings)
      spellings.add(text);
  if (!program) knownStarts.add(programName(first.value.slice(0, first.unknownFrom ?? first.value.search(/[*?[]/))));
  return { spellings: [...spellings], knownStarts: [...knownStarts] };
}

/** A word that cannot be known may be the option that makes a reader write, as in `sort $X`. */
function mayHideOption(args: Argument[], { row }: Usage): boolean {
  const isOpen = args.some(({ unknownFrom, value }) => unknownFrom === 0 || (unknownFrom && value.startsWith('-')));
  return isOpen && canChange(row);
}

/** Lists a run, and gives its index. With no words, it is a bare redirect. */
export function addRun(args: Argument[], shell: Shell, scope: Scope, usage?: Usage): number {
  spend(scope, COMMAND_COST + 10 * args.length);
  const program = programOf(args[0]);
  const { spellings, knownStarts } =
    usage && scope.trace.withSpellings ? spell(args, program, usage, scope) : { spellings: [], knownStarts: [] };
  const run: Run = {
    text: scope.text,
    program,
    words: valuesOf(args),
    spellings,
    knownStarts,
    folders: shell.folders,
    onlyReads: !usage || (onlyReads(usage) && !mayHideOption(args, usage) && !isOwnFile(args[0])),
    steered: shell.steered,
    detached: scope.detached,
    group: scope.group,
  };
  return scope.trace.effects.runs.push(run) - 1;
}

/** `./cat` is not the system's `cat`. */
const isOwnFile = (arg: Argument | undefined): boolean => !/^(?:(?:\/usr)?\/bin\/)?[^/\\]*$/.test(arg?.value ?? '');
