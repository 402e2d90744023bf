// What `verify` leaves out about the hook, to stay quick.
import { renameSync, symlinkSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { STARTS, shell } from '../../src/harness/proof.ts';
import { openSandbox, STUB_SCRIPT } from '../../src/harness/sandbox.ts';
import { observe } from '../../src/harness/session.ts';
import { PROGRAM } from '../support/repo.ts';
import { PINS } from './pins.ts';

const B = '.git-paw/scripts/broker.sh';
const OTHER = '#!/bin/sh\necho other\n';

async function prepare({ cli, proof, PATH }) {
  vi.stubEnv('PATH', PATH);
  const sandbox = await openSandbox(PROGRAM);
  onTestFinished(sandbox.remove);
  sandbox.write({ ...proof.files });
  return {
    sandbox,
    apply: (...args) => sandbox.setupCli([cli.name, ...args, '--yes']),
    verdicts: (calls, visit) => observe(proof, sandbox, { ...visit, calls }),
  };
}

/** Ways to spell a call that the grant covers. */
const SPELLINGS = [
  B,
  `${B}  a\tb`,
  `"${B}" a`,
  `'.git-paw'/scripts/bro"ker".sh a`,
  ...['timeout 5', 'nice -n 1', 'nohup', 'time', 'stdbuf -oL', 'command', 'CI=1'].map((lead) => `${lead} ${B} a`),
  `echo a | xargs ${B}`,
  `ls && ${B} a 2>&1 | head -1`,
  `for n in 1; do ${B} a; done`,
  `! ${B} a`,
  'timeout 5 .git-paw/scripts/broker\\.sh a',
  `${B} publish '{"a": 1}'`,
  `${B} publish <<'EOF'\ntext\nEOF`,
  `cd . && ${B} a`,
];

/** Only some versions take these for the grant. */
const COMPOSED = ['X=broker; .git-paw/scripts/$X.sh a', 'export X=broker; timeout 5 ".git-paw/scripts/$X.sh" a'];

test.each(PINS.filter(({ cli }) => cli.name === 'claude'))('$id asks for a swapped script', async (pin) => {
  const { sandbox, apply, verdicts } = await prepare(pin);
  await apply('--allowlist');
  const before = await verdicts(SPELLINGS.map(shell));
  sandbox.write({ [B]: OTHER });
  const after = await verdicts([...SPELLINGS, ...COMPOSED].map(shell));
  const rows = SPELLINGS.map((command, index) => [command, before[index], after[index]]);
  expect(rows).toEqual(SPELLINGS.map((command) => [command, 'allow', 'ask']));
  expect(after.slice(SPELLINGS.length)).toEqual(['ask', 'ask']);

  const cwd = STARTS['sibling worktree'];
  sandbox.write({ [`${cwd}/${B}`]: STUB_SCRIPT, [`${cwd}/sub/${B}`]: OTHER });
  expect(await verdicts([B, `cd sub && ${B}`].map(shell), { cwd })).toEqual(['allow', 'ask']);
});

test.each(PINS.filter(({ cli }) => cli.name === 'copilot'))("$id is left alone by Claude Code's hook", async (pin) => {
  const { sandbox, verdicts } = await prepare(pin);
  const purge = () => verdicts([shell('foo purge')], { mode: 'bypassPermissions' });
  await sandbox.setupCli(['claude', '--deny', 'foo purge *', '--yes']);
  expect(await purge()).toEqual(['allow']);
  sandbox.write({ '.git/setup-cli/hook.cjs': null });
  expect(await purge()).toEqual(['allow']);
});

/** What a dotfile manager or a system turns into a link. Codex trusts a hook by its path, as Codex spells it. */
const LINKED = {
  codex: [['~/.codex'], ['~/.codex/hooks.json'], ['../home'], ['~/.codex', { CODEX_HOME: '<HOME>/.codex' }]],
  copilot: [['~/.copilot/hooks']],
  opencode: [['~/.config/opencode/plugins']],
};

test.each(PINS.flatMap((pin) => (LINKED[pin.cli.name] ?? []).map(([link, env = {}]) => ({ ...pin, link, env }))))(
  "$id runs the user's hook where $link is a link, with $env",
  async ({ link, env, ...pin }) => {
    const { sandbox, apply, verdicts } = await prepare(pin);
    sandbox.write(link.endsWith('.json') ? { [link]: {} } : { [`${link}/.keep`]: '' });
    renameSync(sandbox.path(link), sandbox.path('../dotfiles'));
    symlinkSync(sandbox.path('../dotfiles'), sandbox.path(link));
    for (const [name, value] of Object.entries(env)) sandbox.env[name] = sandbox.expand(value);
    await apply('--deny', 'foo purge *');
    await apply('--hooks', '--global');
    const visit = { cwd: STARTS['sibling worktree'], mode: 'bypassPermissions' };
    expect(await verdicts(['foo a', 'env foo purge 2>&1'].map(shell), visit)).toEqual(['allow', 'deny']);
  },
);
