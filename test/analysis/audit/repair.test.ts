import { expect, test } from 'vitest';
import { repairs } from '../../../src/analysis/audit/repair.ts';
import { cli } from '../../../src/clis/claude/index.ts';
import { ruleWithEffect } from '../../../src/engine/rules/text.ts';
import { DEAD_RULES } from '../../clis/claude/dead-rules.ts';
import { snapshotOf } from '../../support/memory.ts';
import { LOCAL } from '../../support/repo.ts';
import { codesOf, rules, SECRET, SHARED, USER } from './support.ts';

const repairsOf = (files, options) =>
  repairs(cli, snapshotOf(files, options)).rules.map((rule) => ruleWithEffect(rule));
const placed = (text) => text.replace('<ROOT>', '/repo');

test.each(DEAD_RULES)('%j is dead, and is repaired as %j', async (text, spellings = []) => {
  // An exact `foo a` would be too narrow.
  const [dead, working] = [placed(text), spellings.map((one) => placed(one).replace(/^(Bash\(foo \w)\)$/, '$1 *)'))];
  const files = { [LOCAL]: rules({ deny: [dead] }) };
  expect(await codesOf(files)).toEqual(['rule-dead']);
  expect(repairsOf(files).map((rule) => rule.replace(' shell(', ' Bash('))).toEqual(
    working.map((spelling) => `deny ${spelling}`),
  );
  expect(await codesOf({ [LOCAL]: rules({ deny: working.length > 0 ? [dead, ...working] : [] }) })).toEqual([]);
});

test.each([
  [{ [SHARED]: rules({ ask: ['Bash(git push)'] }) }, ['ask shell(git push *)']],
  [{ [LOCAL]: rules({ deny: ['Write(a)', 'MultiEdit(a)'] }) }, ['deny Edit(a)']],
  [{ [USER]: rules({ deny: ['Write(/plans/**)'] }) }, ['deny edit(~/.claude/plans/**)']],
  [{ [USER]: rules({ deny: ['Write(/plans)'] }), [LOCAL]: rules({ deny: ['Edit(~/.claude/plans)'] }) }, []],
  [
    { [USER]: rules({ deny: ['Write(/plans)'] }), [LOCAL]: rules({ deny: ['Edit(/plans)'] }) },
    ['deny edit(~/.claude/plans)'],
  ],
  [
    { '/c[1]/settings.json': rules({ deny: ['Write(/plans)'] }) },
    ['deny edit(//c\\[1\\]/plans)'],
    { env: { CLAUDE_CONFIG_DIR: '/c[1]' } },
  ],
  [{ [LOCAL]: rules({ allow: ['Write(a)'], deny: ['Write(!a)'] }) }, []],
  [{ [LOCAL]: rules({ deny: [`bash(TOKEN=${SECRET} a)`] }) }, []],
])('%j gets %j', (files, expected, options) => expect(repairsOf(files, options)).toEqual(expected));
