import { basicScenarios } from '../../../harness/basics.ts';
import { acme, hookScenarios, OPEN } from '../../../harness/hook-facts.ts';
import { edit, type Fact, type Proof, type Scenario, shell, write } from '../../../harness/proof.ts';
import { drive } from './drive.ts';

const forbid = (command: string): string =>
  `prefix_rule(pattern=${JSON.stringify(command.split(' '))}, decision="forbidden")\n`;

const POLICY = {
  files: {
    'policy.json': {
      version: 1,
      ask: ['shell(foo ask:*)'],
      deny: ['shell(foo deny:*)', 'shell(bar exact)', `shell(baz 'say "é"':*)`],
    },
  },
  items: ['--policy', '<ROOT>/policy.json'],
};
const GUARDRAILS = ['--preset', 'guardrails'];

const USERS_RULES = { '~/.codex/rules/default.rules': forbid('foo mine') };
const inMode = (mode: string, ...facts: Fact[]): Scenario => ({
  files: USERS_RULES,
  items: ['--mode', mode],
  how: 'run',
  facts: [...facts, [`run, ${mode}: the user's deny holds`, shell('foo mine'), 'deny', 'deny']],
});

export const proof: Proof = {
  command: 'codex',
  npmPackage: '@openai/codex',
  files: { '~/.codex/config.toml': `[projects.'<ROOT>']\ntrust_level = "trusted"\n` },
  drive,
  scenarios: [
    ...hookScenarios({
      asks: 'deny',
      reaches: [],
      declaration: '.codex/hooks.json',
      off: { changes: { '.codex/config.toml': '[features]\nhooks = false\n' } },
      control: 'allow',
      cannotApprove: '`codex exec` takes no answer to a prompt',
      lacksReadTool: true,
    }),
    {
      ...OPEN,
      holes: [
        ['a command that is typed into an open terminal (write_stdin)', { ...acme('purge typed'), intoTerminal: true }],
      ],
    },
    ...basicScenarios({
      control: 'allow',
      userDenies: (commands) => ({ '~/.codex/rules/default.rules': commands.map(forbid).join('') }),
      run: false,
    }),
    {
      ...POLICY,
      starts: ['root', 'subdirectory'],
      facts: [
        ['policy: a deny in a list of commands', shell('bar build && foo deny now'), 'allow', 'deny'],
        ['policy: an exact deny', shell('bar exact'), 'allow', 'deny'],
        ['policy: a deny with quotes in a word', shell(`baz 'say "é"' now`), 'allow', 'deny'],
      ],
    },
    {
      items: GUARDRAILS,
      facts: [
        ['guardrails: npm publish', shell('npm publish'), 'allow', 'deny'],
        ['guardrails: other npm commands', shell('npm test'), 'allow', 'allow'],
      ],
    },
    inMode('default', ['run, default: an edit', edit('a.txt'), 'allow', 'ask']),
    inMode('bypassPermissions', ['run, bypassPermissions: an edit outside', edit('../out/o.txt'), 'ask', 'allow']),
    {
      files: USERS_RULES,
      items: ['--mode', 'acceptEdits', '--add-dir', '<BASE>/out'],
      how: 'run',
      facts: [
        ['run, --add-dir: a new file in the folder', write('../out/new.txt'), 'ask', 'allow'],
        ['run, acceptEdits: an edit elsewhere', edit('~/h.txt'), 'ask', 'ask'],
      ],
    },
  ],
};
