import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import spawn from 'cross-spawn';
import type { Scratch } from '../scratch.ts';
import type { Job } from './measure.ts';
import { claudeRules, SETTINGS } from './repositories.ts';

/** The path of a peer's program, or undefined if the registry does not serve it. */
function install(name: string, version: string, bin: string): string | undefined {
  const prefix = resolve('.agents', `${name}-${version}`);
  const program = join(prefix, 'node_modules', '.bin', bin);
  if (!existsSync(program))
    spawn.sync('npm', ['install', '--prefix', prefix, '--ignore-scripts', `${name}@${version}`]);
  return existsSync(program) ? program : undefined;
}

/** Each adds rules to the same 20-rule file, which is put back before each run. */
export const PEERS: Record<string, (repository: Scratch) => Job | undefined> = {
  'rulesync 17'({ write }) {
    const program = install('rulesync', '17.0.0', 'rulesync');
    const bash = Object.fromEntries(Array.from({ length: 24 }, (_, n) => [`tool${n} *`, n < 12 ? 'allow' : 'ask']));
    write('.rulesync/permissions.json', JSON.stringify({ permission: { bash } }));
    const before = (): void =>
      write('.claude/settings.json', JSON.stringify({ permissions: claudeRules(20) }, null, 2));
    return program
      ? { command: [program, 'generate', '--targets', 'claudecode', '--features', 'permissions'], before }
      : undefined;
  },
  'claude-permissions-manager 1.5'({ root, write }) {
    const program = install('claude-permissions-manager', '1.5', 'cpm');
    const original = readFileSync(join(root, SETTINGS), 'utf8');
    const before = (): void => write(SETTINGS, original);
    return program ? { command: [program, 'allow', 'Bash(tool *)', '--scope', 'local'], before } : undefined;
  },
};
