import { basicScenarios } from '../../../harness/basics.ts';
import { acme, hookScenarios, OPEN_WITH_MORE } from '../../../harness/hook-facts.ts';
import type { Proof } from '../../../harness/proof.ts';
import { LOCAL_SETTINGS } from '../files.ts';
import { ALLOWLIST_SCENARIOS, GUARD_SCENARIOS } from './allowlist.ts';
import { drive } from './drive.ts';
import { FILES, MODE_SCENARIOS, PATH_SCENARIOS, PRESET_SCENARIOS } from './items.ts';
import { SANDBOX_SCENARIOS } from './sandbox.ts';

export const proof: Proof = {
  command: 'claude',
  npmPackage: '@anthropic-ai/claude-code',
  files: FILES,
  drive,
  scenarios: [
    ...hookScenarios({
      asks: 'ask',
      guardsItself: 'deny',
      reaches: ['root', 'subdirectory', 'sibling worktree'],
      declaration: LOCAL_SETTINGS,
      off: { changes: { '.claude/settings.json': { disableAllHooks: true } } },
      control: 'ask',
    }),
    {
      ...OPEN_WITH_MORE,
      facts: [
        [
          'ask: beside a write to a protected path',
          acme('deploy beside', `sh -c 'acme deploy beside'; touch .npmrc`),
          'allow',
          'deny',
        ],
      ],
    },
    ...ALLOWLIST_SCENARIOS,
    ...GUARD_SCENARIOS,
    ...PRESET_SCENARIOS,
    ...PATH_SCENARIOS,
    ...MODE_SCENARIOS,
    ...SANDBOX_SCENARIOS,
    ...basicScenarios({
      control: 'ask',
      userDenies: (commands) => ({
        [LOCAL_SETTINGS]: { permissions: { deny: commands.map((command) => `Bash(${command} *)`) } },
      }),
    }),
  ],
};
