import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { linkTree } from '../support/link-tree.cjs';
import { LOCAL, makeRepo, tempFolder, treeOf, withFault } from '../support/repo.ts';
import { prepare, SCENARIOS } from './scenarios.ts';

const isStaged = (path) => path.includes('.setup-cli-new');
const isWork = (path) => isStaged(path) || /\.lock$|[\\/](git-)?setup-cli([\\/]record\.json)?$/.test(path);

/**
 * The files before each step of one real run. Of the steps that differ only in how many files are staged, the last
 * with a half-made file and the last without one are `distinct`: they have every leftover of the others. The
 * hook's files are handled alike for every CLI and command, so most scenarios do not tell those steps apart either.
 */
function watch(repo, args, { eachHookFile = false } = {}) {
  const saved = tempFolder();
  expect(repo.run(`${args} --yes`, withFault('watch', saved))).toMatchObject({ status: 0 });
  const steps = readdirSync(saved)
    .sort((a, b) => a - b)
    .map((step) => ({ step, folder: join(saved, step), tree: treeOf(join(saved, step)) }));
  const keyOf = ({ tree }) =>
    JSON.stringify([
      Object.entries(tree).filter(([path]) => !isStaged(path) && (eachHookFile || !/\.(cjs|parts|cache)$/.test(path))),
      Object.keys(tree).some(isStaged),
    ]);
  return { steps, distinct: [...new Map(steps.map((step) => [keyOf(step), step])).values()] };
}

test.each(Object.keys(SCENARIOS))('killed at any step of %s', { timeout: 600_000 }, (name) => {
  // No record can say that we made the folder that the record is in, so a kill may leave that one, empty.
  const { repo, args, undo, original, succeed, restore } = prepare(name, { '../home/.local/state/other': '' });
  const old = repo.tree();
  const { steps, distinct } = watch(repo, args, { eachHookFile: name === 'apply' || name === 'undo' });
  const fresh = repo.tree();
  expect(distinct.length).toBeGreaterThan(5);

  for (const { step, tree } of steps) {
    // Grants and their protections are in one file, so a whole file also means no grant without its protection.
    const paths = Object.keys({ ...old, ...fresh, ...tree }).filter((path) => !isWork(path));
    const torn = paths.filter((path) => tree[path] !== old[path] && tree[path] !== fresh[path]);
    expect(torn, `step ${step}`).toEqual([]);
  }
  for (const { step, folder } of distinct) {
    for (const [command, expected] of new Map([
      [undo, original],
      [args, fresh],
    ])) {
      restore(folder);
      succeed(command);
      expect.soft(repo.tree(), `${command} after step ${step}`).toEqual(expected);
    }
  }
});

test('a real kill leaves the files that are saved for its step, and the next run finishes', () => {
  const { repo, args, succeed, restore } = prepare('apply');
  const start = tempFolder();
  linkTree(repo.base, start);
  const { steps } = watch(repo, args);
  const fresh = repo.tree();
  const names = (tree) => Object.keys(tree).map((path) => path.replace(/[^\\/]+\.lock$/, ''));
  for (const { step, tree } of steps.filter((_, index) => index % 10 === 3)) {
    restore(start);
    expect(repo.run(`${args} --yes`, withFault('kill', Number(step))).status).not.toBe(0);
    expect(names(repo.tree()).sort(), `step ${step}`).toEqual(names(tree).sort());
    succeed(args);
    expect(repo.tree(), `finishing after step ${step}`).toEqual(fresh);
  }
});

test("a sync that is killed while it puts back the user's lost rules loses none", () => {
  const repo = makeRepo();
  repo.write(LOCAL, { permissions: { allow: ['Bash(make *)'], deny: ['Bash(mine *)'] } });
  repo.run('claude --deny acme --yes');
  rmSync(repo.path(LOCAL));
  const { distinct } = watch(repo, 'sync');
  for (const { step, folder } of distinct) {
    rmSync(repo.base, { recursive: true });
    linkTree(folder, repo.base);
    const { waiting } = repo.run('sync --yes --json').json();
    expect([waiting.map(({ change }) => change), repo.json(LOCAL).permissions.deny], `step ${step}`).toEqual([
      ['put back your own Bash(make *)'],
      expect.arrayContaining(['Bash(mine *)', 'Bash(acme *)']),
    ]);
  }
});
