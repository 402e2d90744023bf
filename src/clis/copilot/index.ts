import { digest } from '../../text/digest.ts';
import type { WrittenCli } from '../cli.ts';
import { frontMatter } from '../common/side-files.ts';
import { decide } from './decide.ts';
import { faults } from './faults.ts';
import { hook } from './hook/setup.ts';
import { launch } from './launch.ts';
import { type CopilotConfig, read } from './read.ts';
import { write } from './write.ts';

export const cli: WrittenCli<CopilotConfig> = {
  name: 'copilot',
  title: 'GitHub Copilot CLI',
  provedAgainst: ['1.0.102'],
  targets: [],
  userTargets: () => [],
  noScriptGrants: 'once Copilot may write, a shell command can change the script unprompted',
  projectNames: ['.github'],
  sideFiles: [
    frontMatter('.github/skills', ['allowed-tools']),
    frontMatter('.github/agents', ['mcp-servers', 'hooks']),
    {
      path: '.github/extensions',
      names: /\.[cm]?[jt]s$/,
      depth: 1,
      grants: (text) => (text ? [`code that Copilot may load (${digest(Buffer.from(text)).slice(-8)})`] : []),
    },
  ],
  reaches: { subfolders: true, worktrees: false },
  hook,
  read,
  decide,
  write,
  traps: async (config) => (await import('./traps.ts')).traps(config),
  faults,
  launch,
  history: async () => (await import('./history.ts')).history,
  proof: async () => (await import('./proof/index.ts')).proof,
};
