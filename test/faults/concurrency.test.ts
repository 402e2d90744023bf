import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { PRESETS } from '../../src/policy/presets.ts';
import { HELPERS, LOCAL, makeRepo, PROGRAM, RECORD, withFault } from '../support/repo.ts';

const atOnce = (repo, commands) =>
  Promise.all(
    commands.map((args) =>
      promisify(execFile)(process.execPath, [PROGRAM, ...args.split(' '), '--yes'], { cwd: repo.root, env: repo.env }),
    ),
  );

test.each([
  ['in a repository', '', RECORD, Object.keys(PRESETS)],
  [
    'with --global',
    ' --global',
    '../home/.local/state/git-setup-cli/record.json',
    ['guardrails', 'secrets', 'node', 'go'],
  ],
])('runs at once %s all land, and as many undos restore every byte', async (_, flag, record, presets) => {
  const repo = makeRepo(HELPERS);
  const before = repo.tree();
  const commands = presets.map((name) => `claude --preset ${name}${flag}`);
  await atOnce(repo, commands);
  const ids = repo.json(record).items.map(({ id }) => id);
  expect(ids.sort()).toEqual(['hooks', ...presets.map((name) => `preset:${name}`)].sort());
  expect(repo.run(`sync${flag}`).text).toContain('nothing to do');
  await atOnce(
    repo,
    commands.map((args) => `${args} --undo`),
  );
  expect(repo.tree()).toEqual(before);
});

test('two syncs, a learn and an apply at once all land, with one hook', async () => {
  const repo = makeRepo({ '.setup-cli.yaml': 'version: 1\nclis: [claude]\ndeny: [shell(team)]\n' });
  repo.remember('mix test');
  const before = repo.tree();
  await atOnce(repo, ['sync', 'claude --learn', 'sync', 'claude --deny acme']);
  const { permissions, hooks } = repo.json(LOCAL);
  expect([
    permissions.allow,
    permissions.deny.filter((rule) => rule.startsWith('Bash')).sort(),
    hooks.PreToolUse.length,
  ]).toEqual([expect.arrayContaining(['Bash(mix test *)']), ['Bash(acme *)', 'Bash(team)'], 1]);
  repo.run('claude --undo --yes');
  expect(repo.tree()).toEqual(before);
});

test('a write by another program just before the rename stops the run, and all else is taken back', () => {
  const repo = makeRepo(HELPERS);
  repo.write(LOCAL, '{} ');
  const theirs = repo.tree();
  repo.write(LOCAL, '{}');
  const result = repo.run('codex claude --preset guardrails --yes', withFault('edit', repo.path(LOCAL)));
  expect(result).toMatchObject({ status: 1, text: expect.stringContaining('changed after the plan was made') });
  expect(repo.tree()).toEqual(theirs);
});
