import type { WrittenCli } from '../cli.ts';
import { frontMatter } from '../common/side-files.ts';
import { decide } from './decide.ts';
import { faults } from './faults.ts';
import { MCP_FILE } from './files.ts';
import { hook } from './hook/setup.ts';
import { launch } from './launch.ts';
import { isSetAside } from './match/set-aside.ts';
import { type ClaudeConfig, read } from './read/index.ts';
import { canonical } from './rule.ts';
import { produces, targets, userTargets, write } from './write/index.ts';

export const cli: WrittenCli<ClaudeConfig> = {
  name: 'claude',
  title: 'Claude Code',
  provedAgainst: ['2.1.358', '2.1.220'],
  targets,
  userTargets,
  hasSandbox: true,
  hook,
  projectNames: ['.claude', MCP_FILE],
  sideFiles: [
    frontMatter('.claude/skills', ['allowed-tools', 'hooks']),
    frontMatter('.claude/commands', ['allowed-tools', 'hooks']),
    frontMatter('.claude/agents', ['permissionMode', 'hooks', 'mcpServers']),
  ],
  reaches: { subfolders: true, worktrees: true },
  read,
  decide,
  write,
  autoSetsAside: ({ text }) => isSetAside({ list: 'allow', text }),
  hints: async (...question) => (await import('./hints/index.ts')).hints(...question),
  traps: async (...given) => (await import('./traps.ts')).traps(...given),
  canonical,
  produces,
  launch,
  faults,
  runHook: async () => (await import('./hook/run.ts')).runHook,
  history: async () => (await import('./history.ts')).history,
  proof: async () => (await import('./proof/index.ts')).proof,
};
