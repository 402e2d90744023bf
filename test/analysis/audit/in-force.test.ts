import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOCAL, makeRepo } from '../../support/repo.ts';

const CLIS = ['claude', 'codex', 'copilot', 'gemini', 'opencode', 'qwen'];

function trust(repo) {
  const atHome = (file, content) => repo.write(join(repo.home, file), content);
  atHome('.codex/config.toml', `[projects.${JSON.stringify(repo.root)}]\ntrust_level = "trusted"\n`);
  atHome('.gemini/trustedFolders.json', { [repo.base]: 'TRUST_FOLDER' });
  atHome('.copilot/config.json', { trustedFolders: [repo.base] });
}

/** Each CLI with a finding of this code. */
const withCode = (repo, code, cwd) =>
  repo
    .run('doctor --json', { cwd })
    .json()
    .checks.flatMap((check) => (check.code === code ? check.group : []));

test('rules that do not reach a worktree or a subfolder fail there, until the user-level hook holds them', () => {
  const repo = makeRepo({ 'sub/a': '' });
  trust(repo);
  expect(repo.run(`${CLIS.join(' ')} --preset guardrails --preset secrets --yes`).status).toBe(0);
  expect(repo.findings().filter((code) => code !== 'not-trusted')).toEqual([]);
  expect(repo.run('doctor').text).toMatch(/Checked Claude Code, Codex, .*, Qwen Code\. *$/);
  const worktree = repo.worktree('../wt');
  expect(withCode(repo, 'worktree-uncovered')).toEqual(CLIS.slice(1));
  expect(withCode(repo, 'not-in-force', worktree)).toEqual(CLIS.slice(1));
  expect(withCode(repo, 'not-in-force', 'sub')).toEqual(expect.arrayContaining(['gemini', 'qwen']));
  expect(repo.run('doctor qwen', { cwd: worktree }).text).toContain('git setup-cli qwen --hooks --global');
  expect(repo.run(`${CLIS.join(' ')} --hooks --global --yes`).status).toBe(0);
  for (const cwd of ['.', 'sub', worktree]) expect(repo.findings('', { cwd })).toEqual([]);
});

test('a folder that was never trusted only warns', () => {
  const repo = makeRepo();
  repo.run(`${CLIS.join(' ')} --preset guardrails --yes`);
  expect([...new Set(repo.findings())]).toEqual(['not-trusted']);
});

test('denies that are gone fail once, and sync mends them', () => {
  const repo = makeRepo();
  repo.run('claude --preset guardrails --no-hooks --yes');
  repo.write(LOCAL, { permissions: { ...repo.json(LOCAL).permissions, deny: [] } });
  expect(withCode(repo, 'not-in-force')).toEqual(['claude']);
  repo.run('sync --yes');
  expect(repo.findings()).toEqual([]);
});

test('a rule that the plan listed as not enforced fails nothing', () => {
  const repo = makeRepo();
  trust(repo);
  repo.run('codex --preset guardrails --preset secrets --no-hooks --yes');
  expect(repo.findings()).toEqual([]);
});

test('a hook that is switched off or gone is broken', () => {
  const repo = makeRepo();
  repo.run('claude --preset guardrails --yes');
  repo.write('.claude/settings.json', { disableAllHooks: true });
  expect(repo.findings()).toContain('guard-broken');
  rmSync(repo.path('.claude/settings.json'));
  repo.write(LOCAL, { permissions: repo.json(LOCAL).permissions });
  expect(repo.findings()).toContain('guard-broken');
});

test('--all shows every finding', () => {
  const repo = makeRepo();
  repo.write(LOCAL, { permissions: { allow: Array.from({ length: 40 }, (_, at) => `Write(file${at})`) } });
  expect(['doctor', 'doctor --all'].map((args) => repo.run(args).text.includes('file39'))).toEqual([false, true]);
});
