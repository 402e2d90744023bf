import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { needs } from './support/needs.ts';
import { LOCAL, makeRepo } from './support/repo.ts';

const TEAM = '.setup-cli.yaml';
const policy = (deny) => JSON.stringify({ version: 1, clis: ['claude', 'codex'], presets: ['guardrails'], deny });
const STRICT = policy(['shell(acme purge:*)']);

function runAction(change, env = {}) {
  needs('bash', 'od');
  const repo = makeRepo({ [TEAM]: STRICT });
  repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  repo.commit(change);
  const { inputs, runs } = load(readFileSync('action.yml', 'utf8'));
  const [output, summary] = [repo.path('../output'), repo.path('../summary')];
  const { status, stdout } = spawnSync('bash', ['-c', runs.steps.at(-1).run], {
    cwd: repo.root,
    encoding: 'utf8',
    env: {
      ...repo.env,
      ...{
        GITHUB_ACTION_PATH: resolve('.'),
        RUNNER_TEMP: repo.base,
        GITHUB_OUTPUT: output,
        GITHUB_STEP_SUMMARY: summary,
      },
      ...{ GITHUB_BASE_REF: 'main', INPUT_BASE: inputs.base.default, INPUT_DOCTOR: inputs.doctor.default, ...env },
    },
  });
  const outputs = Object.fromEntries(
    repo
      .read(output)
      .trim()
      .split('\n')
      .map((line) => line.split('=')),
  );
  return { status, stdout, outputs, summary: repo.exists(summary) ? repo.read(summary) : '' };
}

test('the action fails a pull request that drops a deny, and reports it', () => {
  const { status, outputs, summary } = runAction({ [TEAM]: policy([]) });
  expect([status, outputs.looser, readdirSync(outputs.sarif)]).toEqual([1, 'true', ['diff.sarif', 'doctor.sarif']]);
  expect(summary).toContain('acme purge');
});

test('the action passes one that changes something else', () => {
  expect(runAction({ 'a.txt': '' })).toMatchObject({ status: 0, outputs: { looser: 'false' } });
});

test('the action fails on a dead deny, which is no loosening', () => {
  const dead = { '.claude/settings.json': { permissions: { deny: ['Write(keys/**)'] } } };
  expect(runAction(dead)).toMatchObject({ status: 1, outputs: { looser: 'false' } });
});

test('the action never passes for want of history', () => {
  expect(runAction({}, { GITHUB_BASE_REF: 'gone' })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('fetch-depth'),
  });
});

test("the pre-commit hooks' commands do what they say", () => {
  const hooks = load(readFileSync('.pre-commit-hooks.yaml', 'utf8'));
  const repo = makeRepo({ [TEAM]: STRICT });
  const run = (name) =>
    repo.run(hooks.find(({ id }) => id === `setup-cli-${name}`).entry.replace('git-setup-cli', '')).status;
  expect([run('diff'), run('doctor'), run('sync')]).toEqual([0, 1, 0]);
  expect(repo.json(LOCAL).permissions.deny).toContain('Bash(acme purge *)');
  repo.write(TEAM, policy([]));
  expect(run('diff')).toBe(1);
});
