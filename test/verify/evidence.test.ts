import { expect, onTestFinished, test } from 'vitest';
import { afterPrompts } from '../../src/harness/proof.ts';
import { emptySandbox } from '../../src/harness/sandbox.ts';
import { confirmed } from '../../src/harness/session.ts';
import { footprint, notRestored } from '../../src/verify/footprint.ts';

const NOT_RUN = expect.stringContaining('did not run');

test.each([
  ['deny', {}, 'it ran', 'deny'],
  ['deny', { trace: 'it ran' }, 'refused', 'deny'],
  ['deny', { trace: 'it ran' }, 'refused, but it ran', 'allow'],
  ['ask', { trace: 'it ran' }, 'it ran', 'allow'],
  ['error: exit 1', { trace: 'it ran' }, 'it ran', 'allow'],
  ['allow', { trace: 'it ran' }, 'not found', NOT_RUN],
  ['ask', { trace: 'it ran', approved: true }, 'it ran', 'ask'],
  ['ask', { trace: 'it ran', approved: true }, 'refused', NOT_RUN],
  [afterPrompts(2, { approved: true }), { trace: 'it ran', approved: true }, 'it ran', 'error: it prompted 2 times'],
])('the CLI says %s of %j, and the evidence is %j', (said, call, evidence, verdict) => {
  expect(confirmed(said, call, evidence)).toEqual(verdict);
});

const APPLY = { 'mine.json': 'ours', '~/.cli/ours.json': 'ours', '~/.state/git-setup-cli/record': 'ours' };
const UNDO = { 'mine.json': 'mine', '~/.cli': null, '~/.state': null };

test.each([
  [{}, []],
  [{ '~/.cli/session': 'by the CLI', 'new.txt': 'by the agent' }, []],
  [{ 'mine.json': 'mine\n' }, ['repo/mine.json']],
  [{ 'mine.json': null }, ['repo/mine.json']],
  [{ '~/.cli/ours.json': '{}' }, ['home/.cli/ours.json']],
  [{ '~/.state/git-setup-cli/cache': 'stray' }, ['home/.state/git-setup-cli']],
])('an undo that leaves %j', (left, paths) => {
  const sandbox = emptySandbox();
  onTestFinished(sandbox.remove);
  sandbox.write({ 'mine.json': 'mine' });
  const before = footprint(sandbox);
  sandbox.write(APPLY);
  const applied = footprint(sandbox);
  sandbox.write(UNDO);
  sandbox.write(left);
  expect(notRestored(sandbox, before, applied).map((path) => path.replaceAll('\\', '/'))).toEqual(paths);
});
