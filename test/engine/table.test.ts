import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ACTIONS } from '../../src/engine/actions/table.ts';
import { commandsUnder } from '../../src/engine/programs/describe.ts';
import { optionsOf } from '../../src/engine/programs/row.ts';
import { knownPrograms, rowOf } from '../../src/engine/programs/table.ts';

// Rows are text, so the compiler cannot see a mistyped role or mark.
test('every role and mark in the table is a declared one', () => {
  const types = readFileSync(new URL('../../src/engine/programs/row.ts', import.meta.url), 'utf8');
  const declared = new Set([
    ...Object.keys(ACTIONS),
    ...[...types.matchAll(/^ {2}(?:\| )?'(\w+)'/gm)].map(([, name]) => name),
  ]);
  const used = knownPrograms()
    .flatMap((program) => commandsUnder(rowOf(program)))
    .flatMap(({ row }) => [row, ...optionsOf(row), ...row.verbs])
    .flatMap(({ marks, operands = [], role = [] }) => [marks, operands, role].flat());
  // Only a whole line can be `remote-code`.
  expect(new Set([...used, 'remote-code'])).toEqual(declared);
});
