import type { WrittenCli } from '../cli.ts';
import { audit, faults } from './checks.ts';
import type { GeminiConfig } from './config.ts';
import { decide } from './decide/index.ts';
import { POLICY, SETTINGS } from './files.ts';
import { hook } from './hook/setup.ts';
import { launch } from './launch.ts';
import { read } from './read.ts';
import { translate } from './translate.ts';

export const cli: WrittenCli<GeminiConfig> = {
  name: 'gemini',
  title: 'Gemini CLI',
  provedAgainst: ['0.72.0'],
  noScriptGrants: 'in auto_edit, Gemini CLI lets a link or a redirect rewrite the script past an edit deny',
  targets: [
    { file: POLICY, format: 'lines' },
    {
      file: SETTINGS,
      format: 'jsonc',
      keys: ['policyPaths', 'context.includeDirectories', 'general.defaultApprovalMode'],
    },
  ],
  projectNames: ['.gemini'],
  reaches: { subfolders: false, worktrees: false },
  hook,
  read,
  decide,
  translate,
  faults,
  audit,
  launch,
  proof: async () => (await import('./proof/index.ts')).proof,
};
