import { basicScenarios } from '../../../harness/basics.ts';
import type { Proof } from '../../../harness/proof.ts';
import { LOCAL_SETTINGS } from '../files.ts';
import { ALLOWLIST_SCENARIOS, GUARD_SCENARIOS } from './allowlist.ts';
import { drive } from './drive.ts';
import { FILES, MODE_SCENARIOS, PATH_SCENARIOS, PRESET_SCENARIOS } from './items.ts';
import { canSandbox, SANDBOX_SCENARIOS } from './sandbox.ts';

export const proof: Proof = {
  command: 'claude',
  npmPackage: '@anthropic-ai/claude-code',
  files: FILES,
  drive,
  scenarios: [
    ...ALLOWLIST_SCENARIOS,
    ...GUARD_SCENARIOS,
    ...PRESET_SCENARIOS,
    ...PATH_SCENARIOS,
    ...MODE_SCENARIOS,
    ...(canSandbox() ? SANDBOX_SCENARIOS : []),
    ...basicScenarios({
      control: 'ask',
      userDenies: (commands) => ({
        [LOCAL_SETTINGS]: { permissions: { deny: commands.map((command) => `Bash(${command} *)`) } },
      }),
    }),
  ],
};
