import { type ChildProcess, spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import spawn from 'cross-spawn';
import { errorCode, Refusal } from '../basics/errors.ts';
import { atExit } from './cleanup.ts';

export interface ChildOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  seconds: number;
  /** What messages call it. */
  name?: string;
  uid?: number;
  gid?: number;
}

export interface Ended {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

export interface Child {
  /** Writes one line of JSON. */
  send(message: unknown): void;
  /** The next line of stdout that is a JSON object. Throws a Refusal if the child ends or times out first. */
  receive<Message>(): Promise<Message>;
  /** Closes stdin and waits for the end. Throws a Refusal if it could not start, or timed out. */
  finish(): Promise<Ended>;
  /** Kills it with all that it started, and waits. */
  stop(): Promise<void>;
}

export class Missing extends Refusal {}

function killGroup({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  else {
    try {
      process.kill(-pid, 'SIGKILL');
    } catch {
      // The group is already empty.
    }
  }
}

export const lastWords = ({ stdout, stderr }: Ended): string =>
  (stderr.trim() || stdout.trim()).replace(/\s+/g, ' ').slice(-400) || 'It printed nothing.';

export function startChild(command: string, args: string[], options: ChildOptions): Child {
  const { seconds, name = command, ...spawnOptions } = options;
  const child = spawn(command, args, { ...spawnOptions, detached: process.platform !== 'win32', windowsHide: true });
  const { stdin, stdout, stderr } = child as ChildProcess & Record<'stdin' | 'stdout' | 'stderr', object>;
  const kill = atExit(() => killGroup(child));
  const output = { stdout: '', stderr: '' };
  let problem: Refusal | undefined;
  stdout.setEncoding('utf8').on('data', (text) => (output.stdout = (output.stdout + text).slice(-(2 ** 24))));
  stderr.setEncoding('utf8').on('data', (text) => (output.stderr = (output.stderr + text).slice(-(2 ** 16))));
  // A child that has gone is reported by its exit, not by the broken pipe.
  stdin.on('error', () => {});
  const reader = createInterface({ input: stdout });
  const lines = reader[Symbol.asyncIterator]();

  const ended = new Promise<Ended>((resolve) => {
    const end = (exitCode: number | null): void => {
      clearTimeout(timer);
      kill();
      reader.close();
      // A process that left the group could hold the pipes open for ever.
      for (const stream of [stdin, stdout, stderr]) stream.destroy();
      resolve({ exitCode, ...output });
    };
    const timer = setTimeout(() => {
      const fix = 'Check that it starts by hand. On a slow machine, set GIT_SETUP_CLI_TIMEOUT to more seconds.';
      problem = new Refusal(`${name} did not finish in ${seconds} s, so it was stopped.`, fix);
      end(null);
    }, seconds * 1000);
    child.on('exit', kill).on('close', end);
    child.on('error', (error) => {
      problem =
        errorCode(error) === 'ENOENT'
          ? new Missing(`${name} is not on PATH.`)
          : new Refusal(`cannot start ${name}: ${error.message}`);
      end(null);
    });
  });

  const finish = async (): Promise<Ended> => {
    stdin.end();
    const result = await ended;
    if (problem) throw problem;
    return result;
  };
  return {
    send: (message) => void stdin.write(`${JSON.stringify(message)}\n`),
    async receive<Message>(): Promise<Message> {
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        try {
          if (line.value.startsWith('{')) return JSON.parse(line.value);
        } catch {
          // CLIs mix log lines into their output.
        }
      }
      const result = await finish();
      throw new Refusal(`${name} ended early (exit ${result.exitCode}): ${lastWords(result)}`);
    },
    finish,
    async stop() {
      kill();
      await ended;
    },
  };
}

/** The stdout of a command that must succeed. */
export async function outputOf(command: string, args: string[], options: ChildOptions, fix?: string): Promise<string> {
  const ended = await startChild(command, args, options).finish();
  if (ended.exitCode === 0) return ended.stdout;
  throw new Refusal(`${options.name ?? command} failed (exit ${ended.exitCode}): ${lastWords(ended)}`, fix);
}
