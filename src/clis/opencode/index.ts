import type { WrittenCli } from '../cli.ts';
import { audit, faults } from './checks.ts';
import { CONFIG } from './config.ts';
import { hook } from './hook/setup.ts';
import { launch } from './launch.ts';
import { translate } from './translate.ts';

export const cli: WrittenCli = {
  name: 'opencode',
  title: 'OpenCode',
  provedAgainst: ['1.19.5'],
  noScriptGrants: "OpenCode's edit rules do not bind commands, so any redirect can rewrite the script",
  targets: [
    {
      file: CONFIG,
      format: 'jsonc',
      keys: ['$schema', 'permission', 'agent.plan.permission', 'agent.explore.permission'],
    },
  ],
  hook,
  translate,
  faults,
  audit,
  launch,
  proof: async () => (await import('./proof/index.ts')).proof,
};
