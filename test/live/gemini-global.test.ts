// The rules that `--global` writes must hold wherever Gemini CLI starts, whatever policy paths the project names.
import { expect, test, vi } from 'vitest';
import { STARTS } from '../../src/harness/proof.ts';
import { openSandbox } from '../../src/harness/sandbox.ts';
import { observe } from '../../src/harness/session.ts';
import { policyOf } from '../clis/support.ts';
import { snapshotOf } from '../support/memory.ts';
import { PROGRAM } from '../support/repo.ts';
import { PINS } from './pins.ts';

const pin = PINS.find(({ cli }) => cli.name === 'gemini');
const USER = '~/.gemini/settings.json';

test.skipIf(!pin).each(['root', 'subdirectory', 'sibling worktree'])('global rules hold from the %s', async (start) => {
  vi.stubEnv('PATH', pin.PATH);
  const sandbox = await openSandbox(PROGRAM);
  try {
    const policy = policyOf([
      'allow shell(foo:*)',
      'ask shell(foo ask:*)',
      'deny shell(foo deny:*)',
      'deny read(src/c.ts)',
    ]);
    const { outcomes, settings } = pin.cli.write(policy, snapshotOf({}, { scope: 'global', home: sandbox.home }));
    const tables = outcomes.flatMap(({ entries }) => entries).sort((a, b) => a.rank - b.rank);
    sandbox.write({
      ...pin.proof.files,
      [USER]: { ...pin.proof.files[USER], policyPaths: settings.map(({ value }) => value) },
      [tables[0].file]: tables.map(({ value }) => value).join('\n'),
      '.gemini/settings.json': { policyPaths: ['team'] },
    });
    const cwd = STARTS[start];
    const calls = [
      ...['foo a', 'foo ask', 'foo deny'].map((input) => ({ tool: 'shell', input })),
      ...['src/c.ts', 'a.txt'].map((file) => ({ tool: 'read', input: `${cwd}/${file}` })),
    ];
    expect(await observe(pin.proof, sandbox, { cwd, calls })).toEqual(['allow', 'ask', 'deny', 'deny', 'allow']);
  } finally {
    sandbox.remove();
  }
});
