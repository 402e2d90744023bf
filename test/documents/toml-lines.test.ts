import { expect, test } from 'vitest';
import { parseToml } from '../../src/documents/toml.ts';
import { tomlLineFinder } from '../../src/documents/toml-lines.ts';

const LINES = [
  'text = """ # [a]',
  'list = "\\"""" # """',
  'list = [ # ]',
  "  'a]', 1979-05-27 07:32:00,",
  '  { "b.c" = 1.5, d = [',
  '    true] },',
  ']',
  '[[hooks.Stop]]',
  '[[hooks.Stop]]',
  '[[hooks.Stop.hooks]]',
  "command . 'x' = ''",
  '[ a ]',
];

test.each([
  [['list'], 3],
  [['list', 1], 4],
  [['list', 2, 'b.c'], 5],
  [['list', 2, 'd', 0], 6],
  [['hooks', 'Stop', 0], 8],
  [['hooks', 'Stop', 1], 9],
  [['hooks', 'Stop', 1, 'hooks', 0, 'command', 'x'], 11],
  [['a', 'missing'], 12],
  [['missing'], 1],
])('%j is on line %i', (path, line) => {
  for (const text of [LINES.join('\n'), LINES.join('\r\n')])
    expect([parseToml(text).problem, tomlLineFinder(text)(path)]).toEqual([undefined, line]);
});
