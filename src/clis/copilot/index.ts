import type { WrittenCli } from '../cli.ts';
import { audit, faults } from './checks.ts';
import { decide } from './decide.ts';
import { HOOK_FILE, HOOK_LIST, PROGRAM_FILE, RULES_FILE } from './files.ts';
import { hook } from './hook/setup.ts';
import { launch } from './launch.ts';
import { type CopilotConfig, read } from './read.ts';
import { translate } from './translate.ts';

export const cli: WrittenCli<CopilotConfig> = {
  name: 'copilot',
  title: 'GitHub Copilot CLI',
  provedAgainst: ['1.0.102'],
  targets: [
    { file: PROGRAM_FILE, format: 'whole' },
    { file: RULES_FILE, format: 'json', keys: ['ask', 'deny'] },
    { file: HOOK_FILE, format: 'json', keys: ['version', HOOK_LIST.join('.')] },
  ],
  noScriptGrants: 'once Copilot may write, a shell command can change the script unprompted',
  reaches: { subfolders: true, worktrees: false },
  hook,
  read,
  decide,
  translate,
  faults,
  audit,
  launch,
  proof: async () => (await import('./proof/index.ts')).proof,
};
