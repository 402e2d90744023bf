import { expect, test } from 'vitest';
import { cli } from '../../../src/clis/claude/index.ts';
import { snapshotOf } from '../../support/memory.ts';
import { LOCAL } from '../../support/repo.ts';
import { AUTO_ALLOW, SANDBOXED } from './sandboxed.ts';
import { callOf, permissionsOf } from './support.ts';

const SHARED = '.claude/settings.json';
const USER = '/home/me/.claude/settings.json';
const withRules = (rules, more) => ({ permissions: permissionsOf(rules), ...more });
const configOf = (files, place) => cli.read(snapshotOf(files, place));
const shown = ({ tool, anchor, pattern }) => [tool, anchor, pattern].filter(Boolean).join(' ');

test.each([
  ['-Bash(git push:*)', 'shell git push *'],
  ['+Bash(*)', 'shell'],
  ['+Bash(ls \\*)', 'shell ls \\*'],
  ['-Read(.env)', 'read start **/.env'],
  ['+Edit(src/**)', 'edit start src/**'],
  ['-Edit(src/**)', 'edit start **/src/**'],
  ['-Read(//repo/a/B)', 'read a/B'],
  ['-Read(//home/me/.ssh/**)', 'read home .ssh/**'],
  ['+Edit(//**)', 'edit disk **'],
  ['+WebFetch(domain:*.A.test)', 'fetch *.a.test'],
  ['-mcp__db__*', 'mcp db'],
  ['-PowerShell(git push *)', 'native PowerShell(git push *)'],
  ['-Write(content:TODO*)', 'native Write(content:TODO*)'],
])('%s means %s', (rule, meaning) =>
  expect(configOf({ [LOCAL]: withRules([rule]) }).rules[0].meaning.map(shown)).toEqual([meaning]),
);

test.each([
  [LOCAL, 'Edit(file_path:**/keys/**)', ['Edit(**/keys/**)']],
  [LOCAL, 'Write(file_path:/srv/a)', ['Edit(//srv/a)']],
  [LOCAL, 'Write(colour:red)', undefined],
  [LOCAL, 'Bash(helm uninstall)*', ['Bash(helm uninstall*)']],
  [LOCAL, 'Shell(rm)', ['Bash(rm *)']],
  [LOCAL, 'Read(Q:/payroll/**)', ['Read(//q/payroll/**)']],
  [LOCAL, 'mcp__docs.site__get', ['mcp__docs_site__get']],
  [LOCAL, 'mcp__db__.*', ['mcp__db__*']],
  [USER, 'Write(/tmp/**)', ['Edit(//tmp/**)']],
  [USER, 'Read(/secrets/**)', ['Read(./secrets/**)']],
])('in %s the deny %s is dead, and %j works', (file, rule, spellings) => {
  const [{ dead, meaning }] = configOf({ [file]: withRules([`-${rule}`]) }).rules;
  expect([meaning, dead.spellings, dead.meant?.length]).toEqual([[], spellings, spellings?.length]);
});

test('a "!" rule is an exception to the relative rules before it', () => {
  const { rules } = configOf({ [LOCAL]: withRules(['-Read(.env*)', '-Read(~/.env*)', '-Read(!.env.example)']) });
  expect(rules.map(({ meaning }) => meaning.map(({ unless }) => unless))).toEqual([
    [['**/.env.example']],
    [undefined],
    [],
  ]);
});

test("the root's shared file is listed from a subfolder, as not read", () => {
  const config = configOf({ [SHARED]: withRules(['-Bash(dropdb *)']) }, { cwd: '/repo/web' });
  expect([config.files[0].skipped.cause, config.rules[0].skipped.cause]).toEqual(['unread', 'unread']);
  expect(cli.decide(config, callOf('dropdb x')).verdict).toBe('ask');
});

test.each([
  [{ disableAllHooks: true }, 'hooks-off risk'],
  [{ enableAllProjectMcpServers: true }, 'mcp-server risk'],
  [{ env: { ANTHROPIC_BASE_URL: 'https://a.test' } }, 'api-address risk'],
  [{ env: { ANTHROPIC_BASE_URL: 'https://api.anthropic.com', DEBUG: '1' } }, 'api-address'],
  [{ apiKeyHelper: './key.sh' }, 'program risk'],
  [{ statusLine: { type: 'command', command: 'date' } }, 'program'],
  [{ permissions: { additionalDirectories: ['~'] } }, 'folder risk'],
  [{ permissions: { additionalDirectories: ['../lib'] } }, 'folder'],
  [{ permissions: { defaultMode: 'bypassPermissions' } }, 'mode'],
  [{ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'make' }] }] } }, 'hook'],
])('%j is a setting: %s', (settings, expected) =>
  expect(configOf({ [SHARED]: settings }).settings.map(({ kind, risk }) => kind + (risk ? ' risk' : ''))).toEqual([
    expected,
  ]),
);

test.each([
  [['-mcp__db'], 'db__drop', 'deny mcp__db'],
  [['+mcp__db__*', '?mcp__db__drop'], 'db__drop', 'ask mcp__db__drop'],
  [['+mcp__db'], 'db2__drop', 'ask undefined'],
  [['-mcp__a_b__get'], 'a.b__get', 'deny mcp__a_b__get'],
  [['-mcp__a.b__get'], 'a.b__get', 'ask undefined'],
])('under %j the MCP call %s gets %s', (rules, input, expected) => {
  const { verdict, parts } = cli.decide(configOf({ [LOCAL]: withRules(rules) }), { tool: 'mcp', input });
  expect(`${verdict} ${parts[0].rule?.text}`).toBe(expected);
});

test.each(SANDBOXED)('with commands in the sandbox allowed, %j gets %s', (command, verdict) =>
  expect(cli.decide(configOf({ [LOCAL]: AUTO_ALLOW }), callOf(command)).verdict).toBe(verdict),
);

const sandbox = { enabled: true };
test.each([
  [{ [LOCAL]: withRules(['+PowerShell']) }, 'destructive-grant'],
  [{ [LOCAL]: withRules(['+PowerShell(Invoke-Expression *)']) }, 'blanket-grant'],
  [{ [LOCAL]: withRules(['+PowerShell(Get-Date *)', '-PowerShell']) }, ''],
  [{ [LOCAL]: withRules(['-Read(/payroll/**)']) }, 'rule-lapses'],
  [{ [LOCAL]: withRules(['-Read(/payroll/**)', '-Read(/.env)']), '.gitignore': 'payroll/\n' }, ''],
  [{ [LOCAL]: withRules(['-Edit(/infra/**)']), 'infra/a': '' }, ''],
  [{ [LOCAL]: withRules(['-Edit(/infra/**)']), 'infra/a': '' }, 'rule-lapses', '/repo/web'],
  [{ [LOCAL]: withRules(['-Edit(/infra/**)', '-Edit(//repo/infra/**)']), 'infra/a': '' }, '', '/repo/web'],
  [{ [USER]: withRules(['-Read(/**/.env)']) }, 'rule-lapses'],
  [{ [LOCAL]: withRules(['-Read(//**/.env)', '-Edit(**/bin/**)'], { sandbox }) }, 'rule-lapses rule-lapses'],
  [{ [LOCAL]: withRules(['-Read(//**/.env)', '-Read(**/.env)', '-Edit(bin/**)'], { sandbox }) }, ''],
  [{ [SHARED]: { sandbox: { excludedCommands: ['acme', 'docker *', 'gh', 'gh:*'] } } }, 'rule-too-narrow'],
  [{ [SHARED]: { permissions: { defaultMode: 'auto' } } }, 'risky-mode'],
  [{ [SHARED]: { defaultMode: 'plan' } }, 'risky-mode'],
])('the traps in %j are "%s"', async (files, codes, cwd = '/repo') => {
  const snapshot = snapshotOf(files, { cwd });
  expect((await cli.traps(cli.read(snapshot), snapshot)).map(({ code }) => code).join(' ')).toBe(codes);
});
