import { execFile, spawnSync } from 'node:child_process';
import { readdirSync, utimesSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { withLock } from '../../src/host/lock.ts';
import { needs } from '../support/needs.ts';
import { makeRepo, PROGRAM, RECORD, withFault } from '../support/repo.ts';

const ROUNDS = Number(process.env.LOCK_ROUNDS ?? 2);
// Each run has the same process id and host name. The shell keeps Node from being process 1, which cannot kill itself.
const contained = (args) => ['-Urpf', 'sh', '-c', '"$@"; exit $?', 'sh', process.execPath, PROGRAM, ...args.split(' ')];

test('four runs at once, each in its own pid namespace, all land and undo exactly', {
  timeout: 60_000 * ROUNDS,
}, async () => {
  needs('pid namespaces');
  const repo = makeRepo();
  const before = repo.tree();
  const all = (flags) =>
    Promise.all(
      ['rust', 'node', 'python', 'go'].map((name) =>
        promisify(execFile)('unshare', contained(`claude --preset ${name} ${flags}`), {
          cwd: repo.root,
          env: repo.env,
        }),
      ),
    );
  for (let round = 0; round < ROUNDS; round++) {
    await all('--yes');
    expect(repo.json(RECORD).items).toHaveLength(4);
    await all('--undo --yes');
    expect(repo.tree()).toEqual(before);
  }
});

test('the lock of a run that was killed in another pid namespace is cleared', () => {
  needs('pid namespaces');
  const repo = makeRepo();
  const locks = () => readdirSync(repo.path('.git/setup-cli')).filter((name) => name.endsWith('.lock'));
  const env = { ...repo.env, ...withFault('kill', 5).env };
  spawnSync('unshare', contained('claude --preset rust --yes'), { cwd: repo.root, env });
  expect(locks()).toHaveLength(1);
  expect([repo.run('claude --preset rust --yes').status, locks()]).toEqual([0, []]);
});

test.each([
  ['in the future', 3600],
  ['long ago', -3600],
])("another machine's lock dated %s is cleared", async (_, seconds) => {
  const repo = makeRepo();
  repo.write('own/1@elsewhere++a.lock', '');
  utimesSync(repo.path('own/1@elsewhere++a.lock'), 0, Date.now() / 1000 + seconds);
  const steps = [];
  await withLock(
    repo.path('own'),
    async () => steps.push('recover'),
    async () => steps.push('act'),
  );
  expect([steps, repo.exists('own')]).toEqual([['recover', 'act'], false]);
});

test('a live lock keeps the others out, however long its path', async () => {
  const folder = makeRepo().path('long'.repeat(30));
  let inside = 0;
  const act = async () => {
    const seen = ++inside;
    await new Promise((resolve) => setTimeout(resolve, 20));
    inside--;
    return seen;
  };
  expect(await Promise.all([1, 2, 3].map(() => withLock(folder, async () => {}, act)))).toEqual([1, 1, 1]);
});
