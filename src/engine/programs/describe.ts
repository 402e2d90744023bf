import { remembering } from '../../basics/remembering.ts';
import { type Argument, literal, valuesOf } from './argument.ts';
import type { Row } from './row.ts';
import { programName, rowOf, subcommandsOf } from './table.ts';
import { canChange, commandStart, onlyReads, type Usage, usageOf } from './usage.ts';

const MOST_LAUNCHERS = 16;

/** These take any number of tasks and settings, so `make ci *` would allow `make ci release`. */
export const TAKES_GOALS = /(?:^|\/)(?:make|just|task|gradlew?|mvnw?|rake|sbt|lein|turbo)$/;

/** The command that a wrapper, a runner or a proxy is given. Empty if it still waits for one; undefined if it takes none. */
export function launched({ rest, marks, operands, dashes }: Usage): Argument[] | undefined {
  if (!rest) return marks.has('open') && dashes !== undefined ? operands.slice(dashes) : undefined;
  const { role, args } = rest;
  const tool = role === 'task' ? rowOf(programName(args[0]?.value ?? '')) : undefined;
  if (role !== 'command' && role !== 'module' && !(tool && !tool.marks.includes('system'))) return undefined;
  return args.slice(commandStart(args, { marks }));
}

interface Description {
  /** The wrappers, runners and proxies in front, with their options: `uv run`, `pnpm --filter api exec`, `rtk`. */
  launcher: string[];
  /** The program and the words that name its subcommand or task, with any options between them. */
  command: string[];
  rest: string[];
  /** With these arguments, it changes nothing. */
  onlyReads: boolean;
  /** For a subcommand that only reads, the program's others that do so with any arguments. The nearest come first. */
  siblings: string[];
}

/** Every subcommand under a row, each in its first spelling, after the row itself. */
export const commandsUnder = (row: Row, path: string[] = []): { path: string[]; row: Row }[] => [
  { path, row },
  ...subcommandsOf(row).flatMap((child) => commandsUnder(child, [...path, child.name])),
];

const siblingsOf = remembering((own: string): string[] => {
  const command = own.split(' ');
  const top = rowOf(command[0] ?? '');
  const parent = `${command.slice(0, -1).join(' ')} `;
  const readers = (top ? commandsUnder(top, [top.name]) : [])
    .filter(({ row }) => row.marks.includes('reader') && row.below.length === 0 && !canChange(row))
    .map(({ path }) => path.join(' '))
    .filter((name) => name !== own);
  return [...readers.filter((name) => name.startsWith(parent)), ...readers.filter((name) => !name.startsWith(parent))];
});

/** How many words after the last known subcommand still name the job, as `build` does in `npm run build`. */
function namingWords({ row, command, listed, marks }: Usage): number {
  if (/^(?:aws|gcloud|az)$/.test(command.join(' '))) return command[0] === 'aws' ? 2 : 3;
  const takesTask = row.name === 'run' || row.name === 'task' || row.verbs.length > 0 || row.operands.includes('task');
  return !marks.has('system') && (!listed || takesTask || row.below.length > 0) ? 1 : 0;
}

/** Takes a simple command apart as a person would, to find the prefix that a rule should name. */
export function describeCommand(words: readonly string[]): Description {
  let args = words.map(literal);
  let usage = usageOf(args);
  for (let depth = 0; depth < MOST_LAUNCHERS; depth++) {
    const inner = launched(usage);
    if (!inner?.length) break;
    [args, usage] = [inner, usageOf(inner)];
  }
  const { rest, operands } = usage;
  const candidates = rest?.role === 'task' ? rest.args : operands;
  const plain = candidates.findIndex(({ value }) => !/^[a-z][\w:-]*$/i.test(value));
  const last =
    rest?.role === 'script'
      ? rest.args[0]
      : candidates.slice(0, Math.min(namingWords(usage), plain < 0 ? 3 : plain)).at(-1);
  // After an option of which we know nothing, a word may be its value.
  const isValue = last && usage.unknownOptions.some((option) => args.indexOf(option) < args.indexOf(last)) && !rest;
  const end = last && !isValue ? args.indexOf(last) + 1 : usage.commandEnd;
  const reads = onlyReads(usage) && !rest;
  return {
    launcher: words.slice(0, words.length - args.length),
    command: valuesOf(args.slice(0, end)),
    rest: valuesOf(args.slice(end)),
    onlyReads: reads,
    siblings: reads && usage.command.length > 1 ? siblingsOf(usage.command.join(' ')) : [],
  };
}
