import { resolve } from 'node:path';
import { describeCommand } from '../../engine/programs/describe.ts';
import { rowOf } from '../../engine/programs/table.ts';
import { grantedScripts } from '../../engine/scripts.ts';
import { GIT_LOCAL } from '../../policy/tables/everyday.ts';
import { within } from '../../text/path.ts';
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
import { CARVED_OUT, commands, HARMLESS_FLAG, HARMLESS_VARIABLE, LAUNCHERS, OWN_OPTIONS, TOOLCHAINS } from './tools.ts';

// From one command to the rule that a careful person would write for it.

export interface Knowledge {
  project: Project;
  tasks: TaskJudge;
}

/** A command's words, less the harmless options among its first ones. `upTo(n)` is as typed, through the nth of those. */
interface Parsed {
  words: string[];
  bare: string[];
  upTo(count: number): string[];
}

const isInside = (path: string, { root }: Project): boolean => within(root, resolve(root, path)) !== undefined;

function parsed(words: string[], project: Project): Parsed {
  const kept: number[] = [];
  let options: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    const [name, attached] = word.split('=');
    const value = attached ?? words[at + 1] ?? '';
    // In another folder, git would run that folder's hooks.
    const isHere = words[0] === 'git' ? resolve(project.root, value) === project.root : isInside(value, project);
    if (options.includes(`${name}=`) && isHere) at += attached === undefined ? 1 : 0;
    else if (!options.includes(word)) kept.push(at);
    if (Object.hasOwn(OWN_OPTIONS, word)) options = OWN_OPTIONS[word]?.split(/\s+/) ?? [];
  }
  const upTo = (count: number): string[] => words.slice(0, (kept[count - 1] ?? 0) + 1);
  return { words, bare: kept.map((at) => words[at] ?? ''), upTo };
}

function isHarmlessLead(lead: string[], project: Project): boolean {
  const isHarmless = (word: string): boolean => {
    const [name = '', value] = word.split('=');
    return value === undefined
      ? /^(?:--|\d+[sm]?)$/.test(word)
      : HARMLESS_VARIABLE.test(name) &&
          value.split(':').every((path) => isInside(path, project) || name === 'UV_CACHE_DIR');
  };
  let rest = `${parsed(lead, project)
    .bare.filter((word) => !isHarmless(word))
    .join(' ')} `;
  while (rest.trim()) {
    const launcher = LAUNCHERS.find((one) => rest.startsWith(`${one} `));
    if (!launcher) return false;
    rest = rest.slice(launcher.length + 1);
  }
  return true;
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

function toolShape({ words, bare, upTo }: Parsed): Shape | undefined {
  const count = [3, 2, 1].find((length) => length <= bare.length && TOOLS.has(bare.slice(0, length).join(' '))) ?? 0;
  const command = bare.slice(0, count).join(' ');
  const tool = TOOLS.get(command);
  if (!tool) return undefined;
  const { reason, usual, installed, isExact } = tool;
  const relatives = commands(usual).filter((one) => installed || one.startsWith(`${bare[0]} `));
  if (!isExact) return { words: upTo(count), reason, carved: carvedOutOf(command), relatives };
  return bare.slice(count).every((word) => HARMLESS_FLAG.test(word)) ? { words, reason, exact: true } : undefined;
}

/** `gh pr view`, and the like. */
function hostReaderShape({ words }: Parsed): Shape | undefined {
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

function taskShape({ words, bare, upTo }: Parsed, { project, tasks }: Knowledge): Shape | undefined {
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
function scriptShape({ words }: Parsed, { tasks }: Knowledge): Shape | undefined {
  const start = words.slice(0, /^(?:bash|sh|python3?|node|tsx|ruby)$/.test(words[0] ?? '') ? 2 : 1);
  const [script] = start.every(isPlainWord) ? grantedScripts(start.join(' ')).scripts : [];
  const isTool = script && /^(?:scripts?|bin|tools|hack)\/|^[^.].*\.sh$|^manage\.py$/.test(script);
  if (!isTool || !tasks.isSafeScript(script)) return undefined;
  if (script !== 'manage.py') return { words: start, reason: "a script of the project's" };
  const isCheck = /^(?:test|check)$/.test(words[start.length] ?? '');
  return isCheck ? { words: words.slice(0, start.length + 1), reason: "a script of the project's" } : undefined;
}

/** Of a program that we do not know, a subcommand that says that it reads, or that the user has approved. */
function strangerShape({ words }: Parsed, isApproved: boolean): Shape | undefined {
  const [program = '', first = '', second = ''] = words;
  if (!/^[a-z][\w-]*$/.test(program) || isRemoteProgram(program) || namesRisk(program)) return undefined;
  if (words.length === 2 && /^--(?:version|help)$/.test(first)) return { words, reason: 'only reads', exact: true };
  const isKnown =
    rowOf(program) || TASK_STARTS.includes(program) || [...TOOLS.keys()].some((tool) => tool.startsWith(`${program} `));
  const isName = (word: string): boolean =>
    /^[a-z][a-z-]*$/.test(word) && !namesRisk(word) && !/^(?:run|do|x|call|get|read)$/.test(word);
  if (isKnown || !isName(first) || words.slice(1, 4).some(namesCredential)) return undefined;
  if (namesReading(first)) return { words: [program, first], reason: 'reads, by its name' };
  if (isName(second) && namesReading(second)) return { words: [program, first, second], reason: 'reads, by its name' };
  // A second word may be a subcommand, and the first one a group that holds `delete` too.
  const isSubcommand = /^[a-z][a-z-]*$/.test(second);
  if (!isApproved || (isSubcommand && !isName(second))) return undefined;
  return { words: words.slice(0, isSubcommand ? 3 : 2), reason: 'you approved it' };
}

/** `typed` are a command's variables and words, with their quotes. */
export function commandGrant(typed: string[], knowledge: Knowledge, isApproved = false): Grant | undefined {
  const { project } = knowledge;
  const variables = Math.max(
    0,
    typed.findIndex((word) => !/^\w+=/.test(word)),
  );
  const launched = variables + describeCommand(typed.slice(variables)).launcher.length;
  // `pdm run lint` is a task before it is a runner, and in `pnpm vitest` the engine does not know the tool.
  const starts = [...new Set([variables, launched, ...[1, 3].map((more) => launched + more)])];
  for (const start of starts.filter((at) => at < typed.length)) {
    const [lead, command] = [typed.slice(0, start), parsed(typed.slice(start), project)];
    const shape =
      toolShape(command) ??
      (start > launched
        ? undefined
        : (hostReaderShape(command) ?? taskShape(command, knowledge) ?? scriptShape(command, knowledge))) ??
      // Behind a runner such as `npx`, a name that we do not know may be a download.
      (start === variables ? strangerShape(command, isApproved) : undefined);
    if (shape && isHarmlessLead(lead, project) && [...lead, ...shape.words].every(isPlainWord))
      return shellGrant(lead, shape);
  }
  return undefined;
}
