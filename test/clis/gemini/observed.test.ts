import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli } from '../../../src/clis/gemini/index.ts';
import { configOf, SETTINGS } from './support.ts';

const runs = JSON.parse(readFileSync('fixtures/gemini/observed.json', 'utf8').replaceAll('<BASE>', ''));
const MODES = { autoEdit: 'acceptEdits', yolo: 'bypassPermissions' };

test.each(runs)('gives the verdicts that Gemini CLI gave in $mode, run %#', ({ mode, rules, calls }) => {
  const files = { [SETTINGS]: rules.settings ?? {}, '.gemini/policies/p.toml': rules.toml ?? '' };
  const config = configOf(files, {}, { mode: MODES[mode] });
  expect(calls.map(([tool, input]) => [tool, input, cli.decide(config, { tool, input }).verdict])).toEqual(calls);
});
