// Installs the package both ways that users do, outside the checkout, and runs the main job through git.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';
import { scratchRepository } from './scratch.ts';

function output(command: string, args: string[], options: object = {}): string {
  const { status, stdout, stderr } = spawn.sync(command, args, { encoding: 'utf8', ...options });
  assert.equal(status, 0, `${command} ${args.join(' ')} failed:\n${stderr}`);
  return stdout;
}

const SOURCES: Record<string, (folder: string) => string> = {
  tarball: (folder) => join(folder, output('npm', ['pack', '--silent', '--pack-destination', folder]).trim()),
  // This installs the last commit, not the work tree.
  'git URL': () => `git+${pathToFileURL(process.cwd())}#${output('git', ['rev-parse', 'HEAD']).trim()}`,
};

for (const [name, source] of Object.entries(SOURCES)) {
  const { root, env } = scratchRepository();
  const prefix = join(root, '..', 'prefix');
  mkdirSync(prefix);
  output('npm', ['install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', source(prefix)], {
    cwd: prefix,
  });
  const PATH = [join(prefix, process.platform === 'win32' ? '' : 'bin'), env.PATH].join(delimiter);
  const git = (...args: string[]): string =>
    output('git', ['setup-cli', ...args], { cwd: root, env: { ...env, PATH } });

  assert(!existsSync(join(root, '.claude')), 'installing wrote settings');
  git('claude', '--allowlist', '--hooks', '--yes');
  git('explain', '--expect', 'allow', '.git-paw/scripts/broker.sh status');
  git('doctor', '--strict');
  git('claude', '--undo', '--yes');
  assert(!existsSync(join(root, '.claude')), 'undo left settings');
  if (process.platform !== 'win32') assert.match(git('--help'), /guardrails/);
  console.log(`Installed from the ${name}, it applies, explains, undoes and has its man page.`);
}
