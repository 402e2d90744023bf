import { expect, test, vi } from 'vitest';
import { voidingKeys } from '../../src/clis/claude/schema.ts';
import { shell } from '../../src/harness/proof.ts';
import { openSandbox } from '../../src/harness/sandbox.ts';
import { observe } from '../../src/harness/session.ts';
import { LOCAL, PROGRAM } from '../support/repo.ts';
import { PINS } from './pins.ts';

const pin = PINS.find(({ cli, version }) => cli.name === 'claude' && version === cli.provedAgainst[0]);

test.skipIf(!pin)('a wrong value for each voiding key makes Claude Code drop the file', async () => {
  vi.stubEnv('PATH', pin.PATH);
  const sandbox = await openSandbox(PROGRAM);
  const tolerated = [];
  const cases = voidingKeys().flatMap(([{ fits }, keys]) =>
    keys.split(' ').map((key) => [key, fits(null) ? 'x' : null]),
  );
  for (const [key, wrong] of [['control', null], ...cases]) {
    const settings = { permissions: { allow: ['Bash(foo)'], deny: ['Bash(bar)'] } };
    const [top, inner] = key.split('.');
    if (inner) settings[top][inner] = wrong;
    else settings[top] = wrong;
    sandbox.write({ [LOCAL]: settings });
    const verdicts = await observe(pin.proof, sandbox, { calls: [shell('foo'), shell('bar')] });
    if (verdicts.some((verdict) => verdict !== 'ask')) tolerated.push(key);
  }
  sandbox.remove();
  expect(tolerated).toEqual(['control']);
});
