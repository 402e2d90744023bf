import { kindScenarios, modeScenarios } from '../../../harness/acp-facts.ts';
import { basicScenarios } from '../../../harness/basics.ts';
import { acme, HIDDEN, HOOKED, hookScenarios, OPEN_WITH_MORE } from '../../../harness/hook-facts.ts';
import { type Proof, read, shell } from '../../../harness/proof.ts';
import { SETTINGS, USER_POLICIES } from '../files.ts';
import { drive } from './drive.ts';

const table = (prefixes: string[], decision: string, priority: number): string =>
  `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = ${JSON.stringify(prefixes)}\ndecision = "${decision}"\npriority = ${priority}\n`;

export const proof: Proof = {
  command: 'gemini',
  npmPackage: '@google/gemini-cli',
  files: {
    [`~/${SETTINGS}`]: {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { disableLoopDetection: true },
    },
    '~/.gemini/trustedFolders.json': { '<BASE>': 'TRUST_FOLDER' },
  },
  drive,
  scenarios: [
    ...hookScenarios({
      asks: 'deny',
      reaches: ['root'],
      declaration: SETTINGS,
      off: { starts: ['subdirectory'], changes: { [`sub/${SETTINGS}`]: { hooksConfig: { enabled: false } } } },
      control: 'ask',
      lacksRun: true,
      tracked: { [SETTINGS]: {} },
    }),
    // The hook leaves this call to the ask rule. With `-p`, Gemini CLI refuses it in the words of a deny.
    { ...OPEN_WITH_MORE, facts: [['ask: with nobody to ask', acme('deploy headless'), 'allow', 'deny']] },
    { ...HOOKED, flags: ['--yolo'], holes: [['no hook runs over ACP, as editors start it', HIDDEN]] },
    // At 0, the lowest priority, only the order of the files keeps the user's deny on top.
    ...basicScenarios({
      control: 'ask',
      userDenies: (commands) => ({ [`${USER_POLICIES}/own.toml`]: table(commands, 'deny', 0) }),
    }),
    {
      files: { [`${USER_POLICIES}/own.toml`]: table(['git'], 'allow', 950) },
      items: ['--preset', 'guardrails', '--no-hooks', '--add-dir', '<BASE>/out'],
      facts: [
        ["a deny inside the user's allow", shell('git push'), 'allow', 'deny'],
        ["an ask inside the user's allow", shell('git -C . push'), 'allow', 'ask'],
        ['--add-dir', read('../out/o.txt'), 'deny', 'allow'],
      ],
    },
    ...kindScenarios({
      'a denied prefix': 'ask',
      'a deny in a chain': 'ask',
      'an exact deny': 'ask',
      'an asked glob': 'ask',
      'an exact ask of a read-only command': 'allow',
      'an edit in a denied folder': 'ask',
      'an asked read': 'allow',
      'a denied read': 'allow',
      'reading .env': 'deny',
      'reading .env.local': 'deny',
      'reading a key': 'allow',
      'reading .env.example': 'allow',
      'cat .env': ['allow', 'ask'],
      'a denied host': 'ask',
      'an allowed MCP tool': 'ask',
      'a denied MCP tool': 'ask',
    }),
    ...modeScenarios(['ask', 'ask', 'ask', 'ask', 'ask'], {
      acceptEdits: ['allow', 'ask', 'deny', 'ask', 'allow'],
      plan: ['deny', 'deny', 'deny', 'deny', 'deny'],
      bypassPermissions: ['allow', 'ask', 'deny', 'allow', 'allow'],
    }),
  ],
};
