import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patternCovers, patternFinder, patternsOverlap } from '../../../src/clis/opencode/pattern-sets.ts';
import { matches } from './model.ts';

const textsUpTo = (length) =>
  length === 0 ? [''] : ['', ...textsUpTo(length - 1).flatMap((text) => [...'ab '].map((first) => first + text))];
const TEXTS = textsUpTo(6);
const pattern = fc.string({ unit: fc.constantFrom(...'ab *?'), maxLength: 4 });

test('overlap is exact, and covers is never wrong', () => {
  fc.assert(
    fc.property(pattern, pattern, (a, b) => {
      const ofB = TEXTS.filter((text) => matches(text, b));
      expect(patternsOverlap(a, b)).toBe(ofB.some((text) => matches(text, a)));
      if (patternCovers(a, b)) expect(ofB.filter((text) => !matches(text, a))).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('the index finds what comparing all pairs finds', () => {
  fc.assert(
    fc.property(fc.array(fc.record({ pattern })), pattern, (items, wanted) => {
      expect(patternFinder(items)(wanted)).toEqual(items.filter((item) => patternsOverlap(item.pattern, wanted)));
    }),
    { seed: 2, numRuns: 500 },
  );
});

test.each([
  ['git *', 'git', true],
  ['git *', 'git push *', true],
  ['git push*', 'git push *', true],
  ['git push *', 'git *', false],
])('patternCovers(%j, %j)', (wide, narrow, result) => expect(patternCovers(wide, narrow)).toBe(result));
