import type { WrittenCli } from '../cli.ts';
import { faults, traps } from './checks.ts';
import { decide } from './decide.ts';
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
  reaches: { subfolders: true, worktrees: false },
  prefixesOnly: true,
  noScriptGrants: 'Codex would run the script outside its sandbox, and the agent could edit it first',
  hook,
  read,
  decide,
  write,
  traps,
  faults,
  launch,
  proof: async () => (await import('./proof/index.ts')).proof,
};
