import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { dirname } from 'node:path';
import spawn from 'cross-spawn';
import { errorCode, Refusal } from '../basics/errors.ts';
import { failure } from '../basics/failure.ts';
import type { Launch } from '../clis/cli.ts';

const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;

/** Writes the launch's files into `folder`, hands over the terminal, and gives the CLI's exit code. */
export async function start(
  { command, args, env, files }: Launch,
  folder: string,
  onTerminal: boolean,
): Promise<number> {
  const entries = Object.entries(files);
  let child: ReturnType<typeof spawn> | undefined;
  for (const signal of SIGNALS) {
    // A terminal sends these two to the CLI itself, and a second Ctrl-C would make it quit.
    const fromTerminal = onTerminal && (signal === 'SIGINT' || signal === 'SIGQUIT');
    process.on(signal, () => fromTerminal || child?.kill(signal));
  }
  // Not recursive, so that a folder that someone else has made there is an error.
  if (entries.length > 0) mkdirSync(folder, { mode: 0o700 });
  try {
    for (const [path, text] of entries) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(path, text, { mode: 0o600 });
    }
    return await new Promise<number>((resolve, reject) => {
      child = spawn(command, args, { stdio: 'inherit', env: { ...process.env, ...env } })
        .on('error', (error) =>
          reject(
            errorCode(error) === 'ENOENT'
              ? new Refusal(`${command} is not on PATH.`, 'Install it, or put it on PATH.')
              : error,
          ),
        )
        .on('exit', (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)));
    });
  } catch (error) {
    throw failure(`cannot start ${command}`, error);
  } finally {
    if (entries.length > 0) rmSync(folder, { recursive: true, force: true });
  }
}
