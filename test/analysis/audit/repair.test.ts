import { expect, test } from 'vitest';
import { repair } from '../../../src/clis/claude/audit/repair.ts';
import { DEAD_RULES } from '../../clis/claude/dead-rules.ts';
import { snapshotOf } from '../../support/memory.ts';
import { LOCAL } from '../../support/repo.ts';
import { codesOf, rules, SECRET, SHARED, USER } from './support.ts';

const repairsOf = (files, options) =>
  repair(snapshotOf(files, options)).map(({ effect, pattern }) => `${effect} ${pattern}`);
const placed = (text) => text.replace('<ROOT>', '/repo');

test.each(DEAD_RULES)('%j is dead, and is repaired as %j', async (text, spellings = []) => {
  const [dead, working] = [placed(text), spellings.map(placed)];
  const files = { [LOCAL]: rules({ deny: [dead] }) };
  expect(await codesOf(files)).toEqual(['rule-dead']);
  expect(repairsOf(files)).toEqual(working.map((spelling) => `deny ${spelling}`));
  expect(await codesOf({ [LOCAL]: rules({ deny: working.length > 0 ? [dead, ...working] : [] }) })).toEqual([]);
});

test.each([
  [{ [SHARED]: rules({ ask: ['Bash(git push)'] }) }, ['ask Bash(git push *)']],
  [{ [LOCAL]: rules({ deny: ['Write(a)', 'MultiEdit(a)'] }) }, ['deny Edit(a)']],
  [{ [USER]: rules({ deny: ['Write(/a/**)'] }) }, ['deny Edit(~/.claude/a/**)']],
  [{ [USER]: rules({ deny: ['Write(/a)'] }), [LOCAL]: rules({ deny: ['Edit(~/.claude/a)'] }) }, []],
  [{ [USER]: rules({ deny: ['Write(/a)'] }), [LOCAL]: rules({ deny: ['Edit(/a)'] }) }, ['deny Edit(~/.claude/a)']],
  [
    { '/c[1]/settings.json': rules({ deny: ['Write(/a)'] }) },
    ['deny Edit(//c\\[1\\]/a)'],
    { env: { CLAUDE_CONFIG_DIR: '/c[1]' } },
  ],
  [{ [LOCAL]: rules({ allow: ['Write(a)'], deny: ['Write(!a)'] }) }, []],
  [{ [LOCAL]: rules({ deny: [`bash(TOKEN=${SECRET} a)`] }) }, []],
])('%j gets %j', (files, expected, options) => expect(repairsOf(files, options)).toEqual(expected));
