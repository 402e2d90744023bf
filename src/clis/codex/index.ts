import type { WrittenCli } from '../cli.ts';
import { linesMatching } from '../common/side-files.ts';
import { decide } from './decide.ts';
import { faults } from './faults.ts';
import { hook } from './hook/setup.ts';
import { launch } from './launch.ts';
import { type CodexConfig, read } from './read.ts';
import { RULES_FILE, userRulesFile, write } from './write.ts';

export const cli: WrittenCli<CodexConfig> = {
  name: 'codex',
  title: 'Codex',
  provedAgainst: ['0.177.4'],
  targets: [{ file: RULES_FILE, format: 'lines' }],
  userTargets: (place) => [{ file: userRulesFile(place), format: 'lines' }],
  projectNames: ['.codex'],
  sideFiles: [
    {
      path: '.codex/agents',
      names: /\.toml$/,
      grants: linesMatching(
        /^\w+ *=.*danger-full-access|^approval_policy *=.*never|^network_access *= *true|^(?:writable_roots|command|args|url) *=/,
      ),
      limits: linesMatching(/^(?:sandbox_mode|default_permissions) *=.*read-only/),
    },
  ],
  reaches: { subfolders: true, worktrees: false },
  prefixesOnly: true,
  noProjectVariable: true,
  readOnlyFolder: '.codex/',
  noScriptGrants: 'Codex would run the script outside its sandbox, and the agent could edit it first',
  hook,
  read,
  decide,
  write,
  traps: async (config) => (await import('./traps.ts')).traps(config),
  faults,
  launch,
  runHook: async () => (await import('./hook/run.ts')).runHook,
  history: async () => (await import('./history.ts')).history,
  proof: async () => (await import('./proof/index.ts')).proof,
};
