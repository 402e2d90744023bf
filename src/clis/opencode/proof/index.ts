import { kindScenarios, modeScenarios } from '../../../harness/acp-facts.ts';
import { basicScenarios } from '../../../harness/basics.ts';
import { hookScenarios } from '../../../harness/hook-facts.ts';
import { type Proof, read, shell } from '../../../harness/proof.ts';
import { drive } from './drive.ts';

const USER_CONFIG = '~/.config/opencode/opencode.json';

export const proof: Proof = {
  command: 'opencode',
  npmPackage: 'opencode-ai',
  drive,
  scenarios: [
    ...hookScenarios({
      asks: 'deny',
      reaches: ['root', 'subdirectory'],
      declaration: '.opencode/plugins/git-setup-cli.js',
      off: { flags: ['--pure'] },
      control: 'allow',
    }),
    ...basicScenarios({
      control: 'allow',
      userDenies: (commands) => ({
        [USER_CONFIG]: {
          permission: { bash: Object.fromEntries(commands.map((command) => [`${command} *`, 'deny'])) },
        },
      }),
    }),
    {
      files: { [USER_CONFIG]: { permission: { bash: 'ask' } } },
      items: ['--preset', 'guardrails', '--add-dir', '<BASE>/out'],
      facts: [
        ['--add-dir', read('../out/o.txt'), 'ask', 'allow'],
        ['the user\'s "bash": "ask" still prompts', shell('bar build'), 'ask', 'ask'],
        ['a deny beside the user\'s "bash": "ask"', shell('git push'), 'ask', 'deny'],
      ],
    },
    ...kindScenarios(
      {
        'a denied prefix': 'allow',
        'a deny in a chain': 'allow',
        'an exact deny': 'allow',
        'a git option before a denied subcommand': 'allow',
        'an asked glob': 'allow',
        'an exact ask of a read-only command': 'allow',
        'an allowed edit': 'allow',
        'an asked edit': 'allow',
        'an edit in a denied folder': 'allow',
        'an asked read': 'allow',
        'a denied read': 'allow',
        'reading .env': 'ask',
        'reading sub/.env': 'ask',
        'reading .env.local': 'ask',
        'reading a key': 'allow',
        'reading .env.example': 'allow',
        'an asked subdomain': 'allow',
        'a denied host': 'allow',
        'an allowed MCP tool': 'allow',
        'a denied MCP tool': 'allow',
        'an asked MCP server': 'allow',
      },
      // The hook answers first, and would hide a rule of OpenCode's that does not work.
      { items: ['--no-hooks'] },
    ),
    ...modeScenarios(['allow', 'allow', 'allow', 'allow', 'allow'], {
      default: ['allow', 'ask', 'deny', 'ask', 'ask'],
      acceptEdits: ['allow', 'ask', 'deny', 'ask', 'allow'],
      plan: ['allow', 'ask', 'deny', 'ask', 'deny'],
      bypassPermissions: ['allow', 'ask', 'deny', 'allow', 'allow'],
    }),
  ],
};
