import { kindScenarios, modeScenarios } from '../../../harness/acp-facts.ts';
import { basicScenarios } from '../../../harness/basics.ts';
import { hookScenarios } from '../../../harness/hook-facts.ts';
import { type Fact, type Proof, read, shell } from '../../../harness/proof.ts';
import { SETTINGS, VERSION } from '../files.ts';
import { drive } from './drive.ts';

const USER_SETTINGS = {
  $version: VERSION,
  // Its own default, auto, leaves commands to a classifier.
  tools: { approvalMode: 'default' },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false },
  ui: { enableFollowupSuggestions: false },
  memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
  model: { skipLoopDetection: true },
};

export const proof: Proof = {
  command: 'qwen',
  npmPackage: '@qwen-code/qwen-code',
  files: { [`~/${SETTINGS}`]: USER_SETTINGS },
  drive,
  scenarios: [
    ...hookScenarios({
      // Over ACP, a hook's ask is a refusal.
      asks: 'deny',
      reaches: ['root'],
      declaration: SETTINGS,
      off: { starts: ['subdirectory'], changes: { [`sub/${SETTINGS}`]: { $version: VERSION, disableAllHooks: true } } },
      control: 'ask',
      tracked: { [SETTINGS]: { $version: VERSION } },
    }),
    ...basicScenarios({
      control: 'ask',
      userDenies: (commands) => ({
        [`~/${SETTINGS}`]: { ...USER_SETTINGS, permissions: { deny: commands.map((command) => `Bash(${command} *)`) } },
      }),
    }),
    ...kindScenarios(
      {
        'a denied prefix': 'ask',
        'a deny in a chain': 'ask',
        'an exact deny': 'ask',
        'an asked glob': 'ask',
        'an exact ask of a read-only command': 'allow',
        'an allowed edit': 'ask',
        'an edit in a denied folder': 'ask',
        'an asked read': 'allow',
        'a denied read': 'allow',
        'reading .env': 'allow',
        'reading sub/.env': 'allow',
        'reading .env.local': 'allow',
        'reading a key': 'allow',
        'reading .env.example': 'allow',
        'cat .env': 'allow',
        'a denied host': 'ask',
        'an allowed MCP tool': 'ask',
        'a denied MCP tool': 'ask',
      },
      {
        more: [
          ...['foo $(bar)', 'foo `bar`', 'foo > new.txt', 'foo "$(bar)"*'].map(
            (command): Fact => [`guards: ${command} prompts`, shell(command), 'ask', 'ask'],
          ),
          // Over ACP, a hook's ask is a refusal.
          ['hook: an assignment before an allowed command', shell('X="$(bar)" foo'), 'ask', 'deny'],
        ],
      },
    ),
    { items: ['--add-dir', '<BASE>/out'], facts: [['--add-dir', read('../out/o.txt'), 'ask', 'allow']] },
    ...modeScenarios(['ask', 'ask', 'ask', 'ask', 'ask'], {
      acceptEdits: ['allow', 'ask', 'deny', 'ask', 'allow'],
      plan: ['ask', 'ask', 'deny', 'ask', 'deny'],
      bypassPermissions: ['allow', 'deny', 'deny', 'allow', 'allow'],
    }),
  ],
};
