import { dirname, join } from 'node:path';
import { groupBy } from '../../basics/collections.ts';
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

/** Whose tasks a program runs. */
export const runnerOf = (program: string): string =>
  /^(?:pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|npm-run-all2?|concurrently|node)$/.test(program)
    ? 'npm'
    : program.replace(/^gmake$/, 'make');

/** What some shell text does: whether it is harmless in itself, and which tasks it calls. */
interface Reading {
  harmless: boolean;
  calls: { runner: string; name: string }[];
}

export interface TaskJudge {
  isDefined(runner: string, name: string): boolean;
  /** A rule holds in every folder, so each task of that name must be safe, with all that it calls. */
  isSafe(runner: string, name: string): boolean;
  /** For a file, by its path from the root. */
  isSafeScript(path: string): boolean;
}

/** `isStopped` tells whether the user declined a command, or has a rule against it. */
export function taskJudge(project: Project, isStopped: (run: Run) => boolean): TaskJudge {
  const { root, home, tasks } = project;
  const byName = new Map([...tasks].map(([runner, all]) => [runner, groupBy(all, ({ name }) => name)]));
  const secrets = SECRETS.rules().filter(({ tool }) => tool === 'read');
  const readings = new Map<ProjectTask | string, Reading>();

  function isHarmlessUse({ access, path, run }: FileUse, { runs }: Effects): boolean {
    const isOurs = within(root, path) !== undefined;
    if (access !== 'read') return isOurs || SCRATCH.test(path) || (access === 'run' && !path.startsWith(home));
    const isSecret = secrets.some(matcherFor({ tool: 'read', input: path }, { roots: [root], start: root, home }));
    // Tests may load the project's `.env`. They must not print it.
    return !isSecret || (isOurs && !runs[run]?.onlyReads);
  }

  // `cargo build --release` and `target/release/app` ship nothing.
  const ships = ({ program, words, onlyReads }: Run): boolean =>
    !onlyReads &&
    (isRemoteProgram(program) || words.some((word) => namesShipping(word.replace(/--release\b|\/release\//, ''))));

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
    const isShell = /\.(?:ba|z)?sh$/.test(path) || /^#!.*\b(?:ba|z|da)?sh\b/.test(text);
    if (!isShell) return { harmless: !SHIPS_IN_CODE.test(text), calls: [] };
    if (depth > MOST_SCRIPTS_DEEP) return { harmless: false, calls: [] };
    const reading = readings.get(path) ?? readShell(text, folder, depth);
    readings.set(path, reading);
    return reading;
  }

  function readTask(task: ProjectTask): Reading {
    const known = readings.get(task);
    if (known) return known;
    const { runner, body, needs, folder } = task;
    const { harmless, calls } = readShell(body.join('\n'), folder, 0);
    const reading = { harmless, calls: [...calls, ...needs.map((name) => ({ runner, name }))] };
    readings.set(task, reading);
    return reading;
  }

  function named(runner: string, name: string): ProjectTask[] {
    if (!name.includes('*')) return byName.get(runner)?.get(name) ?? [];
    return tasks.get(runner)?.filter((task) => matchesWildcard(name, task.name)) ?? [];
  }

  function holds(first: Reading): boolean {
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
    body.some((line) => {
      const last = line
        .split(/[;&|\n]/)
        .at(-1)
        ?.trim();
      return last && blanketReason({ effect: 'allow', tool: 'shell', pattern: `${last.replace(/ \S*\$\S+$/, '')} *` });
    });

  const verdicts = new Map<string, boolean>();
  function isSafe(runner: string, name: string): boolean {
    const own = named(runner, name);
    if (namesRisk(name)) return false;
    // With no body to read, as in an included file, the name is all that there is to go by.
    if (own.length === 0) return isEverydayTask(name) && project.unreadable.every((file) => dirname(file) !== '.');
    const key = `${runner} ${name}`;
    const verdict =
      verdicts.get(key) ?? (!own.some(passesCode) && holds({ harmless: true, calls: [{ runner, name }] }));
    verdicts.set(key, verdict);
    return verdict;
  }

  return {
    isDefined: (runner, name) => named(runner, name).length > 0,
    isSafe,
    isSafeScript: (path) =>
      project.text(path) !== undefined &&
      !namesRisk(path.replace(/^scripts?\/|\.\w+$/g, '')) &&
      holds(readScript(path, '', 0)),
  };
}
