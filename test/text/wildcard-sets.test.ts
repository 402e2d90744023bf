import fc from 'fast-check';
import { expect, test } from 'vitest';
import { covers, overlap } from '../../src/text/wildcard-sets.ts';
import { matches } from '../acp/opencode-model.ts';

const textsUpTo = (length) =>
  length === 0 ? [''] : ['', ...textsUpTo(length - 1).flatMap((text) => [...'ab '].map((first) => first + text))];
const TEXTS = textsUpTo(6);
const pattern = fc.string({ unit: fc.constantFrom(...'ab *?'), maxLength: 4 });

test('overlap is exact, and covers is never wrong', () => {
  fc.assert(
    fc.property(pattern, pattern, (a, b) => {
      const ofB = TEXTS.filter((text) => matches(text, b));
      expect(overlap(a, b)).toBe(ofB.some((text) => matches(text, a)));
      if (covers(a, b)) expect(ofB.filter((text) => !matches(text, a))).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['git *', 'git', true],
  ['git *', 'git push *', true],
  ['git push*', 'git push *', true],
  ['git push *', 'git *', false],
])('covers(%j, %j)', (wide, narrow, result) => expect(covers(wide, narrow)).toBe(result));
