import { expect, onTestFinished, test, vi } from 'vitest';
import { STARTS, shell } from '../../src/harness/proof.ts';
import { openSandbox, STUB_SCRIPT } from '../../src/harness/sandbox.ts';
import { observe } from '../../src/harness/session.ts';
import { PROGRAM } from '../support/repo.ts';
import { PINS } from './pins.ts';

const B = '.git-paw/scripts/broker.sh';
const OTHER = '#!/bin/sh\necho other\n';

async function guarded({ proof, PATH }, flags = []) {
  vi.stubEnv('PATH', PATH);
  const sandbox = await openSandbox(PROGRAM);
  onTestFinished(sandbox.remove);
  sandbox.write(proof.files ?? {});
  await sandbox.setupCli(['claude', '--allowlist', '--hooks', '--yes']);
  const drive = (session) => proof.drive({ ...session, start: (args, env) => session.start([...args, ...flags], env) });
  const verdicts = (commands, cwd) => observe({ ...proof, drive }, sandbox, { cwd, calls: commands.map(shell) });
  return { sandbox, verdicts };
}

/** Ways to spell a call that the grant covers. The hook's `if` must see each of them. */
const SPELLINGS = [
  B,
  `${B}  a\tb`,
  `"${B}" a`,
  `'.git-paw'/scripts/bro"ker".sh a`,
  ...['timeout 5', 'nice -n 1', 'nohup', 'time', 'stdbuf -oL', 'command', 'CI=1'].map((lead) => `${lead} ${B} a`),
  `timeout 5 .git-paw/scripts/bro"ker".sh a`,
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

test.each(PINS.filter(({ cli }) => cli.name === 'claude'))(
  '$id asks for a swapped script in any spelling',
  async (pin) => {
    const { sandbox, verdicts } = await guarded(pin);
    const before = await verdicts(SPELLINGS);
    sandbox.write({ [B]: OTHER });
    const after = await verdicts(SPELLINGS);
    const rows = SPELLINGS.map((command, index) => [command, before[index], after[index]]);
    expect(rows).toEqual(SPELLINGS.map((command) => [command, 'allow', 'ask']));
    expect(await verdicts(COMPOSED)).toEqual(['ask', 'ask']);
  },
);

test.each(PINS.filter(({ cli }) => cli.name === 'claude'))('$id checks the copy where it starts', async (pin) => {
  const { sandbox, verdicts } = await guarded(pin);
  for (const cwd of [STARTS.subdirectory, STARTS['nested worktree'], STARTS['sibling worktree']]) {
    sandbox.write({ [`${cwd}/${B}`]: STUB_SCRIPT });
    expect(await verdicts([B], cwd), cwd).toEqual(['allow']);
    sandbox.write({ [`${cwd}/${B}`]: OTHER });
    expect(await verdicts([B], cwd), cwd).toEqual(['ask']);
  }
});

test.each(PINS.filter(({ cli }) => cli.name === 'copilot'))('$id runs the hook only on the script', async (pin) => {
  const { sandbox, verdicts } = await guarded(pin, ['--allow-all-tools']);
  const both = () => verdicts([`${B} a`, 'foo a']);
  expect(await both()).toEqual(['allow', 'allow']);
  sandbox.write({ [B]: OTHER });
  expect(await both()).toEqual(['ask', 'allow']);
  sandbox.write({ '.git/setup-cli/guard.cjs': null });
  expect(await both()).toEqual(['ask', 'allow']);
});
