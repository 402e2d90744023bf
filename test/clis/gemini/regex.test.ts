import fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, test } from 'vitest';
import { shapesOf } from '../../../src/clis/gemini/regex-shapes.ts';

const PIECES = String.raw`a git - " / : @ . \. \\ \x00 \s \b \d \q ^ $ * + ? *? {2} { ( (?: (?i) (?= ) ) | [^/\x00] [^/ [a-d] [z-a] [\w-z] [^:] [:a:] [a-] [--/] [_-@] [\x7f-a] ]`;

test('an expression that is taken as plain compiles, to about one step a character', () => {
  const expressions = fc.array(fc.constantFrom(' ', ...PIECES.split(' ')), { maxLength: 7 });
  fc.assert(
    fc.property(expressions, (pieces) => {
      const regex = pieces.join('');
      if (shapesOf(regex).isPlain) expect(RE2JS.compile(regex).programSize()).toBeLessThan(regex.length + 8);
    }),
    { seed: 1, numRuns: 5000 },
  );
});
