import type { WrittenCli } from '../cli.ts';
import { CONFIG } from './config.ts';
import { decide } from './decide.ts';
import { faults } from './faults.ts';
import { hook } from './hook/setup.ts';
import { launch } from './launch.ts';
import { type OpenCodeConfig, read } from './read.ts';
import { traps } from './traps.ts';
import { targetAt, userConfig, write } from './write.ts';

export const cli: WrittenCli<OpenCodeConfig> = {
  name: 'opencode',
  title: 'OpenCode',
  provedAgainst: ['1.19.5'],
  noScriptGrants: "OpenCode's edit rules do not bind commands, so any redirect can rewrite the script",
  targets: [targetAt(CONFIG)],
  userTargets: (place) => [targetAt(userConfig(place))],
  projectNames: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  reaches: { subfolders: true, worktrees: false },
  hook,
  read,
  decide,
  write,
  traps,
  faults,
  launch,
  proof: async () => (await import('./proof/index.ts')).proof,
};
