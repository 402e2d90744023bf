import { expect, test } from 'vitest';
import { LOCAL, makeRepo } from '../support/repo.ts';

const permissions = (repo) => repo.json(LOCAL).permissions;

test('each is an item, which any spelling takes back alone', () => {
  const repo = makeRepo();
  const before = repo.tree();
  repo.run([
    'claude',
    '--allow',
    'just check *',
    '--allow',
    'fetch(docs.test)',
    '--deny',
    'Bash(acme purge:*)',
    '--yes',
  ]);
  expect(permissions(repo).allow).toEqual(['Bash(just check *)', 'WebFetch(domain:docs.test)']);
  repo.run(['claude', '--allow', 'shell(just check:*)', '--undo', '--yes']);
  expect(permissions(repo).allow).toEqual(['WebFetch(domain:docs.test)']);
  expect(permissions(repo).deny).toContain('Bash(acme purge *)');
  repo.run(['claude', '--allow', 'WebFetch(domain:docs.test)', '--deny', 'acme purge *', '--undo', '--yes']);
  expect(repo.tree()).toEqual(before);
});

test.each([
  ['bash -euo pipefail tools/ci.sh *', 'tools/ci.sh'],
  ['python3 -W ignore x.py', 'x.py'],
  ['node --import tsx x.ts', 'x.ts'],
  ['node --env-file .env x.js', 'x.js'],
  ['uv run --with rich x.py', 'x.py'],
  ['go run main.go', 'main.go'],
])('allowing %s protects %s', (rule, script) => {
  const repo = makeRepo({ [script]: '' });
  repo.run(['claude', '--allow', rule, '--yes']);
  expect(permissions(repo).deny).toContain(`Edit(//**/${script})`);
});

test.each(['node tools/x', 'bash tools/*.sh'])('%s is not granted, as its code cannot be protected', (rule) => {
  const repo = makeRepo();
  expect(repo.run(['claude', '--allow', rule, '--yes', '--json']).json()).toMatchObject({
    files: [],
    notEnforced: { length: 1 },
  });
});

test("the plan names an allow that another item's deny kills", () => {
  const repo = makeRepo();
  repo.run(['claude', '--allow', 'git push origin', '--yes']);
  expect(repo.run('claude --preset guardrails --dry-run').text).toContain(
    'allow shell(git push origin) has no effect: deny action(push) always beats it',
  );
});

test.each([
  ['claude --deny acme', 0],
  ['claude --deny read(.env) --no-hooks', 0],
  ['codex --deny read(.env) --no-hooks', 1],
  ['copilot --deny acme --no-hooks', 1],
  ['codex --allow make', 0],
  ['run codex --deny acme', 1],
])('%s --strict exits %i', (args, status) => {
  const repo = makeRepo();
  const before = repo.tree();
  expect(repo.run(`${args} --strict --yes`).status).toBe(status);
  if (status === 1) expect(repo.tree()).toEqual(before);
});

test('all stands for the CLIs that have settings here', () => {
  const repo = makeRepo({ 'opencode.json': '{}', '.claude/settings.json': '{}' });
  const clis = repo.run('all --deny acme --yes --json', repo.withOnPath()).json().coverage;
  expect(clis.map(({ cli }) => cli)).toEqual(['claude', 'opencode']);
  expect(makeRepo().run('all --deny acme --yes', repo.withOnPath()).text).toContain('no agent CLI is on PATH');
});
