import { load as parseYaml } from 'js-yaml';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { NotAttempted } from '../../src/basics/errors.ts';
import { cli as agy } from '../../src/clis/agy/index.ts';
import { cli as duo } from '../../src/clis/duo/index.ts';
import { cli as warp } from '../../src/clis/warp/index.ts';
import { parseRule } from '../../src/policy/formats/rule-text.ts';
import { summary } from '../policy/formats/read.ts';
import { makeRepo } from '../support/repo.ts';

const PLACE = { platform: 'linux', env: {}, home: '/h', root: '/r', checkout: '/r', disk: { read: () => undefined } };

/** Rules as `effect text`, joined by `; `. */
const policyOf = (lines, more = {}) => ({
  rules: (lines ? lines.split('; ') : []).map((line) => parseRule(line.replace(/^\w+ /, ''), line.split(' ')[0])),
  directories: [],
  ...more,
});
const snippetOf = (cli, lines, more) => cli.snippet(policyOf(lines, more), PLACE);
const gapsOf = ({ notEnforced }) => notEnforced.map(({ rule }) => rule).join('; ');

test.each([
  [warp, 'darwin', { XDG_CONFIG_HOME: '/x' }, '/h/.warp_cli/settings.toml'],
  [warp, 'linux', {}, '/h/.config/warp-terminal/cli/settings.toml'],
  [warp, 'linux', { XDG_CONFIG_HOME: '/x' }, '/x/warp-terminal/cli/settings.toml'],
  [warp, 'win32', { LOCALAPPDATA: 'C:\\L' }, 'C:\\L\\warp\\Warp\\config\\cli\\settings.toml'],
  [duo, 'darwin', {}, '/h/.gitlab/duo/tool-approvals.yaml'],
  [duo, 'linux', { XDG_CONFIG_HOME: '/x' }, '/x/gitlab/duo/tool-approvals.yaml'],
  [duo, 'win32', { APPDATA: 'C:\\R' }, 'C:\\R\\GitLab\\duo\\tool-approvals.yaml'],
  [agy, 'linux', {}, '/h/.gemini/antigravity-cli/settings.json'],
])('file %#', (cli, platform, env, file) =>
  expect(cli.snippet(policyOf(''), { ...PLACE, platform, env }).file).toBe(file),
);

describe.each([
  ['warp', warp, parseToml],
  ['duo', duo, parseYaml],
  ['agy', agy, JSON.parse],
])('%s', (_, cli, parse) => {
  test('an empty snippet parses, and says how far it reaches', () => {
    const { text, notes } = snippetOf(cli, '');
    expect(parse(text)).toBeTypeOf('object');
    expect(notes.join()).toContain('every repository');
  });
  test('the command prints a snippet that parses, and never writes', () => {
    const repo = makeRepo();
    const before = repo.tree();
    const items = `${cli.name} --preset guardrails --preset secrets --preset git-local`;
    const [{ text }] = repo.run(`${items} --dry-run --json`).json().snippets;
    expect(JSON.stringify(parse(text))).toContain('kubectl');
    expect(repo.run(`${items} --dry-run`).stdout).toContain(text);
    expect(repo.run(`${items} --yes`).status).toBe(2);
    expect(repo.tree()).toEqual(before);
  });
  test('quotes and comment marks stay text', () =>
    expect(JSON.stringify(parse(snippetOf(cli, `allow shell(say "it's #é: x":*)`).text))).toContain(
      `say \\"it's #é: x\\"`,
    ));
  test('a folder and a mode that it lacks are listed', () => {
    const snippet = snippetOf(cli, '', { mode: 'dontAsk', directories: ['/d'] });
    expect(gapsOf(snippet)).toBe('mode dontAsk; directory /d');
  });
});

describe('warp', () => {
  const profileOf = (lines, more) => parseToml(snippetOf(warp, lines, more).text).agents.execution_profiles.default;
  const hits = (list = [], command) => list.some((regex) => new RegExp(`^${regex}$`).test(command));

  test.each([
    ['allow shell(make test:*)', 'make test', 'allow'],
    ['allow shell(make test:*)', 'make test -j2', 'allow'],
    ['allow shell(make test:*)', 'make tests', 'none'],
    ['allow shell(make test:*)', 'make test > .env', 'none'],
    ['allow shell(make test)', 'make test x', 'none'],
    ['allow shell(make **)', 'make', 'none'],
    ['allow shell(g++ a.c)', 'g++ a.c', 'allow'],
    ['allow shell(g++ a.c)', 'g++ abc', 'none'],
    ['allow shell(grep "a|b" x)', 'grep "a; evil', 'none'],
    ['deny shell(git push:*)', 'git  push', 'ask'],
    ['deny shell(git push:*)', 'git push -o "a\nb"', 'ask'],
    ['deny shell(git push:*)', 'git stash push', 'none'],
    ['ask shell(git -* push)', 'git -C dir push', 'ask'],
    ['ask shell(git add * -f*)', 'git add a b -fv', 'ask'],
    ['ask shell(git add * -f*)', 'git add a-f', 'none'],
    ['ask shell', 'anything', 'ask'],
    ['ask shell(make)', 'curl example.com', 'ask'],
  ])('%s: %j is %s', (lines, command, verdict) => {
    const { command_allowlist: allows, command_denylist: asks } = profileOf(lines);
    expect(hits(asks, command) ? 'ask' : hits(allows, command) ? 'allow' : 'none').toBe(verdict);
  });

  test("Warp's 18 defaults come first, and auto-approve cannot skip them", () => {
    const names = 'bash fish pwsh sh zsh curl eval exec source wget dig nslookup host ssh scp rsync telnet rm'.split(
      ' ',
    );
    const { agents } = parseToml(snippetOf(warp, 'ask shell(x)').text);
    expect(agents.execution_profiles.default.command_denylist).toEqual([
      ...names.map((name) => `${name}(\\s.*)?`),
      'x',
    ]);
    expect(agents.warp_agent.other.auto_approve_bypasses_command_denylist).toBe(false);
  });

  test.each(['deny shell(sudo *)', 'allow shell(curl *)', 'ask read(.env)', 'allow edit', 'ask fetch', 'ask mcp__a'])(
    '%s is listed',
    (line) => expect(gapsOf(snippetOf(warp, line))).toBe(line),
  );

  test('a whole tool and the default mode become always_ask, once', () =>
    expect(profileOf('ask read; deny edit', { mode: 'default' })).toMatchObject({
      read_files: 'always_ask',
      apply_code_diffs: 'always_ask',
      execute_commands: 'always_ask',
    }));

  test('the snippet reads back as a policy, less an allow that no rule can keep as narrow', async () => {
    const read = await summary(snippetOf(warp, 'allow shell(make test *); ask shell(git -* push *)').text);
    expect(read).toContain('ask shell(git -* push *)');
    expect(read.filter((line) => line.includes('make'))).toEqual(['not enforced: allow make test(\\s[^<>]*)?']);
  });
});

describe('duo', () => {
  test.each([
    ['allow shell(cargo *); allow read', 'allow shell(cargo *); allow read', ''],
    ['deny shell(git push *); deny edit', 'deny shell(git push); deny shell(git push *); deny edit', ''],
    ['ask shell(git add * -f*); deny shell', 'ask shell(git add * -f*); deny shell', ''],
    ['allow read; deny read(.env)', '', 'allow read; deny read(.env)'],
    ['allow shell(ls ?); deny fetch', '', 'allow shell(ls ?); deny fetch'],
  ])('%s', async (lines, readBack, gaps) => {
    const snippet = snippetOf(duo, lines);
    expect([(await summary(snippet.text)).join('; '), gapsOf(snippet)]).toEqual([readBack, gaps]);
    expect(snippet.notes.join()).toContain('No release is known to read it');
  });
});

describe('agy', () => {
  test.each([
    ['allow shell(git log *)', 'command(git log)', false],
    ['allow shell(git log)', '', true],
    ['allow shell(git log*)', '', true],
    ['deny shell(make release)', 'command(make release)', false],
    ['deny shell', 'command(*)', false],
    ['allow shell(regex:a *)', 'command(regex:regex:a .*)', false],
    ['ask shell(git add -f*)', 'command(regex:git add -f.*)', false],
    ['ask shell(git -* push)', 'command(regex:git -.* push)', true],
    ['allow edit(docs/**)', 'write_file(/r/docs)', false],
    ['allow edit(**)', 'write_file(/r)', false],
    ['allow edit(**/a)', '', true],
    ['deny read(a/\\[id\\])', 'read_file(a/[id]) read_file(/r/a/[id])', false],
    ['deny read(~/.ssh)', 'read_file(/h/.ssh)', false],
    ['deny read(//etc/x)', 'read_file(/etc/x)', false],
    ['deny read(//**/.env)', 'read_file(.env) read_file(/r/.env)', true],
    ['deny read(//**/.env.[a-df-ru-z0-9_]*)', '', true],
    ['deny fetch(*.a.test)', 'read_url(a.test) execute_url(a.test)', false],
    ['allow fetch(a.test)', '', true],
    ['allow fetch(a.test); allow fetch(*.a.test)', 'read_url(a.test)', false],
    ['deny mcp__a; deny mcp__b__c; deny mcp', 'mcp(a/*) mcp(b/c) mcp(*)', false],
  ])('%s', (lines, values, listed) => {
    const snippet = snippetOf(agy, lines);
    const list = JSON.parse(snippet.text).permissions[lines.split(' ')[0]] ?? [];
    expect([list.join(' '), gapsOf(snippet)]).toEqual([values, listed ? lines : '']);
  });

  const RULES = 'ask shell(a *); deny shell(b *)';
  function launch(mode, { user, args = [], policy = policyOf(RULES) } = {}) {
    const disk = { read: () => user && Buffer.from(typeof user === 'string' ? user : JSON.stringify(user)) };
    const result = agy.launch({ policy, mode, folder: '/t', args }, { ...PLACE, disk });
    return { ...result, settings: JSON.parse(result.files['/t/settings.json'] ?? 'null') };
  }

  test.each([
    [undefined, '--settings /t/settings.json', undefined, ''],
    ['default', '--settings /t/settings.json', '', ''],
    ['custom', '--settings /t/settings.json', '', ''],
    ['acceptEdits', '--settings /t/settings.json', 'accept-edits', ''],
    ['allowAll', '--settings /t/settings.json --dangerously-skip-permissions', undefined, 'ask shell(a *)'],
    ['dangerouslyAllowAll', '--settings /t/settings.json --dangerously-skip-permissions', undefined, 'ask shell(a *)'],
    ['none', '--settings /t/settings.json', undefined, ''],
  ])('run in mode %s', (mode, args, agentMode, gaps) => {
    const run = launch(mode);
    expect([run.args.join(' '), run.settings?.agentMode, gapsOf(run)]).toEqual([args, agentMode, gaps]);
    expect(run.notes[0]).toContain('Not proved');
  });

  test("run keeps the user's rules and limits, and no other key", () => {
    const permissions = { allow: ['command(x)'], ask: ['command(y)'], deny: ['command(z)'] };
    const user = { permissions, toolPermission: 'strict', enableTerminalSandbox: true, theme: 'dark' };
    expect(launch('plan', { user }).settings).toEqual({
      toolPermission: 'strict',
      enableTerminalSandbox: true,
      agentMode: 'plan',
      permissions: { allow: ['command(x)'], ask: ['command(y)', 'command(a)'], deny: ['command(z)', 'command(b)'] },
    });
  });

  test("run passes folders, then the user's arguments", () => {
    const policy = policyOf('', { directories: ['/d e'] });
    expect(launch(undefined, { policy, args: ['-p', 'hi'] }).args).toEqual(['--add-dir', '/d e', '-p', 'hi']);
  });

  test("run lists the asks that the user's own flag skips", () =>
    expect(gapsOf(launch(undefined, { args: ['--dangerously-skip-permissions'] }))).toBe('ask shell(a *)'));

  test('run refuses what would lose rules', () => {
    expect(() => launch('dontAsk')).toThrow(NotAttempted);
    expect(() => launch('plan', { args: ['-settings=x'] })).toThrow('would replace');
    expect(() => launch('plan', { user: '{"permissions":' })).toThrow('settings.json:1: invalid JSON');
    expect(() => launch('plan', { user: { permissions: { deny: 'x' } } })).toThrow('"deny" must be a list');
  });
});
