import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import spawn from 'cross-spawn';
import type { Scratch } from '../scratch.ts';
import { claudeCall } from './hooks.ts';
import type { Job } from './measure.ts';
import { claudeRules } from './repositories.ts';

function install(name: string, version: string): string {
  const prefix = resolve('.agents', `${name}-${version}`);
  const program = join(prefix, 'node_modules', '.bin', name);
  if (!existsSync(program))
    spawn.sync('npm', ['install', '--prefix', prefix, '--ignore-scripts', `${name}@${version}`], { stdio: 'inherit' });
  return program;
}

/** Adds 24 rules to a 20-rule file, which is put back before each run. */
export function rulesync({ write }: Scratch): Job {
  const bash = Object.fromEntries(Array.from({ length: 24 }, (_, n) => [`tool${n} *`, n < 12 ? 'allow' : 'ask']));
  write('.rulesync/permissions.json', JSON.stringify({ permission: { bash } }));
  return {
    command: [install('rulesync', '17.0.0'), 'generate', '--targets', 'claudecode', '--features', 'permissions'],
    before: () => write('.claude/settings.json', JSON.stringify({ permissions: claudeRules(20) }, null, 2)),
  };
}

/** Its program alone, with no shell or `npx` before it. */
export const safetyNet = (command: string, { root }: Scratch): Job => ({
  command: [install('cc-safety-net', '2.4.5'), 'hook', '--claude-code'],
  input: JSON.stringify(claudeCall(command, root)),
});
