import type { Habit } from '../../model/history.ts';
import { isEverydayTask, isPlainWord, isTaskName } from './names.ts';
import type { Project, ProjectTask } from './project.ts';
import { commands, TOOLCHAINS } from './tools.ts';

// Commands that are likely to be run, though the history may not have them yet.

const LOCK_FILES = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};
const PYTHON_RUNNERS = { uv: 'uv run', poetry: 'poetry run', pdm: 'pdm run' };
const WORKSPACE_STARTS: Record<string, string> = {
  npm: 'npm run -w',
  pnpm: 'pnpm --filter',
  yarn: 'yarn workspace',
  bun: 'bun run --filter',
};
const STARTS: Record<string, string> = { mise: 'mise run', deno: 'deno task', pdm: 'pdm run' };

/** Fewer different calls than this say nothing of how an agent works here. */
const LEAST_HABITS = 10;
const COMPANIONS: [sign: RegExp, commands: string, origin: string][] = [
  [/\bgit /, 'git add|commit|fetch, git fetch origin', 'usual where git is used'],
  [/\bgh /, 'gh pr view|checks|diff|list, gh run list|view, gh issue view|list', 'usual where gh is used'],
  [/./, 'mkdir', 'usual in any project'],
];

export interface Guess {
  command: string;
  /** What suggests it, for the plan: `a task in package.json`. */
  origin: string;
}

export const guessed = (all: string[], origin: string): Guess[] => all.map((command) => ({ command, origin }));

/** What agents run sooner or later, where they use a program at all. */
export const companionsOf = (habits: Habit[]): Guess[] =>
  COMPANIONS.flatMap(([sign, text, origin]) =>
    habits.length >= LEAST_HABITS && habits.some(({ input }) => sign.test(input))
      ? guessed(commands(text), origin)
      : [],
  );

function packageManager({ text, has }: Project): string {
  const declared = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(text('package.json') ?? '')?.[1];
  return declared ?? Object.entries(LOCK_FILES).find(([file]) => has(file))?.[1] ?? 'npm';
}

function pythonRunner({ text, has }: Project): string | undefined {
  const isUsed = (tool: string): unknown => has(`${tool}.lock`) || text('pyproject.toml')?.includes(`[tool.${tool}`);
  return Object.entries(PYTHON_RUNNERS).find(([tool]) => isUsed(tool))?.[1];
}

function toolCommands(project: Project, manager: string): Guess[] {
  const python = pythonRunner(project);
  const leads: Record<string, string[]> = {
    'package.json': [{ npm: 'npx', pnpm: 'pnpm exec', bun: 'bunx' }[manager] ?? manager],
    'pyproject.toml': python ? [python] : ['', 'python -m'],
  };
  const usualWith = (file: string | undefined, all: string[]): Guess[] =>
    file && project.has(file) ? guessed(all, `usual with ${file}`) : [];
  const tools = TOOLCHAINS.flatMap(({ files = [], usual, others, installed }) => {
    if (!installed) return usualWith(files.find(project.has), commands(usual));
    const named = [...commands(usual), ...commands(others).filter((tool) => !tool.includes(' '))];
    return (leads[files[0] ?? ''] ?? []).flatMap((lead) =>
      named.flatMap((tool) => {
        const file = files.find((one) => project.mentions([one], tool));
        return file ? { command: `${lead} ${tool}`.trim(), origin: `a tool in ${file}` } : [];
      }),
    );
  });
  const goals = (file: string, plain: string, wrapper: string, names: string): Guess[] =>
    usualWith(file, commands(`${project.has(wrapper) ? `./${wrapper}` : plain} ${names}`));
  return [
    ...tools,
    ...guessed(python === PYTHON_RUNNERS.uv ? ['uv sync'] : [], 'usual in a uv project'),
    ...['build.gradle', 'build.gradle.kts'].flatMap((file) => goals(file, 'gradle', 'gradlew', 'test|build|check')),
    ...goals('pom.xml', 'mvn', 'mvnw', 'test|compile|verify'),
  ];
}

/** `start` is what comes before the task's name, such as `pnpm run`. */
const running = ({ name, file }: ProjectTask, start: string): Guess => ({
  command: `${start} ${name}`,
  origin: `a task in ${file}`,
});

/** `pnpm --filter api test` and the like, tests first. */
function workspaceCommands(project: Project, scripts: ProjectTask[], manager: string): Guess[] {
  if (!project.has('pnpm-workspace.yaml') && !project.text('package.json')?.includes('"workspaces"')) return [];
  const start = WORKSPACE_STARTS[manager];
  const named = scripts.flatMap((task) => {
    const text = task.folder && project.text(`${task.folder}/package.json`);
    const workspace = /"name"\s*:\s*"([^"]+)"/.exec(text ?? '')?.[1];
    return workspace && isPlainWord(workspace) ? { task, guess: running(task, `${start} ${workspace}`) } : [];
  });
  return [
    ...named.flatMap(({ task, guess }) => (task.name === 'test' ? guess : [])),
    ...(manager === 'pnpm' ? named.map(({ task }) => running(task, 'pnpm -r')) : []),
    ...named.flatMap(({ task, guess }) => (task.name === 'test' ? [] : guess)),
  ];
}

/** `first` are the plain forms of the root's tasks and tools. `later` are other spellings, and those for one workspace. */
export function projectCommands(project: Project): { first: Guess[]; later: Guess[] } {
  const manager = packageManager(project);
  const tasks = [...project.tasks.values()].flat().filter(({ name }) => isTaskName(name) && isEverydayTask(name));
  const atRoot = tasks
    .filter(({ folder }) => folder === '')
    .sort((a, b) => a.name.split(/\W/).length - b.name.split(/\W/).length);
  const short = /^(?:pnpm|yarn)$/.test(manager) ? manager : `${manager} run`;
  const starts: Record<string, string> = { ...STARTS, npm: short, poe: `${pythonRunner(project) ?? ''} poe`.trim() };
  const scripts = tasks.filter(({ runner }) => runner === 'npm');
  const test = scripts.find(({ name }) => name === 'test');
  return {
    first: [
      ...(manager === 'npm' && test ? [running(test, 'npm')] : []),
      ...atRoot.map((task) => running(task, starts[task.runner] ?? task.runner)),
      ...toolCommands(project, manager),
    ],
    later: [
      ...scripts.map((task) => running(task, short)),
      ...workspaceCommands(project, scripts, manager),
      ...scripts.map((task) => running(task, `${manager} run`)),
    ],
  };
}
