import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { mcp, shell, write } from '../../src/harness/proof.ts';
import { openSandbox } from '../../src/harness/sandbox.ts';
import { observe } from '../../src/harness/session.ts';
import { DEAD_RULES } from '../clis/claude/dead-rules.ts';
import { LOCAL, PROGRAM } from '../support/repo.ts';
import { PINS } from './pins.ts';

describe.each(PINS.filter(({ cli }) => cli.name === 'claude'))('$id', ({ proof, PATH }) => {
  const sandbox = {};
  beforeAll(async () => {
    vi.stubEnv('PATH', PATH);
    Object.assign(sandbox, await openSandbox(PROGRAM));
  });
  afterAll(() => sandbox.remove());

  async function verdict(permissions, call) {
    sandbox.write({ [LOCAL]: { permissions } });
    return (await observe(proof, sandbox, { calls: [call] }))[0];
  }

  test.each([
    ...DEAD_RULES,
    ['Bash(foo)', ['Bash(foo *)'], shell('foo a')],
    ['Bash(foo a)*', ['Bash(foo a*)'], shell('foo a')],
    ['Shell(foo)', ['Bash(foo *)'], shell('foo a')],
    ['Edit(file_path:**/docs/**)', ['Edit(**/docs/**)'], write('docs/n.md')],
    ['mcp__a.b__list', ['mcp__a_b__list'], mcp('a.b', 'list')],
  ])('the deny %j misses its call, and %j stops it', async (rule, spellings, call) => {
    expect(await verdict({ deny: [rule] }, call)).toMatch(/^(allow|ask)$/);
    if (spellings) expect(await verdict({ deny: spellings }, call)).toBe('deny');
  });

  test.each([
    ['*', 'foo'],
    ['Bash(for:*)', 'for i in 1; do foo; done'],
    ['Bash(then foo)', 'if true; then foo; fi'],
    ['Bash(foo | bar *)', 'foo | bar a'],
    ['Bash(cd sub && foo *)', 'cd sub && foo a'],
    ['Bash(foo*:*)', 'foo a'],
  ])('the allow %j grants nothing', async (rule, command) => {
    expect(await verdict({ allow: [rule] }, shell(command))).toBe('ask');
  });

  test('a defaultMode outside "permissions" has no effect', async () => {
    sandbox.write({ [LOCAL]: { defaultMode: 'dontAsk' } });
    expect(await observe(proof, sandbox, { calls: [shell('foo')] })).toEqual(['ask']);
    expect(await verdict({ defaultMode: 'dontAsk' }, shell('foo'))).toBe('deny');
  });
});
