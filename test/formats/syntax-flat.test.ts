import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flatSource } from '../../src/policy/formats/syntax-flat.ts';
import { yamlSource } from '../../src/policy/formats/syntax-yaml.ts';

const mostly = (usual, odd) =>
  fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 6 }, { arbitrary: fc.constantFrom(...odd), weight: 1 });
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));

const piece = mostly(
  ['a', 'shell(x:*)', 'b c'],
  [...':#,[]{}"\'\\&*!|>%@`?-~ \t1é', ': ', 'Null', 'true', '../', '.5'],
);
const word = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''));
const scalar = fc.tuple(fc.constantFrom('', '', '"', "'"), word).map(([quote, text]) => quote + text + quote);
const flow = fc.array(scalar, { maxLength: 3 }).map((items) => `[${items.join(', ')}]`);
const key = mostly(['allow:', 'ask:', 'deny:', 'mode:'], ['null:', ' a:', 'a :', '---', '# a:', '']);
const item = joined(mostly(['\n  - '], ['\n- ', '\n   - ', '\n  -', '\n    ', '\n # ', '\n\n  -  ']), scalar);
const block = fc.array(item, { maxLength: 3 }).map((items) => items.join(''));
const entry = joined(key, fc.oneof(block, joined(mostly([' '], ['', '  ']), fc.oneof(scalar, flow))));

test('whatever the quick reader takes, it reads as the YAML library does, lines included', () => {
  let taken = 0;
  const check = (entries) => {
    const text = entries.join('\n');
    const quick = flatSource(text, 'f');
    if (!quick) return;
    taken++;
    const full = yamlSource(text, 'f');
    expect(quick.value).toEqual(full.value);
    for (const [name, value] of Object.entries(quick.value)) {
      const paths = [[], ['absent'], [name], ...(Array.isArray(value) ? value.map((_, index) => [name, index]) : [])];
      expect(paths.map(quick.lineOf)).toEqual(paths.map(full.lineOf));
    }
  };
  fc.assert(fc.property(fc.array(entry, { minLength: 1, maxLength: 3 }), check), { seed: 1, numRuns: 5000 });
  expect(taken).toBeGreaterThan(1000);
});
