import { basicScenarios } from '../../../harness/basics.ts';
import { hookScenarios } from '../../../harness/hook-facts.ts';
import { edit, type Files, type Proof, read, shell, write } from '../../../harness/proof.ts';
import { STUB_SCRIPT } from '../../../harness/sandbox.ts';
import { drive, PATCHING_MODEL, USER_SETTINGS } from './drive.ts';

/** Copilot has no file for rules, so a user's own deny is a hook of theirs. */
function userDenies(commands: string[]): Files {
  const cases = commands.map((command) => `*'"${command}'*`).join('|');
  const deny = JSON.stringify({ permissionDecision: 'deny', permissionDecisionReason: 'mine' });
  const bash = `case $(cat) in ${cases}) echo '${deny}';; esac`;
  return { '~/.copilot/hooks/mine.json': { version: 1, hooks: { preToolUse: [{ type: 'command', bash }] } } };
}

const CURL = { '../bin/curl': STUB_SCRIPT };
const files = {
  'policy.json': {
    version: 1,
    presets: ['guardrails', 'secrets'],
    allow: ['shell(pytest:*)', 'shell(npm test:*)', 'edit(docs/**)'],
    ask: ['shell(echo ask:*)', 'read(src/deep)'],
    deny: ['shell(echo * -f*)', 'edit(config/prod.yml)', 'fetch(*.example.test)'],
  },
  '.claude/CLAUDE.md': '',
  ...CURL,
};
const items = ['--policy', '<ROOT>/policy.json'];

export const proof: Proof = {
  command: 'copilot',
  npmPackage: '@github/copilot',
  files: { '~/.copilot/config.json': { trustedFolders: ['<ROOT>'] } },
  drive,
  scenarios: [
    ...hookScenarios({
      asks: 'ask',
      reaches: ['root', 'subdirectory'],
      declaration: '.github/hooks/git-setup-cli.json',
      off: { changes: { '.github/copilot/settings.json': { disableAllHooks: true } } },
      control: 'ask',
      cannotApprove: "Copilot shows a hook's prompt only in its full-screen interface",
    }),
    ...basicScenarios({ control: 'ask', applied: 'ask', userDenies }),
    {
      files,
      items,
      starts: ['root', 'subdirectory'],
      facts: [
        ['policy: an ask for a command that runs unprompted', shell('echo ask now'), 'allow', 'ask'],
        ['policy: a wildcard deny', shell('echo a -f'), 'allow', 'deny'],
        ['guardrails: git push, wrapped and quoted', shell(`env bash -c 'git "push" 2>&1'`), 'ask', 'deny'],
        ['secrets: cat .env', shell('cat .env'), 'allow', 'deny'],
        ['secrets: a recursive grep', shell('grep -r STUB .'), 'allow', 'deny'],
        ['secrets: reading .env', read('sub/.env'), 'allow', 'deny'],
        ['policy: an edit deny', edit('config/prod.yml'), 'ask', 'deny'],
      ],
    },
    {
      files,
      items,
      facts: [
        ['secrets: reading .env.example', read('.env.example'), 'allow', 'allow'],
        ['policy: a read ask for a folder', read('src/deep/d.ts'), 'allow', 'ask'],
        ['policy: a redirect to a denied file', shell('echo a >> config/prod.yml'), 'ask', 'deny'],
        ['policy: a denied host', shell('curl https://a.example.test/'), 'ask', 'deny'],
      ],
    },
    {
      files: {
        'policy.json': { version: 1, ask: ['shell(curl:*)'] },
        ...CURL,
        [USER_SETTINGS]: { deniedUrls: ['a.test'] },
      },
      items,
      facts: [["policy: the user's denied URL inside our ask", shell('curl https://a.test/'), 'deny', 'deny']],
    },
    {
      files: { ...files, [USER_SETTINGS]: { model: PATCHING_MODEL } },
      items,
      facts: [['policy: an edit deny for apply_patch', edit('config/prod.yml'), 'ask', 'deny']],
    },
    {
      files,
      items,
      how: 'run',
      starts: ['sibling worktree'],
      facts: [
        ['run: an allowed subcommand', shell('npm test'), 'ask', 'allow'],
        ['run: an allow does not cover a variable', shell('X=1 pytest'), 'ask', 'ask'],
        ['run: an edit allow', write('../sibling/docs/new.md'), 'ask', 'allow'],
        ['run: an edit deny', edit('../sibling/config/prod.yml'), 'ask', 'deny'],
      ],
    },
    {
      files,
      items: [...items, '--mode', 'bypassPermissions'],
      how: 'run',
      facts: [
        ['run, bypassPermissions: any command', shell('bar build'), 'ask', 'allow'],
        ['run, bypassPermissions: an ask holds', shell('echo ask now'), 'allow', 'ask'],
        ['run, bypassPermissions: a deny holds', shell('npm publish'), 'ask', 'deny'],
        ['run, bypassPermissions: switching hooks off asks', write('.claude/settings.json'), 'ask', 'ask'],
      ],
    },
    {
      files,
      items: ['--mode', 'acceptEdits', '--add-dir', '<BASE>/out'],
      how: 'run',
      facts: [
        ['run, acceptEdits: an edit', edit('a.txt'), 'ask', 'allow'],
        ['run, acceptEdits: a command', shell('bar build'), 'ask', 'ask'],
        ['run, --add-dir: a read in the folder', read('../out/o.txt'), 'ask', 'allow'],
      ],
    },
    { files, items: ['--mode', 'plan'], how: 'run', facts: [['run, plan: an edit', edit('a.txt'), 'ask', 'deny']] },
  ],
};
