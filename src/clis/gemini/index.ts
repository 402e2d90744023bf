import type { Target } from '../../model/outcome.ts';
import type { WrittenCli } from '../cli.ts';
import { frontMatter, ignoreFile } from '../common/side-files.ts';
import type { GeminiConfig } from './config.ts';
import { decide } from './decide/index.ts';
import { faults } from './faults.ts';
import { POLICY, SETTINGS, userFiles } from './files.ts';
import { hook } from './hook/setup.ts';
import { launch } from './launch.ts';
import { read } from './read.ts';
import { write } from './write.ts';

const targetsIn = ({ policy, settings }: { policy: string; settings: string }): Target[] => [
  { file: policy, format: 'lines' },
  {
    file: settings,
    format: 'jsonc',
    keys: ['policyPaths', 'context.includeDirectories', 'general.defaultApprovalMode'],
  },
];

export const cli: WrittenCli<GeminiConfig> = {
  name: 'gemini',
  title: 'Gemini CLI',
  provedAgainst: ['0.72.0'],
  noScriptGrants: 'in auto_edit, Gemini CLI lets a link or a redirect rewrite the script past an edit deny',
  targets: targetsIn({ policy: POLICY, settings: SETTINGS }),
  userTargets: (place) => targetsIn(userFiles(place)),
  projectNames: ['.gemini', '.geminiignore'],
  sideFiles: [ignoreFile('.geminiignore'), frontMatter('.gemini/agents', ['mcpServers', 'mcp_servers'])],
  reaches: { subfolders: false, worktrees: false },
  hook,
  read,
  decide,
  write,
  faults,
  outranking: () => 'Give it a higher priority than that rule, in a policy file',
  traps: async (config, snapshot) => (await import('./traps.ts')).traps(config, snapshot),
  launch,
  // No runHook: it reads a settings file that a variable names only if root owns every folder above it.
  history: async () => (await import('./history.ts')).history,
  proof: async () => (await import('./proof/index.ts')).proof,
};
