import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decide } from '../../../src/clis/copilot/decide.ts';
import { read } from '../../../src/clis/copilot/read.ts';
import { snapshotOf } from '../../support/memory.ts';

test('with no settings, it gives the verdicts that Copilot was seen to give', () => {
  const config = read(snapshotOf({ 'sub/a': '' }));
  const rows = readFileSync('fixtures/copilot/observed.jsonl', 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(rows.map(([input]) => [input, decide(config, { tool: 'shell', input }).verdict])).toEqual(rows);
});

const tool_approvals = [
  { kind: 'commands', commandIdentifiers: ['foo', 'curl', 'npm run', 'make test', 'cargo:*'] },
  { kind: 'mcp', serverName: 'a', toolName: 'list' },
];
const config = read(
  snapshotOf({
    'sub/a': '',
    '/home/me/.copilot/permissions-config.json': {
      locations: { '/repo': { tool_approvals, allowed_directories: ['/extra'] } },
    },
    '/home/me/.copilot/settings.json': { allowedUrls: ['*.a.test', 'https://b.test/x/*'], deniedUrls: ['bad.a.test'] },
  }),
);

test.each([
  ['shell', 'git branch -D x', 'allow'],
  ['shell', 'git -C sub status', 'ask'],
  ['shell', 'git log --since="1 day"', 'ask'],
  ['shell', 'git log --since "1 day"', 'allow'],
  ['shell', 'cd nope && cat a.txt', 'ask'],
  ['shell', 'gh pr view 1', 'allow'],
  ['shell', 'sed -n 1,5p a', 'allow'],
  ['shell', 'sed s/a/b/ a', 'ask'],
  ['shell', 'cat ~/.netrc', 'allow'],
  ['shell', 'cat $HOME/.netrc', 'ask'],
  ['shell', 'cd sub && cat ../a', 'allow'],
  ['shell', '(cd sub); cat ../a', 'ask'],
  ['shell', 'grep /etc a', 'allow'],
  ['shell', 'echo $(pwd)', 'ask'],
  ['shell', 'X=1 foo $(pwd) 2>&1', 'allow'],
  ['shell', 'foo /etc', 'ask'],
  ['shell', 'foo > a', 'ask'],
  ['shell', 'foo `pwd`', 'deny'],
  ['shell', 'npm run build && cargo test', 'allow'],
  ['shell', 'make test', 'ask'],
  ['shell', 'curl https://a.test', 'allow'],
  ['shell', 'curl http://a.test', 'ask'],
  ['shell', 'wget https://bad.a.test', 'deny'],
  ['fetch', 'https://b.test/x/y', 'allow'],
  ['fetch', 'https://b.test/y', 'ask'],
  ['read', '/extra/a', 'allow'],
  ['read', '~/a', 'ask'],
  ['edit', 'a', 'ask'],
  ['mcp', 'a__list', 'allow'],
  ['mcp', 'a__close', 'ask'],
])('%s %s is %s', (tool, input, verdict) => expect(decide(config, { tool, input }).verdict).toBe(verdict));
