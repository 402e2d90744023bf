import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { problemIn } from '../../../src/clis/claude/validity/index.ts';
import { ODD_HOOKS } from './stray-hooks.ts';

const observed = readFileSync('fixtures/claude/settings-files.jsonl', 'utf8').trim().split('\n').map(JSON.parse);
const problemOf = (value) => problemIn({ value, lineOf: () => 1 });

test('a file is ignored exactly where Claude Code was seen to ignore it', () => {
  const misses = [...observed, ...ODD_HOOKS].filter(
    ({ settings, ignored }) => Boolean(problemOf(settings)) !== ignored,
  );
  expect(observed.length).toBeGreaterThan(80);
  expect(misses).toEqual([]);
});

test.each([
  [{ attribution: { commit: false } }, '"attribution.commit" Make it a string'],
  [{ feedbackSurveyRate: 5 }, '"feedbackSurveyRate" Make it a number of at least 0 and at most 1'],
  [{ worktree: { baseRef: 'main' } }, '"worktree.baseRef" Make it one of fresh, head'],
  [{ statusLine: { command: 'date' } }, '"statusLine.type" Add "type"'],
  [{ skillOverrides: { constructor: false } }, '"skillOverrides.constructor" Make it one of on,'],
])('%j is told as %s', (settings, words) => {
  const { cause, fix } = problemOf(settings);
  expect(`${cause} ${fix}`).toContain(words);
});
