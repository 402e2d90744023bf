import { load } from 'js-yaml';
import { parse } from 'smol-toml';
import { isObject, valueAt } from '../../documents/json-value.ts';
import type { Json } from '../../model/entry.ts';

/** One definition of a task. */
export interface Task {
  /** The program that runs it. `npm` stands for any of the package managers. */
  runner: string;
  /** Empty for what the runner does with no name. */
  name: string;
  /** Shell lines. */
  body: string[];
  /** Other tasks of the same runner. */
  needs: string[];
}

type Reader = (text: string) => Task[];

const entriesAt = (root: unknown, ...path: string[]): [string, Json][] => {
  const value = valueAt(root as Json, path);
  return isObject(value) ? Object.entries(value) : [];
};

/** Every string in a value, or in these members of the objects in it. */
function stringsIn(value: unknown, keys: string[] = []): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flat().flatMap((one) => (Array.isArray(one) ? [] : stringsIn(one, keys)));
  return isObject(value) ? keys.flatMap((key) => stringsIn(value[key], keys)) : [];
}

const membersOf = (value: unknown, keys: string[]): string[] => (isObject(value) ? stringsIn(value, keys) : []);

/** Fills in the variables that `shape` finds. One with no value becomes a shell variable, which the engine cannot know. */
function filled(line: string, shape: RegExp, variables: Map<string, string>): string {
  const once = (text: string): string =>
    text.slice(0, 10_000).replace(shape, (_, name: string) => variables.get(name.trim())?.slice(0, 500) ?? '$UNKNOWN');
  return once(once(once(line)));
}

const scripts =
  (runner: string, key: string, before: string, after: string): Reader =>
  (text) =>
    entriesAt(JSON.parse(text), key).map(([name, value]) => {
      const lines = stringsIn(value, ['command']);
      // Composer calls another script as `@lint`, and PHP as `@php`.
      const calls = lines.flatMap((line) => /^@(\S+)/.exec(line)?.[1] ?? []);
      return {
        runner,
        name,
        body: lines.map((line) => line.replace(/^@/, '')),
        needs: [before + name, after + name, ...calls, ...membersOf(value, ['dependencies'])],
      };
    });

const tables =
  (
    runner: string,
    path: string[],
    bodies: string[],
    needs: string[],
    read: (text: string) => unknown = parse,
  ): Reader =>
  (text) =>
    entriesAt(read(text), ...path).map(([name, value]) => ({
      runner,
      name,
      body: stringsIn(value, bodies).map((line) => line.replace(/\{\{[^{}]*\}\}/g, '$UNKNOWN')),
      needs: membersOf(value, needs).map((need) => need.split(' ')[0] ?? ''),
    }));

interface Syntax {
  variable: RegExp;
  use: RegExp;
  /** Its groups are the names and what they need. */
  header: RegExp;
  /** Commands that run as the file is read, whatever the task. */
  eager: RegExp;
}

/** A file of unindented headers and indented bodies. */
const recipes =
  (runner: string, { variable, use, header, eager }: Syntax): Reader =>
  (text) => {
    const lines = text.replace(/\\\n\s*/g, ' ').split('\n');
    const variables = new Map([['MAKE', 'make']]);
    const [tasks, always]: [Task[], string[]] = [[], []];
    let open: Task[] = [];
    for (const line of lines.map((one) => one.slice(0, 2000))) {
      if (/^\s/.test(line)) for (const task of open) task.body.push(line.trim().replace(/^[@+-]+/, ''));
      if (/^(?:\s|#|$)/.test(line)) continue;
      const [, name, value = ''] = variable.exec(line) ?? [];
      if (name) variables.set(name, value.replace(/^(["'])(.*)\1$/, '$2'));
      always.push(...(eager.exec(line)?.slice(1) ?? []));
      const [, names, rest = ''] = (!name && header.exec(line.replace(/"[^"]*"|'[^']*'/g, ''))) || [];
      if (!names) continue;
      const [needs = '', ...body] = rest.replace(/#.*/, '').split(';');
      open = names
        .trim()
        .split(/\s+/)
        .slice(0, 20)
        .map((one) => ({ runner, name: one, body: [...body], needs: [needs] }));
      tasks.push(...open);
    }
    const fill = (line: string): string => filled(line, use, variables).replaceAll('$$', '$');
    const first = tasks.find(({ name }) => name === 'default') ?? tasks.find(({ name }) => !name.startsWith('.'));
    const byDefault = [first?.name ?? '', variables.get('.DEFAULT_GOAL') ?? ''];
    return [...tasks, { runner, name: '', body: [], needs: byDefault }].map((task) => ({
      ...task,
      body: [[...always.slice(0, 50), ...task.body].map(fill).join('\n')],
      needs: task.needs.flatMap((needs) => fill(needs).match(/[\w:./$-]+/g) ?? []),
    }));
  };

const makefile = recipes('make', {
  variable: /^(?:export )?([\w.]+)\s*[:?+]*=\s*(.*)/,
  use: /\$[({]([^(){}]*)[)}]/g,
  header: /^([^:=]+)::?(?!=)(.*)/,
  eager: /\$\(shell (.*)\)/,
});

const justRecipes = recipes('just', {
  variable: /^(?:export )?([\w-]+)\s*:=\s*(.*)/,
  use: /\{\{([^{}]*)\}\}/g,
  header: /^@?([\w-]+)(?: [^:]*)?:(?!=)(.*)/,
  eager: /`(.*)`/,
});
const justfile: Reader = (text) => justRecipes(text.replace(/^alias +([\w-]+) *:=/gm, '$1:'));

const mise = tables('mise', ['tasks'], ['run', 'file'], ['depends', 'depends_post', 'run', 'task', 'tasks']);
const taskfile = tables('task', ['tasks'], ['cmds', 'cmd', 'defer'], ['deps', 'cmds', 'task'], load);
const poe = tables('poe', ['tool', 'poe', 'tasks'], ['cmd', 'shell', 'sequence'], ['sequence', 'deps', 'ref']);
const pdm = tables('pdm', ['tool', 'pdm', 'scripts'], ['cmd', 'shell', 'composite'], ['composite']);

/** By a file's name in lower case, or its extension. A reader throws for a file that its runner would refuse too. */
export const TASK_FILES = new Map<string, Reader>(
  Object.entries<Reader>({
    'package.json': scripts('npm', 'scripts', 'pre', 'post'),
    'composer.json': scripts('composer', 'scripts', 'pre-', 'post-'),
    'deno.json': scripts('deno', 'tasks', 'pre', 'post'),
    'makefile gnumakefile .mk': makefile,
    'justfile .justfile .just': justfile,
    'mise.toml .mise.toml': mise,
    'taskfile.yml taskfile.yaml': taskfile,
    'pyproject.toml': (text) => [...poe(text), ...pdm(text)],
    'turbo.json': tables('npm', ['tasks'], [], ['dependsOn'], (text) =>
      JSON.parse(text.replace(/"(?:\^|[^"#]*#)/g, '"')),
    ),
  }).flatMap(([names, reader]) => names.split(' ').map((name) => [name, reader] as const)),
);

/** A script under `mise-tasks/` is a task: `test/unit` is `test:unit`. */
export const miseFileTask = (path: string, text: string, file: string): Task => ({
  runner: 'mise',
  name: path.replace(/\/_default$|\.\w+$/, '').replaceAll('/', ':'),
  body: [file],
  needs: /^#\s?\[?MISE\]? depends=(.*)/m.exec(text)?.[1]?.match(/[\w:*-]+/g) ?? [],
});
