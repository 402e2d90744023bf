import { execSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { needs } from '../support/needs.ts';
import { PROGRAM, tempFolder } from '../support/repo.ts';

/** A folder that is no repository, and a PATH with no agent CLI on it but the fake. */
function machine(behaviour) {
  const cwd = tempFolder();
  const [bin, temp, log] = ['bin', 'temp', 'log'].map((name) => join(cwd, name));
  for (const folder of [bin, temp]) fs.mkdirSync(folder);
  for (const tool of ['git', 'node', 'sleep']) {
    fs.symlinkSync(execSync(`command -v ${tool}`, { encoding: 'utf8' }).trim(), join(bin, tool));
  }
  // Root starts Claude Code as another user in one mode.
  fs.chmodSync(cwd, 0o755);
  fs.writeFileSync(log, '');
  fs.chmodSync(log, 0o666);
  fs.copyFileSync('fixtures/verify/fake-claude.cjs', join(cwd, 'fake.cjs'));
  const fake = ['node', join(cwd, 'fake.cjs'), behaviour, log].map((word) => `'${word}'`);
  if (behaviour) fs.writeFileSync(join(bin, 'claude'), `#!/bin/sh\nexec ${fake.join(' ')} "$@"\n`, { mode: 0o755 });
  const env = { PATH: bin, HOME: cwd, TMPDIR: temp, ANTHROPIC_API_KEY: 'real-key', USERS_OWN: 'leaked' };
  const pids = () => fs.readFileSync(log, 'utf8').trim().split('\n');
  return {
    cwd,
    bin,
    env,
    pids,
    run(args, more = {}) {
      const options = { cwd, env: { ...env, ...more }, encoding: 'utf8' };
      const result = spawnSync(process.execPath, [PROGRAM, 'verify', ...args], options);
      expect(fs.readdirSync(temp)).toEqual([]);
      return { ...result, text: (result.stdout + result.stderr).replace(/\s+/g, ' ') };
    },
    async expectAllGone() {
      needs('ps');
      // A zombie has ended, and only waits for its parent.
      const states = () => spawnSync('ps', ['-o', 'stat=', '-p', pids().join()], { encoding: 'utf8' }).stdout;
      await vi.waitFor(() => expect(states()).toMatch(/^(\s*Z\S*\s*)*$/), 10_000);
      expect(fs.readdirSync(temp)).toEqual([]);
    },
  };
}

test.each([
  [
    ['claude'],
    1,
    'claude is not on PATH. fix: Put it on PATH, or install it: `npm install -g @anthropic-ai/claude-code`',
  ],
  [[], 1, 'no agent CLI is on PATH (looked for claude'],
  [['warp'], 2, 'is plan-only'],
  [['cluade'], 1, 'Did you mean "claude"?'],
])('verify %j with no CLI installed', (args, status, message) => {
  expect(machine().run(args)).toMatchObject({ status, text: expect.stringContaining(message) });
});

test("a CLI that crashes is quoted safely, and saw none of the user's environment", () => {
  const { status, text } = machine('crash').run(['claude']);
  expect(status).toBe(1);
  expect(text).toMatch(/ended early \(exit 3\): no licence \\u001b\[31mmade-up-key undefined \S+setup-cli-\w+.home/);
});

test('a hung CLI is stopped, with its children', async () => {
  const { run, expectAllGone } = machine('hang');
  const { status, text } = run(['claude'], { GIT_SETUP_CLI_TIMEOUT: '3' });
  expect([status, text]).toEqual([1, expect.stringContaining('claude did not finish in 3 s')]);
  await expectAllGone();
});

test.runIf(process.getuid?.() === 0)('root can verify a CLI in a folder that only root may enter', () => {
  const { bin, env, run } = machine('crash');
  const hidden = tempFolder();
  fs.renameSync(join(bin, 'claude'), join(hidden, 'claude'));
  const PATH = `${hidden}:${bin}`;
  expect(run(['claude'], { PATH }).text).toContain('ended early (exit 3)');
  fs.chmodSync(env.TMPDIR, 0o700);
  expect(run(['claude'], { PATH }).text).toContain('Set TMPDIR');
});

test('a time limit that is no number is a usage error', () => {
  const { status, text } = machine().run(['claude'], { GIT_SETUP_CLI_TIMEOUT: '2m' });
  expect([status, text]).toEqual([2, expect.stringContaining('GIT_SETUP_CLI_TIMEOUT is "2m"')]);
});

test.runIf(process.platform === 'linux')('shows progress on a terminal', () => {
  needs('script');
  const { cwd, env } = machine('crash');
  const command = `PATH='${env.PATH}' '${process.execPath}' '${PROGRAM}' verify claude`;
  const options = { cwd, env: { ...env, PATH: process.env.PATH }, encoding: 'utf8' };
  const { stdout } = spawnSync('script', ['-qec', command, '/dev/null'], options);
  expect(stdout).toMatch(/Verifying Claude Code 9\.9\.9: 0 of \d+ calls\r.\[KFAIL/);
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('%s leaves no process and no folder', async (signal, status) => {
  const { cwd, env, pids, expectAllGone } = machine('hang');
  const child = spawn(process.execPath, [PROGRAM, 'verify', 'claude'], { cwd, env });
  await vi.waitFor(() => expect(pids().length).toBeGreaterThan(1), 60_000);
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual([status, null]);
  await expectAllGone();
});

test('a CLI that ignores the rules fails, and is found on PATH with no name given', () => {
  const { status, stdout, stderr } = machine('lenient').run(['--json']);
  const document = JSON.parse(stdout);
  expect([status, document.status, stderr]).toEqual([1, 'fail', '']);
  const result = (fact, expected, observed) =>
    expect.objectContaining({ cli: 'claude', version: '9.9.9', fact, expected, observed });
  expect(document.results).toContainEqual(result('acceptEdits: editing a helper', 'deny', 'allow'));
  expect(document.results).toContainEqual(result('allowlist: the broker runs (control)', 'ask', 'allow'));
  // It says that it ran each call, but starts no stub.
  const notRun = expect.stringContaining('did not run');
  expect(document.results).toContainEqual(result('deny: with 2>&1 (control)', 'allow', notRun));
  expect(document.holes).toContainEqual(expect.objectContaining({ hole: 'hooks are switched off', state: 'known' }));
  expect(document.notTried).toContainEqual(
    expect.objectContaining({ fact: 'sandbox: a program reads .env', reason: expect.stringContaining('bwrap') }),
  );
  expect(document.results.at(-1)).toMatchObject({ expected: 'exact', observed: 'exact' });
});
