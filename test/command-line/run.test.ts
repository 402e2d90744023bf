import { execFileSync, spawn } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { needs } from '../support/needs.ts';
import { HELPERS, makeRepo, PROGRAM } from '../support/repo.ts';

/** Stands in for Claude Code: it reports its arguments and its settings file, then exits with 7 or waits. */
const FAKE = `
  const fs = require('node:fs');
  const args = process.argv.slice(2);
  const file = args.includes('--settings') ? args[args.indexOf('--settings') + 1] : undefined;
  process.on('SIGTERM', () => process.exit(9));
  console.log(JSON.stringify({ args, file, mode: file && fs.statSync(file).mode & 0o777, ...(file && JSON.parse(fs.readFileSync(file))) }));
  if (args.includes('wait')) setTimeout(() => {}, 20000); else process.exitCode = 7;`;

function repoWithFake() {
  const repo = makeRepo(HELPERS);
  repo.write('../bin/claude', `#!/usr/bin/env node${FAKE}`);
  repo.write('../bin/claude.cmd', '@node "%~dp0claude" %*');
  chmodSync(repo.path('../bin/claude'), 0o755);
  repo.env.PATH = [repo.path('../bin'), repo.env.PATH].join(delimiter);
  return repo;
}

test('it passes the rules and the arguments on, returns the exit code and leaves nothing', () => {
  const repo = repoWithFake();
  const before = repo.tree();
  const result = repo.run(['run', 'claude', '--preset', 'guardrails', '--yes', '--', '-p', '$(x) "y"', '--json']);
  const { args, file, mode, permissions } = result.json();
  expect([result.status, args.slice(2)]).toEqual([7, ['-p', '$(x) "y"', '--json']]);
  expect(permissions.deny).toContain('Bash(git push *)');
  expect(result.stderr).toContain('action(push)');
  if (process.platform !== 'win32') expect(mode).toBe(0o600);
  expect([existsSync(dirname(file)), repo.tree()]).toEqual([false, before]);
});

describe('consent', () => {
  test('is not asked again for what is applied, from a worktree too', () => {
    const repo = repoWithFake();
    const worktree = repo.worktree('../sibling');
    repo.write('p', { version: 1, deny: ['edit(infra/**)'] });
    repo.run('claude --policy p --yes');
    const result = repo.run('run claude', { cwd: worktree });
    expect([result.status, result.stderr]).toEqual([7, '']);
    expect(result.json().permissions.deny.filter((rule) => rule.endsWith('/sibling/infra/**)'))).toHaveLength(1);
  });

  test.each(['--preset node', '--mode acceptEdits', '--mode none', '--add-dir ../bin'])('is needed for %s', (flags) => {
    const repo = repoWithFake();
    repo.run('claude --preset guardrails --yes');
    expect(repo.run(`run claude ${flags}`)).toMatchObject({ status: 2, stdout: '' });
  });

  test('is needed for a changed script, and for rules that were applied for another CLI', () => {
    const repo = repoWithFake();
    repo.run('codex --preset guardrails --yes');
    expect(repo.run('run claude')).toMatchObject({ status: 2, stderr: expect.stringContaining('action(push)') });
    repo.run('claude --allowlist --yes');
    expect(repo.run('run claude').status).toBe(7);
    repo.write('.git-paw/scripts/sweep.sh', 'changed');
    expect(repo.run('run claude').status).toBe(2);
  });
});

test.each([
  ['plan', 'plan', true],
  ['auto', 'auto', true],
  ['allowAll', 'bypassPermissions', true],
  ['custom', 'default', true],
  ['dangerouslyAllowAll', 'bypassPermissions', false],
  ['none', undefined, false],
])('--mode %s', (mode, flag, keepsRules) => {
  const { args, files, notEnforced } = makeRepo()
    .run(`run claude --preset guardrails --mode ${mode} --print --json`)
    .json();
  expect(args.includes('--permission-mode') ? args.at(-1) : undefined).toBe(flag);
  expect([Object.keys(files).length > 0, notEnforced.length === 0]).toEqual([keepsRules, keepsRules]);
});

test.each(['codex', 'copilot', 'gemini', 'opencode', 'qwen', 'agy'])(
  '%s in mode none lists the denies that it drops',
  (cli) => {
    const { files, env, notEnforced } = makeRepo().run(`run ${cli} --preset guardrails --mode none --json`).json();
    expect([files, env]).toEqual([{}, {}]);
    expect(notEnforced).toContainEqual({
      rule: 'deny action(sudo)',
      effect: 'deny',
      reason: 'the mode none passes no rules on',
    });
  },
);

test.each([
  ['run claude --preset node --yes -- --settings x', 2, /only the last --settings/],
  ['run gemini --allowlist --yes', 2, /plan-only/],
  ['run warp --preset node --yes', 2, /no rules for one run/],
])('%s exits %i', (args, status, message) => {
  expect(repoWithFake().run(args)).toMatchObject({ status, stdout: '', text: expect.stringMatching(message) });
});

describe.runIf(process.platform !== 'win32')('on POSIX', () => {
  test('--print gives a line that a shell reads back as the same arguments', () => {
    needs('bash');
    const repo = repoWithFake();
    const args = ["it's", '$(touch x)', 'a\nb\x1b', '*', ''];
    const { stdout } = repo.run(['run', 'claude', '--print', '--', ...args]);
    expect(JSON.parse(execFileSync('bash', ['-c', `${stdout} true`], { env: repo.env })).args).toEqual(args);
  });

  test('a signal is passed on, and the files still go', async () => {
    const repo = repoWithFake();
    const child = spawn(process.execPath, [PROGRAM, ...'run claude --preset go --yes -- wait'.split(' ')], {
      cwd: repo.root,
      env: repo.env,
    });
    const { file } = JSON.parse(await new Promise((resolve) => child.stdout.once('data', resolve)));
    child.kill('SIGTERM');
    expect([await new Promise((resolve) => child.on('exit', resolve)), existsSync(file)]).toEqual([9, false]);
  });

  test('a missing CLI is named', () => {
    const repo = makeRepo();
    const git = execFileSync('git', ['--exec-path'], { encoding: 'utf8' }).trim();
    expect(repo.run('run claude', { env: { PATH: git } })).toMatchObject({
      status: 1,
      text: expect.stringContaining('claude is not on PATH'),
    });
  });
});
