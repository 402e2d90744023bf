import { dirname, join } from 'node:path';
import { groupBy } from '../../basics/collections.ts';
import { remembering } from '../../basics/remembering.ts';
import { actionsGrantedBy } from '../../engine/actions/granted.ts';
import { blanketReason } from '../../engine/blanket.ts';
import { effectsOf } from '../../engine/effects/index.ts';
import { matcherFor } from '../../engine/rules/matches.ts';
import type { Effects, FileUse, Run } from '../../model/effects.ts';
import { SECRETS } from '../../policy/tables/secrets.ts';
import { within } from '../../text/path.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import { isEverydayTask, isRemoteProgram, namesRisk, namesShipping } from './names.ts';
import type { Project, ProjectTask } from './project.ts';

const MOST_SCRIPTS_DEEP = 4;
const SCRATCH = /^\/(?:dev|tmp|var\/tmp|private\/tmp)\//;
/** In a script that is not shell, which the engine cannot follow. */
const SHIPS_IN_CODE = /\b(?:publish|deploy|twine)|\bgit\W+push\b/i;
const RUNS_IN_CODE = /\b(?:child_process|subprocess|os\.system|execa|eval|exec|spawn|system)\b/;
/** Among a command's first words. These destroy what git cannot bring back, though none is a guardrail action. */
const DESTROYS = /(?:^|[ :])(?:pkill|killall|prune|migrate|seed|flush|drop|alembic)\b|^(?:npm|pnpm|yarn) version\b/;
const ARGUMENT = /\$\{?(?:[1-9@*]|UNKNOWN\b)\}?/g;

/** Whose tasks a program runs. */
export const runnerOf = (program: string): string =>
  /^(?:pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|npm-run-all2?|concurrently|node)$/.test(program)
    ? 'npm'
    : program.replace(/^gmake$/, 'make');

const isShell = (path: string, text: string): boolean =>
  /\.(?:ba|z)?sh$/.test(path) || /^#!.*\b(?:ba|z|da)?sh\b/.test(text);

/** The command that a task's arguments are added to, as a prefix rule: `jest *` for `tsc && jest $FLAGS`. */
function lastPattern(body: string[]): string {
  const last =
    body
      .join('\n')
      .trim()
      .split(/[;&|\n]/)
      .at(-1) ?? '';
  return `${last.trim().replace(/ \S*\$\S+$/, '') || 'true'} *`;
}

/** What some shell text does: whether it is harmless in itself, and which tasks it calls. */
interface Reading {
  harmless: boolean;
  calls: { runner: string; name: string }[];
}

export interface TaskJudge {
  isDefined(runner: string, name: string): boolean;
  /** A rule holds in every folder, so each task of that name must be safe, with all that it calls. */
  isSafe(runner: string, name: string): boolean;
  /** By their bodies alone, whatever they are called. */
  areHarmless(runner: string, names: string[]): boolean;
  /** For a file, by its path from the root. */
  isSafeScript(path: string): boolean;
  /** Whether it stays safe with any arguments. `npm run clean -- ~` would run `rm -rf dist ~`. */
  takesArguments(runner: string, name: string): boolean;
  scriptTakesArguments(path: string): boolean;
  /** Whether its body names its arguments, as a recipe of `just` must. */
  hasParameters(runner: string, name: string): boolean;
}

/** `isStopped` tells whether the user declined a command, or has a rule against it. */
export function taskJudge(project: Project, isStopped: (run: Run) => boolean): TaskJudge {
  const { root, home, tasks } = project;
  const byName = new Map([...tasks].map(([runner, all]) => [runner, groupBy(all, ({ name }) => name)]));
  const secrets = SECRETS.rules().filter(({ tool }) => tool === 'read');
  /** Stands for an argument that the agent chooses. */
  const anyFile = join(home, 'any-file');
  const readings = new Map<string, Reading>();

  function isHarmlessUse({ access, path, run }: FileUse, { runs }: Effects): boolean {
    const isOurs = within(root, path) !== undefined;
    if (access !== 'read') return isOurs || SCRATCH.test(path) || (access === 'run' && !path.startsWith(home));
    if (path === anyFile) return !runs[run]?.onlyReads;
    const isSecret = secrets.some(matcherFor({ tool: 'read', input: path }, { roots: [root], start: root, home }));
    // Tests may load the project's `.env`. They must not print it.
    return !isSecret || (isOurs && !runs[run]?.onlyReads);
  }

  // `cargo build --release` and `target/release/app` ship nothing.
  const ships = ({ program, words, onlyReads }: Run): boolean =>
    !onlyReads &&
    (isRemoteProgram(program) ||
      DESTROYS.test(words.slice(0, 3).join(' ')) ||
      words.some((word) => namesShipping(word.replace(/--release\b|\/release\//, ''))));

  function callsIn({ program, words }: Run): Reading['calls'] {
    const runner = runnerOf(program);
    const names = words.slice(1).filter((word) => !/^-|=/.test(word));
    const called = runner === 'npm' || names.some((name) => byName.get(runner)?.has(name)) ? names : [...names, ''];
    return byName.has(runner) ? called.map((name) => ({ runner, name: name.replace(/^(?:npm|pnpm|yarn):/, '') })) : [];
  }

  function readShell(text: string, folder: string, depth: number): Reading {
    const effects = effectsOf(text, { cwd: join(root, folder), home, root, checkout: root });
    const { actions, fetches, unknown, runs, files } = effects;
    const scripts = files.flatMap(({ access, path }) => (access === 'run' && within(root, path)) || []);
    const inner = scripts.map((path) => readScript(path, folder, depth + 1));
    const harmless =
      actions.length + unknown.length === 0 &&
      fetches.every(({ host }) => host === 'localhost' || host === '127.0.0.1') &&
      files.every((file) => isHarmlessUse(file, effects)) &&
      !runs.some((run) => ships(run) || isStopped(run)) &&
      inner.every((reading) => reading.harmless);
    return { harmless, calls: [...runs.flatMap(callsIn), ...inner.flatMap(({ calls }) => calls)] };
  }

  function readScript(path: string, folder: string, depth: number): Reading {
    const text = project.text(path) ?? '';
    if (!isShell(path, text)) return { harmless: !SHIPS_IN_CODE.test(text), calls: [] };
    if (depth > MOST_SCRIPTS_DEEP) return { harmless: false, calls: [] };
    const reading = readings.get(path) ?? readShell(text, folder, depth);
    readings.set(path, reading);
    return reading;
  }

  const readTask = remembering(({ runner, body, needs, folder }: ProjectTask): Reading => {
    const { harmless, calls } = readShell(body.join('\n'), folder, 0);
    return { harmless, calls: [...calls, ...needs.map((name) => ({ runner, name }))] };
  });

  function named(runner: string, name: string): ProjectTask[] {
    if (!name.includes('*')) return byName.get(runner)?.get(name) ?? [];
    return tasks.get(runner)?.filter((task) => matchesWildcard(name, task.name)) ?? [];
  }

  function isHarmlessThroughout(first: Reading): boolean {
    const reached = new Set([first]);
    for (const { harmless, calls } of reached) {
      if (!harmless) return false;
      for (const { runner, name } of calls) {
        const called = named(runner, name);
        if (namesShipping(name) || called.some((task) => namesShipping(task.name))) return false;
        for (const task of called) reached.add(readTask(task));
      }
    }
    return true;
  }

  /** As in `"tsx": "tsx"`, where the caller's arguments are the code. */
  const passesCode = ({ body }: ProjectTask): boolean =>
    blanketReason({ effect: 'allow', tool: 'shell', pattern: lastPattern(body) }) !== undefined;

  const isHarmlessWithArguments = (text: string, folder: string): boolean =>
    readShell(
      text.replace(ARGUMENT, () => anyFile),
      folder,
      0,
    ).harmless;

  /** `just` puts arguments where a recipe names them. The other runners add them at the end. */
  const takesArguments = ({ runner, body, folder }: ProjectTask): boolean =>
    body.length === 0 ||
    (actionsGrantedBy(lastPattern(body)).length === 0 &&
      isHarmlessWithArguments(body.join('\n').trim() + (runner === 'just' ? '' : ' $1'), folder));

  const areHarmless = (runner: string, names: string[]): boolean =>
    isHarmlessThroughout({ harmless: true, calls: names.map((name) => ({ runner, name })) });

  const verdicts = new Map<string, boolean>();
  function isSafe(runner: string, name: string): boolean {
    const own = named(runner, name);
    if (namesRisk(name)) return false;
    // With no body to read, as in an included file, the name is all that there is to go by.
    if (own.length === 0) return isEverydayTask(name) && project.unreadable.every((file) => dirname(file) !== '.');
    const key = `${runner} ${name}`;
    const verdict = verdicts.get(key) ?? (!own.some(passesCode) && areHarmless(runner, [name]));
    verdicts.set(key, verdict);
    return verdict;
  }

  return {
    isDefined: (runner, name) => named(runner, name).length > 0,
    isSafe,
    areHarmless,
    takesArguments: (runner, name) => named(runner, name).every(takesArguments),
    hasParameters: (runner, name) => named(runner, name).some(({ body }) => body.join().search(ARGUMENT) >= 0),
    scriptTakesArguments(path) {
      const text = project.text(path) ?? '';
      return isShell(path, text) ? isHarmlessWithArguments(text, '') : !RUNS_IN_CODE.test(text);
    },
    isSafeScript: (path) =>
      project.text(path) !== undefined &&
      !namesRisk(path.replace(/^scripts?\/|\.\w+$/g, '')) &&
      isHarmlessThroughout(readScript(path, '', 0)),
  };
}
