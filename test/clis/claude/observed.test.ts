import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readLayers } from '../../../src/clis/claude/layers.ts';
import { contextOf } from '../../../src/clis/claude/match/context.ts';
import { decide } from '../../../src/clis/claude/match/decide.ts';
import { LOCAL, makeRepo } from '../../support/repo.ts';
import { placeIn } from './support.ts';

const TOOLS = { Bash: 'shell', Edit: 'edit', Write: 'write', Read: 'read', WebFetch: 'fetch' };

test('the matcher agrees with each verdict that was observed from Claude Code', () => {
  const rows = readFileSync('fixtures/claude/observed.jsonl', 'utf8').trim().split('\n').map(JSON.parse);
  const repo = makeRepo({ 'a.txt': '', 'sub/a.txt': '' });
  const misses = rows.flatMap((row) => {
    repo.write(LOCAL, { permissions: row.permissions });
    const place = placeIn(repo, { cwd: row.cwd });
    const tool = TOOLS[row.tool];
    const input = tool === 'shell' || tool === 'fetch' || row.input[0] === '~' ? row.input : repo.path(row.input);
    const layers = readLayers(place);
    const { verdict } = decide({ tool, input }, contextOf(layers, place, row.mode));
    return verdict === row.verdict ? [] : [`${verdict}: ${JSON.stringify(row)}`];
  });
  expect(rows.length).toBeGreaterThan(800);
  expect(misses).toEqual([]);
});
