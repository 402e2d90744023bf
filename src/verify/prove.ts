import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { WrittenCli } from '../clis/cli.ts';
import { targetsOf } from '../clis/cli.ts';
import { locate } from '../engine/places.ts';
import { outputOf } from '../harness/child.ts';
import { type Proof, STARTS } from '../harness/proof.ts';
import { emptySandbox, openSandbox, type Sandbox, timeLimit } from '../harness/sandbox.ts';
import { observe } from '../harness/session.ts';
import { readBytes, stat } from '../host/disk.ts';
import { GIT_FOLDER, OWN_FOLDER } from '../model/entry.ts';
import { type Probe, planTrials, type Round, type Trial } from './trials.ts';

export interface Result {
  fact: string;
  /** Where the CLI was started. */
  start: string;
  /** Whether this is the fact's control: the same call without the items. */
  control: boolean;
  /** The tool and its input. */
  call?: string;
  expected: string;
  observed: string;
}

export interface ProveOptions {
  /** The file of this program, where that is not the one running. */
  program?: string;
  onProgress?(done: number, total: number): void;
}

const MOST_AT_ONCE = 4;

/** Throws `Missing` if the CLI is not on PATH. */
export async function versionOf({ command }: Proof): Promise<string> {
  const { root, env, remove } = emptySandbox();
  const fix = `It runs with an empty home folder. If ${command} is a version manager's shim, put the real one first on PATH.`;
  const said = await outputOf(command, ['--version'], { cwd: root, env, seconds: timeLimit() }, fix).finally(remove);
  return /\d+\.\d+\.\d+(-[\w.]*\w)?/.exec(said)?.[0] ?? 'unknown';
}

/** The mode and bytes of all that an apply may touch. */
function footprint(cli: WrittenCli, { root, home }: Sandbox): Map<string, string> {
  const files = [...targetsOf(cli).map(({ file }) => file), `${GIT_FOLDER}/info/exclude`, OWN_FOLDER];
  return new Map(
    files.map((file) => {
      const path = locate(
        { root, home, commonDir: join(root, '.git'), ownFolder: join(root, '.git', 'setup-cli') },
        file,
      );
      const found = stat(path);
      return [file, `${found?.mode} ${found?.kind === 'file' && readBytes(path)?.toString('latin1')}`];
    }),
  );
}

/** After a failure no more work starts, and the work in hand is waited for, so that it cleans up. */
async function inParallel<T>(jobs: T[], work: (job: T) => Promise<void>): Promise<void> {
  const queue = [...jobs];
  const errors: unknown[] = [];
  const worker = async (): Promise<void> => {
    for (let job = queue.shift(); job && errors.length === 0; job = queue.shift()) {
      await work(job).catch((error) => errors.push(error));
    }
  };
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), MOST_AT_ONCE) }, worker));
  if (errors.length > 0) throw errors[0];
}

/** Tries every fact of the proof against the CLI on PATH. */
export async function prove(cli: WrittenCli, proof: Proof, options: ProveOptions = {}): Promise<Result[]> {
  const { trials, probes } = planTrials(proof.scenarios);
  const seen = new Map<Probe, string | undefined>();
  const leftOver = new Set<string>();

  async function play(sandbox: Sandbox, rounds: Round[]): Promise<void> {
    for (const { start, mode, run, probes: batch } of rounds) {
      const calls = batch.map(({ call }) => call);
      const verdicts = await observe(proof, sandbox, {
        cwd: STARTS[start],
        mode,
        calls,
        run: run && [cli.name, ...run],
      });
      for (const [index, probe] of batch.entries()) seen.set(probe, verdicts[index]);
      options.onProgress?.(seen.size, probes.length);
    }
  }

  async function attempt({ files, items, changes, rounds }: Trial): Promise<void> {
    const sandbox = await openSandbox(options.program);
    try {
      sandbox.write({ ...proof.files, ...files });
      const before = footprint(cli, sandbox);
      if (items.length > 0) await sandbox.setupCli([cli.name, ...items, '--yes']);
      sandbox.write(changes);
      await play(
        sandbox,
        rounds.filter(({ undone }) => !undone),
      );
      // Undo promises the old bytes only where nobody but the CLI has been at work since.
      if (items.length > 0 && Object.keys(changes).length === 0) {
        await sandbox.setupCli([cli.name, '--undo', '--yes']);
        for (const [file, state] of footprint(cli, sandbox)) if (state !== before.get(file)) leftOver.add(file);
      }
      await play(
        sandbox,
        rounds.filter(({ undone }) => undone),
      );
    } finally {
      sandbox.remove();
    }
  }

  options.onProgress?.(0, probes.length);
  await inParallel(
    trials.toSorted((a, b) => b.rounds.length - a.rounds.length),
    attempt,
  );
  const observed = leftOver.size === 0 ? 'exact' : `changed: ${[...leftOver].join(', ')}`;
  return [
    ...probes.map((probe) => ({
      ...probe,
      call: `${probe.call.tool} ${probe.call.input}`,
      observed: seen.get(probe) ?? 'error: the call was never made',
    })),
    {
      fact: 'undo: every byte is back after the CLI has run',
      start: 'root',
      control: false,
      expected: 'exact',
      observed,
    },
  ];
}
