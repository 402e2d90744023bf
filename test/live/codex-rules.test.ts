import { describe, expect, test, vi } from 'vitest';
import { startChild } from '../../src/harness/child.ts';
import { emptySandbox } from '../../src/harness/sandbox.ts';
import { RULES_FILES } from '../clis/codex/rules-files.ts';
import { PINS } from './pins.ts';

describe.each(PINS.filter(({ cli }) => cli.name === 'codex'))('$id', ({ PATH }) => {
  test('rejects exactly the rules files in which we find a mistake', async () => {
    vi.stubEnv('PATH', PATH);
    const { root, env, write, remove } = emptySandbox();
    const disputed = [];
    for (const [text, line] of RULES_FILES) {
      write({ 'a.rules': text });
      const args = ['execpolicy', 'check', '--rules', 'a.rules', 'a'];
      const { exitCode } = await startChild('codex', args, { cwd: root, env, seconds: 60 }).finish();
      if ((exitCode === 0) !== (line === 0)) disputed.push(text);
    }
    remove();
    expect(disputed).toEqual([]);
  });
});
