import { expect, test } from 'vitest';
import { cli } from '../../../src/clis/qwen/index.ts';
import { ruleText } from '../../../src/engine/rules/text.ts';
import { snapshotOf } from '../../support/memory.ts';

const SETTINGS = '.qwen/settings.json';
const USER = '/home/me/.qwen/settings.json';
const read = (files, place) => cli.read(snapshotOf(files, place));
const denying = (...deny) => ({ permissions: { deny } });
const ruleOf = (text) => read({ [SETTINGS]: denying(text) }).rules[0];

test.each([
  ['Bash(*)', ['shell']],
  ['ShellTool(git push)', ['shell(git push *)']],
  ['run_shell_command(git push:*)', ['shell(git push *)']],
  ['Shell(git * main)', ['shell(git * main)', 'shell(git main)']],
  ['ReadFile(./.env)', ['read(.env)']],
  ['replace(/src/**/*.{ts,js})', ['edit(src/**/*.ts)', 'edit(src/**/*.js)']],
  ['Read(~/.ssh/**)', ['read(~/.ssh/**)']],
  ['Read(../x.txt)', ['read(//x.txt)']],
  ['Write(a.txt)', ['edit(a.txt)', 'partly']],
  ['Edit(src/*)', ['edit(src/*)', 'partly']],
  ['WebFetch(A.test)', ['fetch(a.test)', 'fetch(*.a.test)']],
  ['mcp__a__*', ['mcp__a']],
  ['mcp__a__get*', ['mcp__a', 'partly']],
  ['Agent(Explore)', ['Agent(Explore)']],
])('%s means %j', (text, expected) => {
  const { meaning, partial } = ruleOf(text);
  expect([...meaning.map(ruleText), ...(partial ? ['partly'] : [])]).toEqual(expected);
});

test.each([
  ['bash(rm *)', ['run_shell_command(rm *)']],
  ['MultiEdit(a.txt', ['Edit(a.txt)']],
  ['Bash(git commit -m "a")', ['Bash(git commit -m a)']],
  ['Bash(CI=1 make *)', ['Bash(make *)']],
  ['Bash(curl * | sh)', undefined],
  ['Read(/home/me/.ssh/**)', ['Read(//home/me/.ssh/**)']],
  ['Read(secrets/)', ['Read(secrets/**)']],
  ['WebFetch(https://*.a.test/)', ['WebFetch(domain:a.test)']],
  ['mcp__a(*)', ['mcp__a']],
  ['rm -rf *', undefined],
])('%s is dead, and %j works', (text, spellings) => {
  const { dead, meaning } = ruleOf(text);
  expect([meaning, dead.spellings, dead.meant]).toEqual([[], spellings, spellings && ruleOf(spellings[0]).meaning]);
});

const TRUST_ON = { [USER]: { security: { folderTrust: { enabled: true } } }, [SETTINGS]: denying('A') };
const trusting = (folders) => ({ ...TRUST_ON, '/home/me/.qwen/trustedFolders.json': folders });
test.each([
  [{ [SETTINGS]: { tools: { allowed: ['A'], exclude: ['B'] } } }, ['allow A', 'deny B']],
  [{ [SETTINGS]: { excludeTools: ['A'] } }, ['deny A']],
  [{ [SETTINGS]: { $version: 4, excludeTools: ['A'] } }, ['deny A unread']],
  [
    { [SETTINGS]: { tools: { allowed: ['A'] } }, [USER]: { tools: { allowed: ['B'] } } },
    ['allow B overruled', 'allow A'],
  ],
  [{ [SETTINGS]: { permissions: null }, [USER]: denying('A') }, ['deny A overruled']],
  [{ [SETTINGS]: { permissions: { deny: 'A' } } }, ['deny A unread']],
  [{ [SETTINGS]: { coreTools: ['Read', 'Edit', 'WriteFile', 'Shell(ls)'] } }, ['deny coreTools without web_fetch']],
  [{ [SETTINGS]: { mcp: { excluded: ['a'] } } }, ['deny mcp__a']],
  [{ '.qwen/settings.local.json': denying('A') }, ['deny A unread']],
  [TRUST_ON, ['deny A untrusted']],
  [trusting({ '/other': 'TRUST_PARENT' }), ['deny A']],
  [trusting({ '/a-long-sibling': 'TRUST_PARENT', '/repo': 'DO_NOT_TRUST' }), ['deny A overruled']],
  [trusting({ '/repo/sub': 'TRUST_PARENT', '/repo/': 'DO_NOT_TRUST' }), ['deny A overruled']],
  [trusting({ '/': 'DO_NOT_TRUST', '/repo': 'TRUST_FOLDER' }), ['deny A']],
])('%j holds %j', (files, expected) =>
  expect(read(files).rules.map(({ effect, text, skipped }) => [effect, text, skipped?.cause].join(' ').trim())).toEqual(
    expected,
  ),
);

test.each([[{ cwd: '/repo/sub' }], [{ cwd: '/tree', checkout: '/tree' }]])(
  "the root's file is not read from %j",
  (place) =>
    expect(read({ [SETTINGS]: denying('A') }, place).rules.map(({ skipped }) => skipped.cause)).toEqual(['unread']),
);

test('a trailing comma voids the file', () =>
  expect(read({ [SETTINGS]: '{\n"a": 1,\n}' }).files[0].skipped).toMatchObject({ cause: 'invalid', line: 2 }));

test.each([
  [{ tools: { approvalMode: 'YOLO' } }, ['mode yolo risky']],
  [{ approvalMode: 'default' }, ['mode default']],
  [{ disableAllHooks: true }, ['hooks-off true risky']],
  [{ context: { includeDirectories: ['~', '../x'] } }, ['folder /home/me risky', 'folder /x']],
  [{ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'a b' }] }] } }, ['hook a b']],
  [{ mcpServers: { a: { command: 'x', args: ['a b'], env: { KEY: 's' } } } }, ["mcp-server x 'a b'"]],
  [
    { mcpServers: { a: { httpUrl: 'https://a.test', trust: true } } },
    ['mcp-server https://a.test', 'mcp-server true risky'],
  ],
  [{ modelProviders: { openai: [{ baseUrl: 'https://a.test' }] } }, ['api-address https://a.test risky']],
  [{ env: { OPENAI_BASE_URL: 'http://localhost:1', KEY: 's' } }, ['api-address http://localhost:1']],
  [{ tools: { discoveryCommand: 'x' } }, ['program x risky']],
])('the settings in %j', (value, expected) =>
  expect(
    read({ [SETTINGS]: value }).settings.map(({ kind, value, risk }) => `${kind} ${value}${risk ? ' risky' : ''}`),
  ).toEqual(expected),
);

test.each([
  [denying('Read(.env)'), ['rule-lapses Add Read(**/.env).']],
  [denying('Read(*.pem)'), ['rule-lapses Add Read(**/*.pem).']],
  [denying('Read(.env)', 'Read(**/.env)'), []],
  [denying('Read(./.env)', 'Edit(/a.txt)'), []],
  [denying('Edit(src)'), ['rule-too-narrow Add Edit(src/**).']],
  [denying('Write(src/**)'), ['rule-lapses Add Edit(src/**).']],
  [denying('write_file', 'edit'), []],
  [{ tools: { core: ['run_shell_command(git)'] } }, [expect.stringMatching(/^not-read/)]],
  [{ permissions: { additionalDirectories: [] } }, ['not-read Use context.includeDirectories.']],
])('the traps in %j', async (value, expected) => {
  const config = read({ [SETTINGS]: value, 'src/a': '' });
  expect((await cli.traps(config)).map(({ code, remedy }) => `${code} ${remedy}`)).toEqual(expected);
});

test.each([
  [{ '.env': 'KEY=s\nOPENAI_BASE_URL="https://a.test"' }, ['.env'], ['OPENAI_BASE_URL https://a.test 2']],
  [{ '.env': 'OPENAI_BASE_URL=https://a.test' }, [], []],
  [
    { '.qwen/agents/a.md': '---\npermissionMode: bypassPermissions\n---\napprovalMode: plan' },
    [],
    ['agents.a.permissionMode yolo 2'],
  ],
  [{ '.qwen/agents/a.md': '---\nhooks:\n  Stop: x\nname: a\n---\n' }, [], ['agents.a.hooks hooks: Stop: x 2']],
])('the settings in %j, with %j tracked', (files, tracked, expected) =>
  expect(read(files, { tracked }).settings.map(({ key, value, line }) => `${key} ${value} ${line()}`)).toEqual(
    expected,
  ),
);
