import type { Habit } from '../../model/history.ts';
import { isEverydayTask, isPlainWord, isTaskName } from './names.ts';
import type { Project } from './project.ts';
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
const STARTS: Record<string, string> = { mise: 'mise run', deno: 'deno task', pdm: 'pdm run' };

/** Fewer different calls than this say nothing of how an agent works here. */
const LEAST_HABITS = 10;
const COMPANIONS: [RegExp, string][] = [
  [/\bgit /, 'git add|commit|fetch, git fetch origin'],
  [/\bgh /, 'gh pr view|checks|diff|list, gh run list|view, gh issue view|list'],
  [/./, 'mkdir'],
];

/** What agents run sooner or later, where they use a program at all. */
export const companionsOf = (habits: Habit[]): string[] =>
  COMPANIONS.flatMap(([sign, text]) =>
    habits.length >= LEAST_HABITS && habits.some(({ input }) => sign.test(input)) ? commands(text) : [],
  );

function packageManager({ text, has }: Project): string {
  const declared = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(text('package.json') ?? '')?.[1];
  return declared ?? Object.entries(LOCK_FILES).find(([file]) => has(file))?.[1] ?? 'npm';
}

function pythonRunner({ text, has }: Project): string | undefined {
  const isUsed = (tool: string): unknown => has(`${tool}.lock`) || text('pyproject.toml')?.includes(`[tool.${tool}`);
  return Object.entries(PYTHON_RUNNERS).find(([tool]) => isUsed(tool))?.[1];
}

function toolCommands(project: Project, manager: string): string[] {
  const python = pythonRunner(project);
  const leads = {
    'package.json': [{ npm: 'npx', pnpm: 'pnpm exec', bun: 'bunx' }[manager] ?? manager],
    'pyproject.toml': python ? [python] : ['', 'python -m'],
  };
  const tools = TOOLCHAINS.flatMap(({ files = [], usual, others, installed }) => {
    if (!files.some(project.has)) return [];
    if (!installed) return commands(usual);
    const named = [...commands(usual), ...commands(others).filter((tool) => !tool.includes(' '))];
    const present = named.filter((tool) => project.mentions(files, tool));
    return leads[files[0] as keyof typeof leads].flatMap((lead) => present.map((tool) => `${lead} ${tool}`.trim()));
  });
  const goals = (file: string, plain: string, wrapper: string, names: string): string[] =>
    project.has(file) ? commands(`${project.has(wrapper) ? `./${wrapper}` : plain} ${names}`) : [];
  return [
    ...tools,
    ...(python === PYTHON_RUNNERS.uv ? ['uv sync'] : []),
    ...['build.gradle', 'build.gradle.kts'].flatMap((file) => goals(file, 'gradle', 'gradlew', 'test|build|check')),
    ...goals('pom.xml', 'mvn', 'mvnw', 'test|compile|verify'),
  ];
}

/** `first` are the plain forms of the root's tasks and tools. `later` are other spellings, and those for one workspace. */
export function projectCommands(project: Project): { first: string[]; later: string[] } {
  const manager = packageManager(project);
  const tasks = [...project.tasks.values()].flat().filter(({ name }) => isTaskName(name) && isEverydayTask(name));
  const atRoot = tasks
    .filter(({ folder }) => folder === '')
    .sort((a, b) => a.name.split(/\W/).length - b.name.split(/\W/).length);
  const short = /^(?:pnpm|yarn)$/.test(manager) ? manager : `${manager} run`;
  const starts = { ...STARTS, npm: short, poe: `${pythonRunner(project) ?? ''} poe`.trim() } as Record<string, string>;
  const scripts = tasks.filter(({ runner }) => runner === 'npm');
  const inWorkspaces = scripts.flatMap(({ folder, name }) => {
    const workspace = folder && /"name"\s*:\s*"([^"]+)"/.exec(project.text(`${folder}/package.json`) ?? '')?.[1];
    if (!workspace || !isPlainWord(workspace)) return [];
    const forms = {
      npm: `npm run -w ${workspace}`,
      yarn: `yarn workspace ${workspace}`,
      bun: `bun run --filter ${workspace}`,
    };
    return { name, command: `${forms[manager as keyof typeof forms] ?? `pnpm --filter ${workspace}`} ${name}` };
  });
  const hasWorkspaces = project.has('pnpm-workspace.yaml') || project.text('package.json')?.includes('"workspaces"');
  const [tests, rest] = [true, false].map((isTest) =>
    hasWorkspaces ? inWorkspaces.filter(({ name }) => (name === 'test') === isTest).map(({ command }) => command) : [],
  ) as [string[], string[]];
  return {
    first: [
      ...(manager === 'npm' && scripts.some(({ name }) => name === 'test') ? ['npm test'] : []),
      ...atRoot.map(({ runner, name }) => `${starts[runner] ?? runner} ${name}`),
      ...toolCommands(project, manager),
    ],
    later: [
      ...scripts.map(({ name }) => `${short} ${name}`),
      ...tests,
      ...(hasWorkspaces && manager === 'pnpm' ? inWorkspaces.map(({ name }) => `pnpm -r ${name}`) : []),
      ...rest,
      ...scripts.map(({ name }) => `${manager} run ${name}`),
    ],
  };
}
