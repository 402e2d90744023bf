import { basicScenarios } from '../../../verify/basics.ts';
import type { Proof } from '../../../verify/proof.ts';
import { LOCAL_SETTINGS } from '../files.ts';
import { drive } from './drive.ts';

export const proof: Proof = {
  command: 'claude',
  npmPackage: '@anthropic-ai/claude-code',
  drive,
  scenarios: basicScenarios({
    control: 'ask',
    userDenies: (commands) => ({
      [LOCAL_SETTINGS]: { permissions: { deny: commands.map((command) => `Bash(${command} *)`) } },
    }),
  }),
};
