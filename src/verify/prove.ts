import { availableParallelism } from 'node:os';
import { Refusal } from '../basics/errors.ts';
import type { WrittenCli } from '../clis/cli.ts';
import { outputOf } from '../harness/child.ts';
import { type Observed, type Proof, STARTS } from '../harness/proof.ts';
import { emptySandbox, openSandbox, type Sandbox, timeLimit } from '../harness/sandbox.ts';
import { observe } from '../harness/session.ts';
import { footprint, notRestored } from './footprint.ts';
import { type NotTried, type Probe, planTrials, type Round, type Trial } from './trials.ts';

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

export interface HoleResult {
  hole: string;
  /** `open` if the call got past the rules, `closed` if it was stopped, and `known` if no call has shown either. */
  state: 'open' | 'closed' | 'known';
  start?: string;
  call?: string;
  observed?: string;
}

export interface Report {
  results: Result[];
  holes: HoleResult[];
  notTried: NotTried[];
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

function holeResult({ name, start }: Probe, call: string, observed: Observed): HoleResult {
  const state = observed === 'allow' ? 'open' : observed.startsWith('error') ? 'known' : 'closed';
  return { hole: name, state, start, call, observed };
}

/** Tries every fact and hole of the proof against the CLI on PATH. */
export async function prove(cli: WrittenCli, proof: Proof, options: ProveOptions = {}): Promise<Report> {
  const { trials, probes, notTried, knownHoles } = planTrials(proof.scenarios);
  const seen = new Map<Probe, Observed>();
  const leftOver = new Set<string>();

  async function play(sandbox: Sandbox, rounds: Round[]): Promise<void> {
    for (const { start, mode, flags, run, probes: batch } of rounds) {
      const calls = batch.map(({ call }) => call);
      const visit = { cwd: STARTS[start], mode, flags, calls, run: run && [cli.name, ...run] };
      const verdicts = await observe(proof, sandbox, visit).catch((problem): Observed[] => {
        // A start that was made only for holes fails nothing.
        if (!(problem instanceof Refusal) || batch.some(({ expected }) => expected)) throw problem;
        return batch.map(() => `error: ${problem.message}` as const);
      });
      for (const [index, probe] of batch.entries()) seen.set(probe, verdicts[index] as Observed);
      options.onProgress?.(seen.size, probes.length);
    }
  }

  async function attempt({ files, tracked, items, global, changes, rounds }: Trial): Promise<void> {
    const sandbox = await openSandbox(options.program);
    const setUp = (...args: string[]): Promise<string> => sandbox.setupCli([cli.name, ...args, '--yes']);
    try {
      sandbox.write({ ...proof.files, ...files, ...tracked });
      if (tracked) {
        await sandbox.git('add', ...Object.keys(tracked));
        await sandbox.git('commit', '-q', '-m', 'Share settings');
      }
      const before = footprint(sandbox);
      if (global) await setUp('--hooks', '--global');
      if (items.length > 0) await setUp(...items);
      const applied = footprint(sandbox);
      sandbox.write(changes);
      await play(
        sandbox,
        rounds.filter(({ undone }) => !undone),
      );
      // Undo promises the old bytes only where nobody but the CLI has been at work since.
      if (items.length > 0 && Object.keys(changes).length === 0) {
        await setUp('--undo');
        if (global) await setUp('--undo', '--global');
        for (const path of notRestored(sandbox, before, applied)) leftOver.add(path);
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
  const report: Report = { results: [], holes: [], notTried };
  for (const probe of probes) {
    const { name, start, control, expected } = probe;
    const [call, observed] = [`${probe.call.tool} ${probe.call.input}`, seen.get(probe) as Observed];
    if (expected) report.results.push({ fact: name, start, control, call, expected, observed });
    else report.holes.push(holeResult(probe, call, observed));
  }
  report.holes.push(...knownHoles.map((hole) => ({ hole, state: 'known' as const })));
  report.results.push({
    fact: 'undo: every byte of the repository and home is back after the CLI has run',
    start: 'root',
    control: false,
    expected: 'exact',
    observed: leftOver.size === 0 ? 'exact' : `changed: ${[...leftOver].join(', ')}`,
  });
  return report;
}
