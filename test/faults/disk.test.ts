import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { linkTree } from '../support/link-tree.cjs';
import { needs, skipFor } from '../support/needs.ts';
import { HELPERS, LOCAL, makeRepo, PROGRAM, tempFolder, withFault } from '../support/repo.ts';
import { prepare } from './scenarios.ts';

const APPLY = 'claude --allowlist --yes';
const posix = process.platform !== 'win32';

function repoWithSettings() {
  const repo = makeRepo(HELPERS);
  repo.write(LOCAL, { note: 'x'.repeat(40_000) });
  return repo;
}

test.each(['apply', 'sync after a pull', 'a global apply', 'learning'])('a full disk during %s', (name) => {
  const { repo, args, undo, original, succeed } = prepare(name);
  const saved = tempFolder();
  cpSync(repo.base, saved, { recursive: true });
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'tmpfs', repo.base]).status !== 0)
    skipFor('the right to mount');
  onTestFinished(() => spawnSync('umount', [repo.base]));
  cpSync(saved, repo.base, { recursive: true });
  const before = repo.tree();
  const { bavail, bsize } = statfsSync(repo.base);
  const filler = join(repo.base, 'filler');
  let failures = 0;
  // One scenario goes block by block through the small files. The hook's take hundreds of blocks.
  for (let free = 0; ; free += name === 'apply' && free < 10 ? 1 : free + 1, failures++) {
    writeFileSync(filler, Buffer.alloc((bavail - free) * bsize));
    const { status, text } = repo.run(`${args} --yes`);
    rmSync(filler);
    if (status === 0) break;
    expect([status, text.includes('no space left on the disk')]).toEqual([1, true]);
    expect(repo.tree(), `${free} blocks free`).toEqual(before);
  }
  expect(failures).toBeGreaterThan(1);
  succeed(undo);
  expect(repo.tree()).toEqual(original);
});

test('a short write', () => {
  needs('bash');
  const repo = repoWithSettings();
  const before = repo.tree();
  const args = 'claude --preset node --yes'.split(' ');
  const limited = ['-c', 'ulimit -f 30; exec "$@"', 'bash', process.execPath, PROGRAM, ...args];
  const { status, stderr } = spawnSync('bash', limited, { cwd: repo.root, env: repo.env, encoding: 'utf8' });
  expect(stderr).toMatch(/settings\.local\.json:\s+the\s+file\s+size\s+limit/);
  expect([status, repo.tree()]).toEqual([1, before]);
});

test.each(['apply', 'undo'])('an I/O error at any step of %s leaves all or nothing', (name) => {
  const { repo, args, succeed, restore } = prepare(name);
  const [start, before] = [tempFolder(), repo.tree()];
  linkTree(repo.base, start);
  succeed(args);
  const fresh = repo.tree();
  // A hook works without its code cache, and an empty folder or a dead lock is cleared by the next run.
  const files = (tree) =>
    Object.entries(tree).filter(([path, held]) => !/\.(cache|lock)$/.test(path) && !held.startsWith('40'));
  let failures = 0;
  for (let step = 1; ; step++) {
    restore(start);
    const { status, stderr } = repo.run(`${args} --yes`, withFault('fail', step, 'EIO'));
    if (!stderr.includes('FAULT')) break;
    if (status === 0) expect.soft(files(repo.tree()), `step ${step}`).toEqual(files(fresh));
    else {
      failures++;
      expect.soft([status, stderr.includes('cannot write'), repo.tree()], `step ${step}`).toEqual([1, true, before]);
    }
  }
  expect(failures).toBeGreaterThan(4);
});

test.runIf(posix).each([
  ['a read-only folder', '.claude', 0o555, /cannot write .*permission denied/],
  ['a read-only git folder', '.git', 0o555, /cannot write .*permission denied/],
  ['an unreadable file', LOCAL, 0o000, /cannot read .*permission denied/],
])('%s', (_, path, mode, message) => {
  const repo = repoWithSettings();
  // Root may do anything, so it runs a copy of the program as another user.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  cpSync('dist', join(repo.base, 'dist'), { recursive: true });
  if (user.uid) needs('chown');
  if (user.uid) spawnSync('chown', ['-R', '65534:65534', repo.base]);
  const before = repo.tree();
  chmodSync(repo.path(path), mode);
  const program = join(repo.base, 'dist/git-setup-cli.cjs');
  const { status, stderr } = spawnSync(process.execPath, [program, ...APPLY.split(' ')], {
    cwd: repo.root,
    env: repo.env,
    encoding: 'utf8',
    ...user,
  });
  chmodSync(repo.path(path), Number.parseInt(before[`repo/${path}`], 8));
  expect(stderr.replace(/\s+/g, ' ')).toMatch(message);
  expect([status, repo.tree()]).toEqual([1, before]);
});

test('a rename that fails for a moment is tried again', () => {
  const repo = repoWithSettings();
  expect(repo.run(APPLY, withFault('busy', 3)).status).toBe(0);
  expect(repo.json(LOCAL).permissions.allow).toHaveLength(12);
});

test("a user's own backup is not taken for a leftover", () => {
  const repo = repoWithSettings();
  repo.write(`${LOCAL}.20240101`, 'mine');
  expect(repo.run(APPLY, withFault('kill', 14)).status).not.toBe(0);
  expect([repo.run(APPLY).status, repo.read(`${LOCAL}.20240101`)]).toEqual([0, 'mine']);
});
