import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export const PROGRAM: string = resolve('dist/git-setup-cli.cjs');

export interface Scratch {
  root: string;
  /** A throwaway home, and nothing else of the user's but PATH. */
  env: Record<string, string | undefined>;
  write(file: string, text: string): void;
  git(...args: string[]): void;
}

/** A throwaway repository with stub git-paw helpers. It is removed when the process ends. */
export function scratchRepository(): Scratch {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), 'git-setup-cli-')));
  process.setMaxListeners(0).on('exit', () => rmSync(base, { recursive: true, force: true }));
  const [root, home] = [join(base, 'demo'), join(base, 'home')];
  mkdirSync(home);
  const { PATH, SystemRoot } = process.env;
  const env = { PATH, SystemRoot, HOME: home, USERPROFILE: home };
  const write = (file: string, text: string): void => {
    mkdirSync(dirname(resolve(root, file)), { recursive: true });
    writeFileSync(resolve(root, file), text, { mode: file.endsWith('.sh') ? 0o755 : 0o644 });
  };
  const git = (...args: string[]): void => {
    execFileSync('git', ['-c', 'user.name=demo', '-c', 'user.email=demo@example.com', ...args], {
      cwd: root,
      env,
      stdio: 'pipe',
    });
  };
  for (const name of ['broker', 'docs-fetch', 'sweep'])
    write(`.git-paw/scripts/${name}.sh`, `#!/bin/sh\necho ${name}\n`);
  git('init');
  git('add', '.');
  git('commit', '-m', 'Add the helpers');
  return { root, env, write, git };
}
