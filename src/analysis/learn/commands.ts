import { once } from '../../basics/remembering.ts';
import { describeCommand, TAKES_GOALS } from '../../engine/programs/describe.ts';
import { rowOf } from '../../engine/programs/table.ts';
import { grantedScripts } from '../../engine/scripts.ts';
import { GIT_LOCAL } from '../../policy/tables/everyday.ts';
import { type Grant, type RuleDraft, shellGrant } from './grant.ts';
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
import { CARVED_OUT, commands, FURTHER_GOALS, HARMLESS_FLAG, TOOLCHAINS } from './tools.ts';
import { isHarmlessLead, type Words, wordsOf } from './words.ts';

// From one command to the rule that a careful person would write for it.

interface Knowledge {
  project: Project;
  tasks: TaskJudge;
}

/** By command, such as `cargo test`. */
const tools = once(
  () =>
    new Map(
      TOOLCHAINS.flatMap((chain) => {
        const rows = (text: string | undefined, isExact: boolean) =>
          commands(text).map((command) => [command, { chain, isExact }] as const);
        return [...rows(chain.usual, false), ...rows(chain.others, false), ...rows(chain.exact, true)];
      }),
    ),
);

const gitLocalRules = once(GIT_LOCAL.rules);

const carvedOutOf = (command: string): string[] => [
  ...(CARVED_OUT[command] ?? []),
  ...gitLocalRules().flatMap(({ narrows, pattern }) =>
    narrows === `${command} *` ? pattern.slice(command.length) : [],
  ),
];

const toolPrograms = once(() => new Set([...tools().keys()].map((tool) => tool.split(' ')[0])));
const INSTALLED_AT = /^(?:\.\/)?(?:(?:\.?venv|vendor)\/bin|node_modules\/\.bin)\//;
/** These fetch a package of the name that they are given. */
const DOWNLOADS = /\b(?:npx|bunx|uvx|bun x|uv tool run)\b/;

/** An install runs these scripts of the project's. */
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];

function toolDraft({ words, bare, upTo }: Words, lead: string, { project, tasks }: Knowledge): RuleDraft | undefined {
  const program = bare[0]?.replace(INSTALLED_AT, '') ?? '';
  if (!toolPrograms().has(program)) return undefined;
  const args = bare.slice(1);
  const starts = [3, 2, 1, 0].map((count) => [program, ...args.slice(0, count)]);
  const start = starts.find((one) => tools().has(one.join(' '))) ?? [];
  const tool = tools().get(start.join(' '));
  const downloads = DOWNLOADS.test(lead);
  if (!tool || (downloads && !tool.chain.fetchedBy?.test(lead))) return undefined;
  if (/^(?:npm|pnpm|yarn|bun) (?:install|i|ci)$/.test(start.join(' ')) && !tasks.areHarmless('npm', INSTALL_SCRIPTS))
    return undefined;
  const { reason, usual, installed, files = [] } = tool.chain;
  if (tool.isExact) {
    const flags = bare.slice(start.length).filter((word, at, all) => !/^-[nc] \d+$/.test(`${all[at - 1]} ${word}`));
    // `git stash --all` would take ignored files away, and the CLIs' settings among them.
    const isHarmless = (flag: string): boolean => HARMLESS_FLAG.test(flag) && args[0] !== 'stash';
    return flags.every(isHarmless) ? { words, plain: [program, ...args], reason, exact: true } : undefined;
  }
  // `uv run pytest` suggests `uv run ruff check`, but `bun test` does not suggest a bare `eslint`.
  const isPeer = (other: string): boolean =>
    installed && !rowOf(program) && program === bare[0]
      ? project.mentions(files, other) || !(downloads || files.some(project.has))
      : other.startsWith(`${program} `);
  // `git -C /repo status` suggests `git -C /repo diff`.
  const spelled = (other: string): string =>
    program === 'git' ? [...upTo(2).slice(0, -1), ...other.split(' ').slice(1)].join(' ') : other;
  return {
    words: upTo(start.length),
    plain: start,
    reason,
    carved: carvedOutOf(start.join(' ')),
    relatives: commands(usual).filter(isPeer).map(spelled),
    writes: program === 'mkdir' || program === 'touch',
    reads: program === 'rg',
  };
}

/** `gh pr view`, and the like. */
function hostReaderDraft({ words }: Words): RuleDraft | undefined {
  const command = words.slice(0, 3);
  if (!/^(?:gh|glab)$/.test(words[0] ?? '') || command.some((word) => word.startsWith('-'))) return undefined;
  const { onlyReads, siblings } = describeCommand(command);
  if (!onlyReads) return undefined;
  const relatives = siblings.filter((sibling) => /^\w+ (?:(?:pr|mr|run|ci|issue) |repo view)/.test(sibling));
  return { words: command, reason: 'only reads', relatives };
}

const TASK_STARTS =
  commands(`npm|pnpm|yarn|bun|mise|turbo|composer|pdm run, deno task, npm|pnpm|yarn|bun|turbo|composer|poe,
  mise|just|task|make|gradle|./gradlew|mvn|./mvnw|rake|sbt|lein`);
const GOAL_FLAG = /^(?:-[qskB]|-j\d*|--(?:quiet|offline|no-daemon|info|stacktrace)|clean|package|--filter=[\w@/-]+)$/;
/** Without `run`, these are the package manager's own commands, even where a script has the name. */
const MANAGER_COMMAND =
  /^(?:a|add|audit|bin|c|cache|create|dedupe|dlx|fetch|global|i|import|init|it|link|ln|node|owner|pack|patch.*|plugin|pm|rb|rebuild|repl|require|run.*|self.*|set|setup|store|un|unlink|up|update|upgrade.*|version|workspaces?|x)$/;
const USUAL_TASKS = ['test', 'lint', 'build', 'check', 'typecheck', 'format'];
const MOST_CARVED = 8;

function taskDraft({ words, bare, upTo }: Words, { project, tasks }: Knowledge): RuleDraft | undefined {
  const line = `${bare.join(' ')} `;
  const start = TASK_STARTS.find((one) => line.startsWith(`${one} `))?.split(' ');
  if (!start) return undefined;
  const [program = '', name = ''] = [bare[0], bare[start.length]];
  const runner = runnerOf(program);
  const isSafe = (one: string): boolean => isTaskName(one.replace(/^:/, '')) && tasks.isSafe(runner, one);
  const defined = [...new Set(project.tasks.get(runner)?.map((task) => task.name) ?? USUAL_TASKS)];
  const draft = {
    reason: "a task of the project's",
    relatives: defined.filter(isEverydayTask).map((other) => [...upTo(start.length + 1).slice(0, -1), other].join(' ')),
  };
  const prefix = { ...draft, words: upTo(start.length + 1), plain: [...start, name] };
  if (TAKES_GOALS.test(program)) {
    const goals = bare.slice(start.length).filter((word) => !GOAL_FLAG.test(word) || tasks.isDefined(runner, word));
    const exact = goals.length > 0 && goals.every(isSafe) ? { ...draft, words, plain: bare, exact: true } : undefined;
    if (program !== 'just' || !isSafe(name) || !tasks.hasParameters(runner, name)) return exact;
    // `just test tests/a.py` has an argument, but `just test deploy` may run both.
    const unsafe = defined.filter((other) => other && !isSafe(other));
    const canCarve = unsafe.every(isTaskName) && unsafe.length <= MOST_CARVED && tasks.takesArguments(runner, name);
    const carved = unsafe.map((other) => `* ${other}*`);
    return canCarve && !goals.some((goal) => unsafe.includes(goal)) ? { ...prefix, carved } : exact;
  }
  const isScript = isEverydayTask(name) || (tasks.isDefined(runner, name) && !MANAGER_COMMAND.test(name));
  const isOwnCommand = start.length === 1 && (program === 'npm' ? name !== 'test' : !isScript);
  if (isOwnCommand || !isSafe(name)) return undefined;
  if (!tasks.takesArguments(runner, name)) return { ...prefix, exact: true };
  return { ...prefix, carved: program === 'mise' ? [' *:::*'] : [] };
}

/** A grant forbids edits to its script, so only one that is kept as a tool is granted, and no source file. */
function scriptDraft({ words }: Words, { tasks }: Knowledge): RuleDraft | undefined {
  const start = words.slice(0, /^(?:bash|sh|python3?|node|tsx|ruby)$/.test(words[0] ?? '') ? 2 : 1);
  const [script] = start.every(isPlainWord) ? grantedScripts(start.join(' ')).scripts : [];
  const isTool = script && /^(?:scripts?|bin|tools|hack)\/|^[^.].*\.sh$|^manage\.py$/.test(script);
  if (!isTool || !tasks.isSafeScript(script)) return undefined;
  const reason = "a script of the project's";
  if (script !== 'manage.py') return { words: start, reason, exact: !tasks.scriptTakesArguments(script) };
  const isCheck = /^(?:test|check)$/.test(words[start.length] ?? '');
  return isCheck ? { words: words.slice(0, start.length + 1), reason } : undefined;
}

const isSubcommand = (word: string): boolean => /^[a-z][a-z-]*$/.test(word);
/** A word that names a program may be one that a wrapper starts. */
const isSafeSubcommand = (word: string): boolean =>
  isSubcommand(word) &&
  !namesRisk(word) &&
  !/^(?:run|do|x|call|get|read|find)$/.test(word) &&
  (namesReading(word) || !rowOf(word));

/** How many words start a program that we do not know. `cargo run --` and `cargo xtask` start the project's own. */
function unknownProgramLength({ bare, upTo }: Words): number | undefined {
  const [program = ''] = bare;
  if (bare.slice(0, 3).join(' ') === 'cargo run --') return upTo(3).length;
  if (bare.slice(0, 2).join(' ') === 'cargo xtask') return upTo(2).length;
  const isKnown = rowOf(program) || TASK_STARTS.includes(program) || toolPrograms().has(program);
  return /^[a-z][\w-]*$/.test(program) && !isKnown && !isRemoteProgram(program) && !namesRisk(program) ? 1 : undefined;
}

/** Of such a program, a subcommand that says that it reads or checks, or that the user has approved. */
function unknownProgramDraft(command: Words, isApproved: boolean): RuleDraft | undefined {
  const { words } = command;
  const length = unknownProgramLength(command);
  if (!length) return undefined;
  const [first = '', second = '', third = ''] = words.slice(length);
  const through = (count: number, reason: string): RuleDraft => ({ words: words.slice(0, length + count), reason });
  if (!second && /^--(?:version|help)$/.test(first)) return { words, reason: 'only reads', exact: true };
  if (/^(?:test|lint|check|typecheck|fmt|format|build|validate)$/.test(first) && !namesRisk(second))
    return { ...through(1, 'checks or builds, by its name'), carved: FURTHER_GOALS };
  if (!isSafeSubcommand(first) || [second, third].some(namesCredential)) return undefined;
  if (namesReading(first)) return through(1, 'reads, by its name');
  if (isSafeSubcommand(second) && namesReading(second)) return through(2, 'reads, by its name');
  if (!isApproved) return undefined;
  // With a second subcommand, the first is a group, which may hold `delete` too.
  // To approve `tool session --help` is not to approve all of `tool session`.
  const isTrial = words.some((word) => /^(?:-h|--help|--dry-run)$/.test(word));
  if (!second || isTrial) return { words, reason: 'you approved it', exact: true };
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
  for (const start of new Set([variables, launched, launched + 1, launched + 2, launched + 3])) {
    if (start >= typed.length) break;
    const [lead, command] = [typed.slice(0, start), wordsOf(typed.slice(start), project)];
    const isCommand = start <= launched && !DOWNLOADS.test(lead.join(' '));
    const other = (): RuleDraft | undefined =>
      hostReaderDraft(command) ??
      taskDraft(command, knowledge) ??
      scriptDraft(command, knowledge) ??
      unknownProgramDraft(command, isApproved);
    const draft =
      toolDraft(command, lead.join(' '), knowledge) ??
      (isCommand || command.words[0] === 'turbo' ? other() : undefined);
    if (draft && isHarmlessLead(lead, project) && [...lead, ...draft.words].every(isPlainWord))
      return shellGrant(lead, draft);
  }
  return undefined;
}
