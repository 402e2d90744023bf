import { chmodSync, lstatSync, mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HELPERS, makeRepo, treeOf } from '../support/repo.ts';

const SIX = 'claude codex copilot gemini opencode qwen';
const USER = '../home/.claude/settings.json';
const USER_RECORD = '../home/.local/state/git-setup-cli/record.json';

test.each(['--hooks', '--preset guardrails --preset secrets'])(
  '%s is written for six CLIs, and undone to the byte',
  (items) => {
    const repo = makeRepo();
    repo.write(USER, '{ "model": "opus" }');
    const [before, project] = [repo.tree(), treeOf(repo.root)];
    expect(repo.run(`${SIX} ${items} --global`).status).toBe(2);
    expect(repo.tree()).toEqual(before);
    expect(repo.run(`${SIX} ${items} --global --yes`).status).toBe(0);
    expect([treeOf(repo.root), repo.json(USER).hooks.PreToolUse.length]).toEqual([project, 1]);
    expect(new Set(repo.json(USER_RECORD).entries.map(({ cli }) => cli))).toEqual(new Set(SIX.split(' ')));
    expect(repo.run(`${SIX} ${items} --global`).text).toContain('nothing to do');
    expect(repo.run(`${SIX} ${items} --global --undo --yes`, { cwd: repo.home }).status).toBe(0);
    expect(repo.tree()).toEqual(before);
  },
);

test('the hook that was asked for by name outlives the rules', () => {
  const repo = makeRepo();
  repo.run('claude --hooks --global --yes');
  const before = repo.tree();
  for (const undo of ['', '--undo']) repo.run(`claude --deny acme --global --yes ${undo}`);
  expect(repo.tree()).toEqual(before);
});

test('--yes never implies it', () => {
  const repo = makeRepo();
  const home = treeOf(repo.home);
  expect(repo.run(`${SIX} --preset guardrails --yes`).text).toContain('--hooks --global');
  expect(treeOf(repo.home)).toEqual(home);
});

test('it follows a link into a dotfile repository, and says where it leads', () => {
  const repo = makeRepo({ 'claude.json': '{}\n' });
  mkdirSync(repo.path('../home/.claude'));
  symlinkSync(repo.path('claude.json'), repo.path(USER));
  const before = repo.tree();
  expect(repo.run('claude --deny acme --global --yes').text).toContain(`leads to ${repo.path('claude.json')}`);
  expect([lstatSync(repo.path(USER)).isSymbolicLink(), repo.json('claude.json').permissions.deny[0]]).toEqual([
    true,
    'Bash(acme *)',
  ]);
  repo.run('claude --global --undo --yes');
  expect(repo.tree()).toEqual(before);
});

test("undo finds a file after the CLI's home has been moved by its variable", () => {
  const repo = makeRepo();
  const before = repo.tree();
  repo.run('codex --deny acme --global --yes', { env: { CODEX_HOME: repo.path('../codex') } });
  expect(repo.exists('../codex/rules')).toBe(true);
  repo.run('codex --global --undo --yes');
  expect(repo.tree()).toEqual(before);
});

test.each([
  ['a read-only file', '--deny acme', 1, /is read-only/],
  ['a script grant', '--allowlist', 2, /cannot grant the script/],
])('it refuses %s', (_, items, status, message) => {
  const repo = makeRepo(HELPERS);
  repo.write(USER, '{}');
  chmodSync(repo.path(USER), status === 1 ? 0o444 : 0o644);
  const before = repo.tree();
  expect(repo.run(`claude ${items} --global --yes`)).toMatchObject({ status, text: expect.stringMatching(message) });
  expect(repo.tree()).toEqual(before);
});

test("it cautions on an allow that runs a repository's own code", () => {
  expect(makeRepo().run('claude --preset rust --global --dry-run').text).toMatch(/Look closely.*own code: cargo test/);
});

test('--prune and its undo take it too', () => {
  const repo = makeRepo();
  repo.write(USER, { permissions: { allow: ['Bash(done)', 'Bash(make *)'] } });
  const before = repo.tree();
  repo.run('claude --prune --global --yes');
  expect(repo.json(USER).permissions.allow).toEqual(['Bash(make *)']);
  repo.run('claude --prune --global --undo --yes');
  expect(repo.tree()).toEqual(before);
});

test.each(['gemini', 'qwen'])('with the user-level hook, denies apply where the settings of %s are tracked', (cli) => {
  const repo = makeRepo({ [`.${cli}/settings.json`]: '{}' });
  const apply = [cli, '--deny', 'acme', '--allow', 'make *', '--yes', '--json'];
  expect(repo.run(apply).json().error.fix).toContain(`git setup-cli ${cli} --hooks --global`);
  repo.run(`${cli} --hooks --global --yes`);
  const before = repo.tree();
  expect(repo.run(apply).json()).toMatchObject({
    applied: true,
    files: [],
    notEnforced: [{ rule: 'allow shell(make *)' }],
  });
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('');
  repo.run(`${cli} --undo --yes`);
  expect(repo.tree()).toEqual(before);
});
