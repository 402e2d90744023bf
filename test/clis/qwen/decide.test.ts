import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli } from '../../../src/clis/qwen/index.ts';
import { snapshotOf } from '../../support/memory.ts';

const configOf = (settings, approvalMode) =>
  cli.read(
    snapshotOf({
      '.qwen/settings.json': settings,
      '/home/me/.qwen/settings.json': { tools: { approvalMode } },
      '/extra/a': '',
    }),
  );

test('it gives the verdicts that Qwen Code was seen to give', () => {
  const runs = readFileSync('fixtures/qwen/observed.jsonl', 'utf8').replaceAll('<BASE>', '').trim().split('\n');
  for (const { mode, settings, calls } of runs.map((line) => JSON.parse(line))) {
    const config = configOf(settings, mode);
    const { disk } = config.place;
    const realpath = disk.realpath;
    disk.realpath = (path) => (path === '/repo/lnk' ? '/repo/.git-paw/scripts' : realpath(path));
    expect(calls.map(([tool, input]) => [tool, input, cli.decide(config, { tool, input }).verdict])).toEqual(calls);
  }
});

const permissions = {
  allow: ['Bash(foo)', 'Bash(npm test *)', 'Edit(package.json)', 'mcp__a.b'],
  ask: ['Bash(bar *)', 'Edit(docs/**)'],
  deny: ['Read(.env)', 'WebFetch(bad.test)', 'mcp__a.b__drop'],
};
const MODES = ['default', 'auto', 'auto-edit', 'plan', 'yolo'];
const configs = MODES.map((mode) => configOf({ permissions }, mode));

test.each([
  ['shell', 'git log -3 | head', 'allow allow allow allow allow'],
  ['shell', 'ls 2>/dev/null', 'ask classifier ask deny allow'],
  ['shell', 'cat <<E > a\nx\nE', 'allow allow allow allow allow'],
  ['shell', 'foo a', 'allow allow allow ask allow'],
  ['shell', 'npm test', 'allow classifier allow ask allow'],
  ['shell', 'cd sub && foo', 'ask classifier ask ask allow'],
  ['shell', 'foo > .git/config', 'allow classifier allow deny allow'],
  ['shell', 'X=1 "bar"', 'ask ask ask ask allow'],
  ['shell', 'git reset --hard', 'ask deny ask deny allow'],
  ['shell', 'sudo cp .env x', 'deny deny deny deny deny'],
  ['shell', 'grep -n a .env', 'allow allow allow allow allow'],
  ['shell', 'cd "$X" && cat a', 'ask classifier ask ask allow'],
  ['shell', 'curl https://w.bad.test/x', 'deny deny deny deny deny'],
  ['read', '/etc/hosts', 'ask allow allow ask allow'],
  ['edit', 'a.txt', 'ask allow allow deny allow'],
  ['edit', 'package.json', 'allow classifier allow allow allow'],
  ['write', 'docs/a.md', 'ask ask allow deny allow'],
  ['write', '../a', 'ask ask allow deny allow'],
  ['fetch', 'https://a.test', 'ask classifier allow ask allow'],
  ['mcp', 'a.b__list', 'allow allow allow allow allow'],
  ['mcp', 'a.b__drop', 'deny deny deny deny deny'],
  ['mcp', 'c__list', 'ask classifier ask deny allow'],
])(`%s %s, in ${MODES.join(', ')}`, (tool, input, verdicts) =>
  expect(configs.map((config) => cli.decide(config, { tool, input }).verdict).join(' ')).toBe(verdicts),
);

test.each([
  [{ tools: { core: ['read_file'] } }, 'shell', 'ls', 'deny'],
  [{ tools: { disabled: ['edit'] } }, 'write', 'a', 'allow'],
  [{ mcp: { allowed: ['a'] } }, 'mcp', 'b__x', 'deny'],
  [{ mcpServers: { a: { command: 'x', trust: true } } }, 'mcp', 'a__x', 'allow'],
  [{ mcpServers: { a: { command: 'x', includeTools: ['y'] } } }, 'mcp', 'a__x', 'deny'],
])('with %j, %s %s is %s', (settings, tool, input, verdict) =>
  expect(cli.decide(configOf(settings), { tool, input }).verdict).toBe(verdict),
);

test('it names the deciding rule and its line', () => {
  const { rule } = cli.decide(configs[0], { tool: 'shell', input: 'ls && cat .env' }).parts[1];
  expect([rule.text, rule.line()]).toEqual(['Read(.env)', 14]);
});
