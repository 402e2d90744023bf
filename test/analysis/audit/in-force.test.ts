import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookAnswerer } from '../../../src/analysis/hook-answer.ts';
import { loadCli } from '../../../src/clis/index.ts';
import { examplesOf } from '../../../src/engine/rules/examples.ts';
import { anchorsOf } from '../../../src/engine/rules/matches.ts';
import { formsOf } from '../../../src/plan/drift/lapses.ts';
import { TABLES, tableItem } from '../../../src/policy/item.ts';
import { snapshotOf } from '../../support/memory.ts';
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

test.each(CLIS)('as doctor assumes, the hook for %s holds every recorded ask and deny by itself', async (cli) => {
  const own = [
    'shell:acme * purge',
    'shell:say "a b" *',
    'fetch:*.a.test',
    'mcp:db',
    'mcp:a.b__c',
    'edit:',
    'read:k/*.p?m',
  ]
    .map((text) => text.split(':'))
    .flatMap(([tool, pattern]) => ['ask', 'deny'].map((effect) => ({ effect, tool, pattern })));
  const tables = [...TABLES].map(([id, table]) => tableItem(id, table));
  const missed = [];
  for (const item of [...tables, ...own.map((rule) => ({ id: 'own', policy: { rules: [rule] } }))]) {
    const snapshot = snapshotOf({ '.git/HEAD': '' }, { record: { items: [{ ...item, cli }] } });
    const answerTo = hookAnswerer(await loadCli(cli), snapshot, { mode: 'bypassPermissions' });
    for (const rule of item.policy.rules.filter(({ effect, standsIn }) => effect !== 'allow' && !standsIn)) {
      const isStopped = (call) => ['deny', rule.effect].includes(answerTo(call)?.effect);
      missed.push(...formsOf(rule).filter((form) => !examplesOf(form, anchorsOf(snapshot)).some(isStopped)));
    }
  }
  expect(missed).toEqual([]);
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

test("the repository's hook does not make up for a global rule and hook that are gone", () => {
  const repo = makeRepo();
  repo.run('claude --preset guardrails --yes');
  repo.run('claude --deny shell(acme) --global --yes');
  expect(repo.findings()).toEqual([]);
  repo.write(join(repo.home, '.claude/settings.json'), {});
  expect(withCode(repo, 'not-in-force')).toEqual(['claude']);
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

const geminiAllow = (condition) => ({
  '../home/.gemini/policies/own.toml': `[[rule]]\ntoolName = "run_shell_command"\n${condition}\ndecision = "allow"\npriority = 999\n`,
});
const NO_HOOK = ['--no-hooks'];

test.each([
  [
    'an allow that outranks part of it',
    'gemini',
    NO_HOOK,
    geminiAllow('commandPrefix = "acme purge prod"'),
    ['not-in-force'],
  ],
  ['the same, where the hook holds it', 'gemini', [], geminiAllow('commandPrefix = "acme purge prod"'), []],
  [
    'an allow for one mode',
    'gemini',
    NO_HOOK,
    geminiAllow('commandPrefix = "acme"\nmodes = ["yolo"]'),
    ['rule-lapses'],
  ],
  ['an allow that shares no call', 'gemini', NO_HOOK, geminiAllow('commandPrefix = "acme list"'), []],
  [
    "an agent's allow of part of it",
    'opencode',
    NO_HOOK,
    { 'opencode.json': { agent: { build: { permission: { bash: { 'acme purge a': 'allow' } } } } } },
    ['not-in-force'],
  ],
  [
    'a mode that skips asks',
    'qwen',
    NO_HOOK,
    { '../home/.qwen/settings.json': { tools: { approvalMode: 'yolo' } } },
    ['not-in-force', 'risky-mode'],
  ],
])('an applied ask beside %s', (_, cli, flags, files, codes) => {
  const repo = makeRepo();
  trust(repo);
  repo.run([cli, '--ask', 'acme purge *', ...flags, '--yes']);
  for (const [file, content] of Object.entries(files)) repo.write(file, content);
  expect(repo.findings(cli)).toEqual(codes);
});

test.each(['gemini', 'qwen'])('%s fails in a folder that is marked as not trusted, hook or no hook', (cli) => {
  const repo = makeRepo();
  repo.run([cli, '--deny', 'acme *', '--yes']);
  repo.write(`../home/.${cli}/settings.json`, { security: { folderTrust: { enabled: true } } });
  repo.write(`../home/.${cli}/trustedFolders.json`, { [repo.root]: 'DO_NOT_TRUST' });
  expect(repo.findings(cli)).toContain('not-in-force');
});

test('a deny that was narrowed in the file fails, though the hook still holds it', () => {
  const repo = makeRepo();
  repo.run(['claude', '--deny', 'acme *', '--yes']);
  repo.write(LOCAL, repo.read(LOCAL).replace('Bash(acme *)', 'Bash(acme)'));
  expect(repo.run('doctor')).toMatchObject({ status: 1, text: expect.stringContaining('`acme example`') });
});

test("a top-level deny is not redundant beside one agent's copy", () => {
  const permission = { bash: { 'rm *': 'deny' } };
  const { checks } = makeRepo({ 'opencode.json': { permission, agent: { build: { permission } } } })
    .run('doctor --json')
    .json();
  expect(checks.filter(({ code }) => code === 'rule-redundant').map(({ name }) => name)).not.toContain('bash: rm *');
});

test("explain says in each row what trust would change, and takes our hook for no one else's", () => {
  const repo = makeRepo();
  repo.run(['claude', 'gemini', 'copilot', '--deny', 'acme *', '--yes']);
  const { results } = repo.run('explain all acme --json', repo.withOnPath()).json();
  const caveat = 'deny once you trust the folder';
  expect(results).toMatchObject([{ verdict: 'deny', caveat: null }, { caveat }, { caveat }]);
  expect(repo.run('explain make').text).not.toContain('might overrule');
});

test('the remedy for a rule that was applied with --global mends it', () => {
  const repo = makeRepo();
  repo.run('claude --deny acme --global --yes');
  rmSync(join(repo.home, '.claude/settings.json'));
  const remedies = repo
    .run('doctor --json')
    .json()
    .checks.flatMap(({ status, remedy }) => (status === 'fail' ? remedy : []));
  expect(new Set(remedies.map((remedy) => remedy.includes('--global')))).toEqual(new Set([true]));
  repo.run('sync --global --yes');
  expect(repo.findings()).toEqual([]);
});
