import { spawn } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { needs } from './needs.ts';
import { PROGRAM } from './repo.ts';

const PTY = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';

export const hasTerminal = process.platform !== 'win32';

/** Runs a command on a real 80-column pseudo-terminal. */
export function onTerminal(command, { cwd, env }) {
  needs('python3', 'sh', 'stty');
  const child = spawn('python3', ['-c', PTY, 'sh', '-c', 'stty cols 80 rows 50; exec "$@"', 'sh', ...command], {
    cwd,
    env: { TERM: 'xterm', ...env },
  });
  onTestFinished(() => child.kill('SIGKILL'));
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  const exit = new Promise((resolve) => child.on('close', resolve));
  const terminal = {
    exit,
    raw: () => output,
    // biome-ignore lint/suspicious/noControlCharactersInRegex: it strips escape sequences
    text: () => output.replace(/\x1b(\[[\d;?]*[a-zA-Z]|[78])|\r/g, ''),
    type: (keys) => child.stdin.write(keys),
    async sees(text, from = 0) {
      for (const deadline = Date.now() + 30_000; !terminal.text().includes(text, from); ) {
        if (Date.now() > deadline) throw new Error(`never saw "${text}" in:\n${terminal.text()}`);
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    },
  };
  return terminal;
}

export const runOnTerminal = (repo, args, env = {}) =>
  onTerminal([process.execPath, PROGRAM, ...args.split(' ').filter(Boolean)], {
    cwd: repo.root,
    env: { ...repo.env, ...env },
  });
