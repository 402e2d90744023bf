import { describeCommand } from '../../engine/programs/describe.ts';
import { rowOf } from '../../engine/programs/table.ts';
import { grantedScripts } from '../../engine/scripts.ts';
import { GIT_LOCAL } from '../../policy/tables/everyday.ts';
import { type Grant, type Shape, shellGrant } from './grant.ts';
import {
  isEverydayTask,
  isPlainWord,
  isRemoteProgram,
  isTaskName,
  namesCredential,
  namesReading,
  namesRisk,
} from './names.ts';
import type { Project } from './project.ts';
import { runnerOf, type TaskJudge } from './task-safety.ts';
import { CARVED_OUT, commands, HARMLESS_FLAG, TOOLCHAINS } from './tools.ts';
import { isHarmlessLead, type Words, wordsOf } from './words.ts';

// From one command to the rule that a careful person would write for it.

export interface Knowledge {
  project: Project;
  tasks: TaskJudge;
}

const TOOLS = new Map(
  TOOLCHAINS.flatMap((chain) =>
    [...commands(chain.usual), ...commands(chain.others), ...commands(chain.exact)].map(
      (command) => [command, { ...chain, isExact: commands(chain.exact).includes(command) }] as const,
    ),
  ),
);

const carvedOutOf = (command: string): string[] => [
  ...(CARVED_OUT[command] ?? []),
  ...GIT_LOCAL.rules().flatMap(({ narrows, pattern }) =>
    narrows === `${command} *` ? pattern.slice(command.length) : [],
  ),
];

const TOOL_PROGRAMS = new Set([...TOOLS.keys()].map((tool) => tool.split(' ')[0]));
const INSTALLED_AT = /^(?:\.\/)?(?:\.?venv\/bin|node_modules\/\.bin)\//;
/** These fetch a package of the name that they are given. */
const DOWNLOADS = /\b(?:npx|bunx|uvx|bun x|uv tool run)\b/;

function toolShape({ words, bare, upTo }: Words, lead: string, project: Project): Shape | undefined {
  const [program = '', ...args] = [bare[0]?.replace(INSTALLED_AT, ''), ...bare.slice(1)];
  const starts = [3, 2, 1, 0].map((count) => [program, ...args.slice(0, count)]);
  const start = starts.find((one) => TOOLS.has(one.join(' '))) ?? [];
  const tool = TOOLS.get(start.join(' '));
  if (!tool || (DOWNLOADS.test(lead) && !tool.installed)) return undefined;
  const { reason, usual, installed, files = [], isExact } = tool;
  if (isExact)
    return bare.slice(start.length).every((word) => HARMLESS_FLAG.test(word))
      ? { words, reason, exact: true }
      : undefined;
  // `uv run pytest` suggests `uv run ruff check`, but `bun test` does not suggest a bare `eslint`.
  const isPeer = (other: string): boolean =>
    installed && !rowOf(program) && program === bare[0]
      ? project.mentions(files, other) || !files.some(project.has)
      : other.startsWith(`${program} `);
  const [carved, relatives] = [carvedOutOf(start.join(' ')), commands(usual).filter(isPeer)];
  return { words: upTo(start.length), reason, carved, relatives, writes: program === 'mkdir' };
}

/** `gh pr view`, and the like. */
function hostReaderShape({ words }: Words): Shape | undefined {
  const command = words.slice(0, 3);
  const { onlyReads, siblings } = describeCommand(command);
  if (!/^(?:gh|glab)$/.test(words[0] ?? '') || !onlyReads || command.some((word) => word.startsWith('-')))
    return undefined;
  const relatives = siblings.filter((sibling) => /^\w+ (?:pr|mr|run|ci|issue) /.test(sibling));
  return { words: command, reason: 'only reads', relatives };
}

const TASK_STARTS =
  commands(`npm|pnpm|yarn|bun|mise|turbo|composer|pdm run, deno task, npm|pnpm|yarn|bun|turbo|composer|poe,
  mise|just|task|make|gradle|./gradlew|mvn|./mvnw|rake`);
/** These take any number of tasks, and settings that replace what a task runs. */
const TAKES_GOALS = /^(?:make|task|(?:\.\/)?(?:gradle|mvn)w?|rake|just|turbo)$/;
const GOAL_FLAG = /^(?:-[qskB]|-j\d*|--(?:quiet|offline|no-daemon|info|stacktrace)|clean|package|--filter=[\w@/-]+)$/;
const USUAL_TASKS = ['test', 'lint', 'build', 'check', 'typecheck', 'format'];
const MOST_CARVED = 8;

function taskShape({ words, bare, upTo }: Words, { project, tasks }: Knowledge): Shape | undefined {
  const start = TASK_STARTS.find((one) => `${bare.join(' ')} `.startsWith(`${one} `))?.split(' ');
  if (!start) return undefined;
  const [program = '', name = ''] = [bare[0], bare[start.length]];
  const runner = runnerOf(program);
  const isSafe = (one: string): boolean => isTaskName(one) && tasks.isSafe(runner, one);
  const defined = [...new Set(project.tasks.get(runner)?.map((task) => task.name) ?? USUAL_TASKS)];
  const shape = {
    reason: "a task of the project's",
    relatives: defined.filter(isEverydayTask).map((other) => [...upTo(start.length + 1).slice(0, -1), other].join(' ')),
  };
  const prefix = { ...shape, words: upTo(start.length + 1) };
  if (TAKES_GOALS.test(program)) {
    const goals = bare.slice(start.length).filter((word) => !GOAL_FLAG.test(word) || tasks.isDefined(runner, word));
    if (goals.length > 0 && goals.every(isSafe)) return { ...shape, words, exact: true };
    // `just test tests/a.py` has an argument, but `just test deploy` runs both.
    const unsafe = program === 'just' && isSafe(name) ? defined.filter((other) => other && !isSafe(other)) : undefined;
    if (!unsafe?.every(isTaskName) || unsafe.length > MOST_CARVED || goals.some((goal) => unsafe.includes(goal)))
      return undefined;
    return { ...prefix, carved: unsafe.map((other) => ` *${other}*`) };
  }
  // Without `run`, a name such as `add` or `exec` is the package manager's own command.
  const isOwnCommand =
    start.length === 1 &&
    program !== 'poe' &&
    (program === 'npm' ? name !== 'test' : !isEverydayTask(name) && !name.includes(':'));
  if (isOwnCommand || !isSafe(name)) return undefined;
  return { ...prefix, carved: program === 'mise' ? [' *:::*'] : [] };
}

/** A grant forbids edits to its script, so only one that is kept as a tool is granted, and no source file. */
function scriptShape({ words }: Words, { tasks }: Knowledge): Shape | undefined {
  const start = words.slice(0, /^(?:bash|sh|python3?|node|tsx|ruby)$/.test(words[0] ?? '') ? 2 : 1);
  const [script] = start.every(isPlainWord) ? grantedScripts(start.join(' ')).scripts : [];
  const isTool = script && /^(?:scripts?|bin|tools|hack)\/|^[^.].*\.sh$|^manage\.py$/.test(script);
  if (!isTool || !tasks.isSafeScript(script)) return undefined;
  if (script !== 'manage.py') return { words: start, reason: "a script of the project's" };
  const isCheck = /^(?:test|check)$/.test(words[start.length] ?? '');
  return isCheck ? { words: words.slice(0, start.length + 1), reason: "a script of the project's" } : undefined;
}

const isSubcommand = (word: string): boolean => /^[a-z][a-z-]*$/.test(word);
/** A word that names a program may be one that a wrapper starts. */
const isSafeSubcommand = (word: string): boolean =>
  isSubcommand(word) &&
  !namesRisk(word) &&
  !/^(?:run|do|x|call|get|read|find)$/.test(word) &&
  (namesReading(word) || !rowOf(word));

/** How many words start a program that we do not know. `cargo run --` starts the project's own. */
function strangerLength({ bare, upTo }: Words): number | undefined {
  const [program = ''] = bare;
  if (bare.slice(0, 3).join(' ') === 'cargo run --') return upTo(3).length;
  const isKnown = rowOf(program) || TASK_STARTS.includes(program) || TOOL_PROGRAMS.has(program);
  return /^[a-z][\w-]*$/.test(program) && !isKnown && !isRemoteProgram(program) && !namesRisk(program) ? 1 : undefined;
}

/** Of such a program, a subcommand that says that it reads, or that the user has approved. */
function strangerShape(command: Words, isApproved: boolean): Shape | undefined {
  const { words } = command;
  const length = strangerLength(command);
  if (!length) return undefined;
  const [first = '', second = '', third = ''] = words.slice(length);
  const through = (count: number, reason: string): Shape => ({ words: words.slice(0, length + count), reason });
  if (!second && /^--(?:version|help)$/.test(first)) return { words, reason: 'only reads', exact: true };
  if (!isSafeSubcommand(first) || [second, third].some(namesCredential)) return undefined;
  if (namesReading(first)) return through(1, 'reads, by its name');
  if (isSafeSubcommand(second) && namesReading(second)) return through(2, 'reads, by its name');
  if (!isApproved) return undefined;
  // With a second subcommand, the first is a group, which may hold `delete` too.
  if (!isSubcommand(second)) return through(1, 'you approved it');
  return isSafeSubcommand(second) ? through(2, 'you approved it') : undefined;
}

/** `typed` are a command's variables and words, with their quotes. */
export function commandGrant(typed: string[], knowledge: Knowledge, isApproved: boolean): Grant | undefined {
  const { project } = knowledge;
  const variables = typed.findIndex((word) => !/^\w+=/.test(word));
  if (variables < 0) return undefined;
  const launched = variables + describeCommand(typed.slice(variables)).launcher.length;
  // `pdm run lint` is a task before it is a runner, and in `pnpm vitest` the engine does not know the tool.
  for (const start of new Set([variables, launched, launched + 1, launched + 3])) {
    const [lead, command] = [typed.slice(0, start), wordsOf(typed.slice(start), project)];
    const isCommand = start <= launched && !DOWNLOADS.test(lead.join(' '));
    const other = (): Shape | undefined =>
      hostReaderShape(command) ??
      taskShape(command, knowledge) ??
      scriptShape(command, knowledge) ??
      strangerShape(command, isApproved);
    const shape =
      toolShape(command, lead.join(' '), project) ?? (isCommand || command.words[0] === 'turbo' ? other() : undefined);
    if (shape && isHarmlessLead(lead, project) && [...lead, ...shape.words].every(isPlainWord))
      return shellGrant(lead, shape);
  }
  return undefined;
}
