import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { PRESETS } from '../../src/policy/presets.ts';
import { HELPERS, LOCAL, makeRepo, PROGRAM, RECORD, withFault } from '../support/repo.ts';

test('eight runs at once all land, and eight undos restore every byte', async () => {
  const repo = makeRepo(HELPERS);
  const before = repo.tree();
  const names = Object.keys(PRESETS);
  const all = (...flags) =>
    Promise.all(
      names.map((name) =>
        promisify(execFile)(process.execPath, [PROGRAM, 'claude', '--preset', name, '--yes', ...flags], {
          cwd: repo.root,
          env: repo.env,
        }),
      ),
    );
  await all();
  expect(repo.json(RECORD).items).toHaveLength(8);
  for (const name of names) expect(repo.run(`claude --preset ${name}`).text).toContain('nothing to do');
  await all('--undo');
  expect(repo.tree()).toEqual(before);
});

test('a write by another program just before the rename stops the run, and all else is taken back', () => {
  const repo = makeRepo(HELPERS);
  repo.write(LOCAL, '{} ');
  const theirs = repo.tree();
  repo.write(LOCAL, '{}');
  const result = repo.run('codex claude --preset guardrails --yes', withFault(`edit ${repo.path(LOCAL)}`));
  expect(result).toMatchObject({ status: 1, text: expect.stringContaining('changed after the plan was made') });
  expect(repo.tree()).toEqual(theirs);
});
