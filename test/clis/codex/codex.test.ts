import { describe, expect, test } from 'vitest';
import { cli } from '../../../src/clis/codex/index.ts';
import { lineOf } from '../../../src/clis/codex/write.ts';
import { snapshotOf } from '../../support/memory.ts';
import { makeRepo } from '../../support/repo.ts';
import { project } from '../support.ts';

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
  const { line, reason } = lineOf({ effect, tool, pattern }, cli.read(snapshotOf({})));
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

test('apply refuses beside a broken rules file, and names its line', () => {
  const repo = makeRepo({ '.codex/rules/team.rules': '\nprefix_rule(\n' });
  const { status, stderr } = repo.run('codex --preset guardrails --yes');
  expect([status, repo.exists(RULES), stderr]).toEqual([1, false, expect.stringContaining(':2: ')]);
});

describe('run', () => {
  const print = (repo, args, options) => repo.run(`run codex --no-hooks --print --json ${args}`, options).json();

  test('maps each mode', () => {
    const sandbox = (kind) => `--sandbox ${kind} --ask-for-approval on-request`;
    for (const [modes, flags] of [
      ['default custom plan', sandbox('read-only')],
      ['acceptEdits allowAll', sandbox('workspace-write')],
      ['dontAsk', '--ask-for-approval never'],
      ['auto', '--approve-for-me'],
      ['bypassPermissions dangerouslyAllowAll', '--dangerously-bypass-approvals-and-sandbox'],
      ['none', ''],
    ]) {
      for (const mode of modes.split(' ')) expect(project(cli).launch([], { mode }).args.join(' '), mode).toBe(flags);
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

test.each([
  ['git reset --hard HEAD~1', 'partial', 'allow'],
  ['git show HEAD^', 'partial', 'allow'],
  ["git reset --hard 'HEAD~1'", 'native', 'deny'],
])('a deny of %s is %s, as the verdict is then %s', (pattern, status, verdict) => {
  const policy = { rules: [{ effect: 'deny', tool: 'shell', pattern }], directories: [] };
  const [outcome] = cli.write(policy, snapshotOf({})).outcomes;
  const config = cli.read(snapshotOf({ [RULES]: outcome.entries[0].value }), { trusted: true });
  expect([outcome.status, cli.decide(config, { tool: 'shell', input: pattern }).verdict]).toEqual([status, verdict]);
});
