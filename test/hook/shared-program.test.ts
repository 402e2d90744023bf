import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { programStamp } from '../../src/clis/common/hook-program.ts';
import { stamped } from '../../src/host/pack.ts';
import { makeRepo } from '../support/repo.ts';

const PARTS = '.git/setup-cli/hook.parts';

function hooked() {
  const repo = makeRepo();
  expect(repo.run(['claude', 'qwen', '--deny', 'acme *', '--yes']).status).toBe(0);
  return repo;
}

test('one copy serves every CLI, and goes with the last', () => {
  const repo = hooked();
  const ownFiles = () => readdirSync(repo.path('.git/setup-cli'));
  expect(ownFiles()).toEqual(['hook.cache', 'hook.cjs', 'hook.parts', 'record.json']);
  repo.run('claude --undo --yes');
  expect(ownFiles()).toHaveLength(4);
  repo.run('qwen --hooks --undo --yes');
  expect(ownFiles()).toEqual(['record.json']);
});

const fromAnotherRelease = (repo) => {
  const body = Buffer.from('{}\n');
  return stamped(programStamp(readFileSync(repo.path('.git/setup-cli/hook.cjs')), body), body);
};

test.each([
  ["another release's", fromAnotherRelease, ['out-of-date']],
  ['an altered', (repo) => `${repo.read(PARTS)} `, ['entry-missing', 'guard-broken']],
])('doctor tells of %s program, and sync renews it', (_, partsOf, codes) => {
  const repo = hooked();
  const whole = repo.tree();
  repo.write(PARTS, String(partsOf(repo)));
  const { checks } = JSON.parse(repo.run('doctor claude --json').stdout);
  const found = checks.filter(({ detail }) => detail.includes("hook's program")).map(({ code }) => code);
  expect(found.sort()).toEqual(codes);
  expect(repo.run('sync --yes').status).toBe(0);
  expect(repo.tree()).toEqual(whole);
});
