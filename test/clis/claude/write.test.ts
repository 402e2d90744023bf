import { expect, test } from 'vitest';
import { cli } from '../../../src/clis/claude/index.ts';
import { parseRule } from '../../../src/policy/formats/rule-text.ts';
import { snapshotOf } from '../../support/memory.ts';

const policyOf = (row, more) => {
  const [, effect, text] = /^(\w+) (.*)/.exec(row);
  return { rules: [parseRule(text, effect)], directories: [], ...more };
};

function written(row, more, place) {
  const [{ status, entries }] = cli.write(policyOf(row, more), snapshotOf({}, place)).outcomes;
  return [status, ...entries.map(({ value }) => value)].join(' ');
}

test.each([
  ['deny shell(git push:*)', 'native Bash(git push *) PowerShell(git push *)'],
  ['ask shell', 'native Bash PowerShell'],
  ['allow shell(make:*)', 'native Bash(make *)'],
  ['deny mcp__docs.site__get.page', 'native mcp__docs_site__get_page'],
  ['allow mcp', 'dropped'],
  [
    'deny read(a/b)',
    'native Read(//repo/a/b) Read(//repo/.git-paw/worktrees/*/a/b) Read(//repo/.claude/worktrees/*/a/b) Read(/a/b)',
  ],
])('%s is %s', (row, expected) => expect(written(row)).toBe(expected));

test('a Windows root is spelled as Claude Code reads it', () =>
  expect(written('allow edit(**/a)', {}, { root: 'C:\\src\\my app', platform: 'win32' })).toBe(
    'native Edit(//c/src/my app/**/a)',
  ));

test.each([
  ['deny read(config/prod.yml)', 'native Read(//**/config/prod.yml) Read(**/config/prod.yml)'],
  ['deny read(**/.env)', 'native Read(//**/.env) Read(**/.env)'],
  ['deny edit(src/**)', 'partial Edit(src/**)'],
  ['allow edit(docs/**)', 'dropped'],
  ['allow read(~/notes/**)', 'native Read(~/notes/**)'],
])('for every repository, %s is %s', (row, expected) => expect(written(row, {}, { scope: 'global' })).toBe(expected));

test("the user's file follows CLAUDE_CONFIG_DIR, and a mistake in it is a fault", () => {
  const snapshot = snapshotOf(
    { '/c/settings.json': { model: 1 } },
    { scope: 'global', env: { CLAUDE_CONFIG_DIR: '/c' } },
  );
  expect(cli.write(policyOf('deny read'), snapshot).outcomes[0].entries[0].file).toBe('/c/settings.json');
  expect(cli.userTargets(snapshotOf({}))[0].file).toBe('~/.claude/settings.json');
  expect(cli.faults(snapshot).map(({ code }) => code)).toEqual(['file-invalid']);
});

test.each([
  ['deny read(//**/.env)', 'native Read(//repo/**/.env) Read(**/.env)'],
  ['deny read(~/.ssh/**)', 'native Read(~/.ssh/**)'],
  ['deny edit(infra/**)', 'native Edit(//repo/infra/**) Edit(/infra/**)'],
  ['deny edit(//**/tools/ci.sh)', 'partial Edit(//repo/tools/ci.sh) Edit(/tools/ci.sh)'],
  ['deny edit(**/*.lock)', 'dropped'],
])('in the sandbox, %s is %s', (row, expected) => expect(written(row, { sandbox: true })).toBe(expected));

test('the sandbox fails closed, and a missing program is a caution', () => {
  const policy = policyOf('deny read(//**/.env)', { sandbox: true });
  const { settings, cautions } = cli.write(policy, snapshotOf({}));
  const sandbox = {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    autoAllowBashIfSandboxed: false,
  };
  expect(Object.fromEntries(settings.map(({ path, value }) => [path[1], value]))).toEqual(sandbox);
  expect(cautions).toEqual([expect.stringContaining('no bwrap or socat')]);
  expect(cli.write(policy, snapshotOf({}, { platform: 'darwin' })).cautions).toEqual([]);
  expect(() => cli.write(policy, snapshotOf({}, { platform: 'win32' }))).toThrow('no sandbox on Windows');
  const [file] = Object.values(cli.launch({ policy, folder: '/run', args: [] }, snapshotOf({})).files);
  expect(JSON.parse(file)).toEqual({
    sandbox,
    permissions: { deny: ['Read(//**/.env)', 'Read(//repo/**/.env)', 'Read(**/.env)'] },
  });
});

test.each([
  [{}, {}, []],
  [{ '/home/me/.claude/settings.json': { sandbox: { enabled: true } } }, {}, ['Read(//repo/**/.env)', 'Read(**/.env)']],
  [{}, { scope: 'global' }, ['Read(**/.env)']],
])('a deny also binds in a sandbox that something else turns on: %j %j', (files, more, binding) => {
  const [{ entries }] = cli.write(policyOf('deny read(//**/.env)'), snapshotOf(files, more)).outcomes;
  expect(entries.map(({ value }) => value)).toEqual(['Read(//**/.env)', ...binding]);
});

test('an MCP name that was recorded with its dot is still ours to remove', () =>
  expect(
    cli.produces(policyOf('deny mcp__a.b'), snapshotOf({}))({ path: ['permissions', 'deny'], value: 'mcp__a.b' }),
  ).toBe(true));

test("the user's own choice to waive prompts in the sandbox is left alone", () => {
  const snapshot = snapshotOf({ '.claude/settings.json': { sandbox: { autoAllowBashIfSandboxed: true } } });
  const { settings } = cli.write({ rules: [], directories: [], sandbox: true }, snapshot);
  expect(settings.map(({ path }) => path[1])).toEqual(['enabled', 'failIfUnavailable', 'allowUnsandboxedCommands']);
});
