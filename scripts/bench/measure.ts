import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { PROGRAM, type Scratch } from '../scratch.ts';

export interface Job {
  command: string[];
  /** Untimed, before and after each run. */
  before?(): void;
  after?(): void;
  input?: string;
  runs?: number;
}

export interface Measure {
  ms: number;
  /** Over the median of the `node -e 0` runs that it was interleaved with. */
  ratio: number;
  megabytes: number | undefined;
}

const GNU_TIME = '/usr/bin/time';
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** A clean environment: one certificate variable can double Node's start-up, which would flatter every ratio. */
export function execute(
  [file = '', ...args]: string[],
  { root, env }: Scratch,
  input?: string,
): { ms: number; stderr: string } {
  const bin = join(root, '..', 'bin');
  if (mkdirSync(bin, { recursive: true })) symlinkSync(PROGRAM, join(bin, 'git-setup-cli'));
  const PATH = [bin, dirname(process.execPath), env.PATH].join(delimiter);
  const started = performance.now();
  const { status, stderr } = spawnSync(file, args, { cwd: root, env: { ...env, PATH }, input, maxBuffer: Infinity });
  const ms = performance.now() - started;
  if (status !== 0) throw new Error(`${file} ${args.join(' ')} exited with ${status}:\n${stderr}`);
  return { ms, stderr: String(stderr) };
}

export function measure({ command, before, after, input, runs = 1 }: Job, repository: Scratch): Measure {
  const once = (prefix: string[] = []): ReturnType<typeof execute> => {
    before?.();
    const result = execute([...prefix, ...command], repository, input);
    after?.();
    return result;
  };
  // This run also warms the disk cache.
  const hasGnuTime = process.platform === 'linux' && existsSync(GNU_TIME);
  const kilobytes = Number(
    once(hasGnuTime ? [GNU_TIME, '-f', '\n%M'] : [])
      .stderr.trim()
      .split('\n')
      .at(-1),
  );
  const pairs = Array.from({ length: runs }, () => ({
    node: execute(['node', '-e', '0'], repository).ms,
    ms: once().ms,
  }));
  const ms = median(pairs.map((pair) => pair.ms));
  return {
    ms,
    ratio: ms / median(pairs.map(({ node }) => node)),
    megabytes: hasGnuTime ? kilobytes / 1024 : undefined,
  };
}
