import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readBytes } from '../../src/host/disk.ts';
import { needs } from '../support/needs.ts';
import { HELPERS, LOCAL, makeRepo } from '../support/repo.ts';

const MIB = 1024 * 1024;
// The time cap only turns a hang into a failure.
const CAPPED = { timeout: 60_000, env: { NODE_OPTIONS: '--max-old-space-size=160' } };
const sized = (bytes) => `{"note":"${'x'.repeat(bytes - 11)}"}`;
const nested = (levels) => `{"a":${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}}`;
const bomb = Array.from(
  { length: 9 },
  (_, level) => `l${level}: &l${level} [${Array(9).fill(level ? `*l${level - 1}` : 'x')}]`,
);

test.each([
  ['a file at the size limit', LOCAL, sized(2 * MIB), 'doctor --strict', 0, /No problems/],
  ['a file past it', LOCAL, sized(2 * MIB + 1), 'claude --allowlist --yes', 1, /2 MiB/],
  ['a file past it, in doctor', LOCAL, sized(2 * MIB + 1), 'doctor', 1, /2 MiB/],
  [
    'a file that our entries would take past it',
    LOCAL,
    sized(2 * MIB),
    'claude --allowlist --yes',
    1,
    /would grow past/,
  ],
  ['a file just under it', LOCAL, sized(2 * MIB - 4000), 'claude --allowlist --yes', 0, /Applied/],
  ['100 levels', LOCAL, nested(100), 'claude --allowlist --yes', 0, /Applied/],
  ['101 levels', LOCAL, nested(101), 'claude --allowlist --yes', 1, /100 levels/],
  ['a million levels', LOCAL, '['.repeat(1e6), 'claude --allowlist --yes', 1, /100 levels/],
  ['a policy past the size limit', 'p', `#${'x'.repeat(2 * MIB)}`, 'claude --policy p --yes', 1, /2 MiB/],
  ['a deep YAML policy', 'p', `version: 1\nallow: ${'['.repeat(1e5)}`, 'claude --policy p --yes', 1, /100 levels/],
  ['a YAML alias bomb', 'p', ['version: 1', ...bomb, 'allow: *l8'].join('\n'), 'claude --policy p --yes', 1, /alias/i],
])('%s', (_, file, text, args, status, message) => {
  const repo = makeRepo(HELPERS);
  repo.write(file, text);
  expect(repo.run(args, CAPPED)).toMatchObject({ status, text: expect.stringMatching(message) });
  if (status !== 0) expect(repo.read(file) === text).toBe(true);
});

// Windows cannot pass so long an argument.
test.runIf(process.platform !== 'win32').each([
  [64 * 1024, 0],
  [64 * 1024 + 1, 1],
])('a command of %i bytes', (bytes, status) => {
  const result = makeRepo().run(['explain', `make ${'a'.repeat(bytes - 5)}`], CAPPED);
  expect([result.status, result.text.includes('64 KiB a command')]).toEqual([status, status === 1]);
});

test('20,000 rules are applied, examined, pruned and undone', () => {
  const repo = makeRepo();
  repo.write(LOCAL, {
    permissions: { allow: Array.from({ length: 20_000 }, (_, n) => `Bash(tool${n >> 1} ${n % 2 ? '*' : 'x'})`) },
  });
  repo.write('p', { version: 1, deny: Array.from({ length: 20_000 }, (_, n) => `shell(other${n}:*)`) });
  const before = repo.tree();
  for (const args of [
    'claude --policy p --yes',
    'doctor',
    'claude --prune --yes',
    'claude --prune --undo --yes',
    'claude --undo --yes',
  ]) {
    expect([args, repo.run(args, CAPPED).status]).toEqual([args, 0]);
  }
  expect(repo.tree()).toEqual(before);
});

test.each([undefined, Infinity])('an endless file of size 0, with the limit %s', (limit) => {
  needs('Linux');
  const link = makeRepo().path('link');
  symlinkSync('/proc/self/pagemap', link);
  expect(() => readBytes(link, limit)).toThrow('over the limit of 2 MiB');
});

test('a pipe is not waited for', () => {
  needs('mkfifo');
  const pipe = makeRepo().path('pipe');
  execFileSync('mkfifo', [pipe]);
  expect(() => readBytes(pipe)).toThrow('not a regular file');
});
