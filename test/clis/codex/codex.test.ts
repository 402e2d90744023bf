import { describe, expect, test } from 'vitest';
import { read } from '../../../src/clis/codex/read.ts';
import { lineOf } from '../../../src/clis/codex/write.ts';
import { snapshotOf } from '../../support/memory.ts';
import { makeRepo } from '../../support/repo.ts';

const RULES = '.codex/rules/git-setup-cli.rules';
const CONFIG = '../home/.codex/config.toml';
const POLICY = { version: 1, allow: ['shell(foo:*)'], ask: ['shell(foo ask:*)'], deny: ['shell(foo deny:*)'] };
const trust = (folder) => `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`;

function applied(settings = '') {
  const repo = makeRepo({ 'policy.json': POLICY, 'sub/a.txt': '' });
  repo.write(CONFIG, settings + trust(repo.root));
  expect(repo.run('codex --policy policy.json --yes').status).toBe(0);
  return repo;
}

test.each([
  ['deny', 'shell', 'git push *', 'prefix_rule(pattern=["git", "push"], decision="forbidden")'],
  ['ask', 'shell', 'make release', 'prefix_rule(pattern=["make", "release"], decision="prompt")'],
  ['ask', 'shell', `'my tool' "a b" *`, 'prefix_rule(pattern=["my tool", "a b"], decision="prompt")'],
  ['allow', 'shell', 'npm test *', 'removes the sandbox'],
  ['deny', 'read', '.env', 'shell commands only'],
  ...['', 'git push*', 'git * push *', 'X=1 foo *', 'foo > a', 'foo $X', 'rm ~/a', 'rm a?', 'foo \ud800'].map(
    (pattern) => ['deny', 'shell', pattern, 'only the first words'],
  ),
])('%s %s(%s) gives %s', (effect, tool, pattern, expected) => {
  const { line, reason } = lineOf({ effect, tool, pattern }, read(snapshotOf({})));
  expect(line ?? reason).toContain(expected);
});

test('apply writes no allow, leaves the rest to run, and undoes exactly', () => {
  const repo = makeRepo({ 'policy.json': { ...POLICY, mode: 'plan' } });
  const before = repo.tree();
  const { notEnforced } = repo.run('codex --policy policy.json --yes --json').json();
  expect(notEnforced.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['mode plan', 'allow shell(foo *)']));
  expect(repo.read(RULES)).toContain('["foo", "deny"], decision="forbidden"');
  expect(repo.read(RULES)).not.toContain('allow');
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.run('codex --undo --yes');
  expect(repo.tree()).toEqual(before);
});

test.each([
  ['.codex/rules/team.rules', 1],
  ['../home/.codex/rules/default.rules', 1],
  ['.codex/config.toml', 1],
  ['.codex/rules/team.rules.bak', 0],
])('apply beside a broken %s exits %i', (file, status) => {
  const repo = makeRepo();
  repo.write(file, '\nprefix_rule(\n');
  const result = repo.run('codex --preset guardrails --yes');
  expect([result.status, repo.exists(RULES), /:2: /.test(result.stderr)]).toEqual([status, !status, !!status]);
});

test('doctor reads trust, and the settings that void our rules', () => {
  const repo = applied();
  const trusted = trust(repo.root);
  for (const [config, codes] of [
    [trusted, []],
    [`\ufeff${trusted.replaceAll('\n', '\r\n')}`, []],
    [trust(repo.base), ['not-trusted']],
    [trusted.replace('"trusted"', '"untrusted"'), ['not-trusted']],
    [`approvals_reviewer = "auto_review"\n${trusted}`, ['rule-void']],
    [`project_root_markers = []\n${trusted}`, ['rule-void']],
    ['oops', ['file-invalid']],
  ]) {
    repo.write(CONFIG, config);
    expect(repo.findings('codex'), config).toEqual(codes);
  }
  repo.write('../other/config.toml', trusted);
  expect(repo.findings('codex', { env: { CODEX_HOME: repo.path('../other') } })).toEqual([]);
});

describe('run', () => {
  const print = (repo, args, options) => repo.run(`run codex --print --json ${args}`, options).json();

  test('maps each mode', () => {
    const repo = makeRepo();
    const sandbox = (kind) => `--sandbox ${kind} --ask-for-approval on-request`;
    for (const [modes, flags] of [
      ['default custom plan', sandbox('read-only')],
      ['acceptEdits allowAll', sandbox('workspace-write')],
      ['dontAsk', '--ask-for-approval never'],
      ['auto', '--approve-for-me'],
      ['bypassPermissions dangerouslyAllowAll', '--dangerously-bypass-approvals-and-sandbox'],
      ['none', ''],
    ]) {
      for (const mode of modes.split(' ')) expect(print(repo, `--mode ${mode}`).args.join(' '), mode).toBe(flags);
    }
  });

  test('lists the asks and denies that would not hold', () => {
    const repo = applied();
    const [ask, deny] = ['ask shell(foo ask *)', 'deny shell(foo deny *)'];
    const dropped = (args, cwd) =>
      print(repo, args, { cwd }).notEnforced.flatMap(({ rule }) => (rule === ask || rule === deny ? rule : []));
    expect(dropped('', 'sub')).toEqual([]);
    expect(dropped('--mode auto')).toEqual([ask]);
    expect(dropped('-- exec --ignore-rules').sort()).toEqual([ask, deny]);
    expect(dropped('', repo.worktree('../sibling')).sort()).toEqual([ask, deny]);
    repo.write(CONFIG, '');
    expect(dropped('').sort()).toEqual([ask, deny]);
  });

  test('passes a folder only with a sandbox that can write', () => {
    const repo = makeRepo();
    repo.write('../specs/a.txt', '');
    expect(print(repo, '--add-dir ../specs -- exec').args).toEqual(['--add-dir', repo.path('../specs'), 'exec']);
    const { args, notEnforced } = print(repo, '--add-dir ../specs --mode plan');
    expect([args.includes('--add-dir'), notEnforced.length]).toEqual([false, 1]);
  });

  test("refuses a mode that would drop the user's permission profile", () => {
    const { status, text } = applied('default_permissions = "mine"\n').run('run codex --print --mode plan');
    expect([status, text]).toEqual([2, expect.stringContaining('profile "mine"')]);
  });
});
