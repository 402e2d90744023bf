import { expect, test } from 'vitest';
import { proofLines } from '../../src/command-line/ui/proof-report.ts';

const pair = (fact, start, control, observed) => [
  { fact, start, control: true, call: 'shell foo', expected: 'ask', observed: control },
  { fact, start, control: false, call: 'shell foo', expected: 'allow', observed },
];

const linesOf = (report) => proofLines('Some CLI 1.0.0', { holes: [], notTried: [], ...report }, (_, text) => text);

test('a row fails on its own verdict or on its control, and says which', () => {
  const results = [
    ...pair('a grant with a long name runs unprompted', 'sibling worktree', 'ask', 'allow'),
    ...pair('lost', 'root', 'ask', 'error: no such file'),
    ...pair('proves nothing', 'root', 'allow', 'allow'),
  ];
  expect(linesOf({ results })).toEqual([
    'Some CLI 1.0.0                                        control  expected observed',
    'ok    a grant with a long name runs unprompted, from  ask      allow    allow',
    '        a sibling worktree',
    'FAIL  lost                                            ask      allow    error',
    '      > shell foo: expected allow, observed error: no such file',
    'FAIL  proves nothing                                  allow    allow    allow',
    '      > shell foo, in the control: expected ask, observed allow',
    '',
    '2 of 3 facts failed. Do not rely on those rules with this version.',
  ]);
});

test('places share a row only where the fact holds', () => {
  const results = [
    ...pair('a grant', 'root', 'ask', 'allow'),
    ...pair('a grant', 'subdirectory', 'ask', 'ask'),
    ...pair('a grant', 'sibling worktree', 'ask', 'allow'),
  ];
  expect(linesOf({ results }).slice(1)).toEqual([
    'ok    a grant, in 2 places                            ask      allow    allow',
    'FAIL  a grant, from a subdirectory                    ask      allow    ask',
    '      > shell foo: expected allow, observed ask',
    '',
    '1 of 3 facts failed. Do not rely on those rules with this version.',
  ]);
});

test('holes and untried facts stand apart, and count neither way', () => {
  const holes = [
    { hole: 'one', state: 'open', start: 'subdirectory', observed: 'allow' },
    { hole: 'two', state: 'closed', start: 'root', observed: 'deny' },
    { hole: 'three', state: 'known', start: 'root', observed: 'error: it crashed' },
    { hole: 'four', state: 'known' },
  ];
  const notTried = ['a', 'b'].map((fact) => ({ fact, reason: 'bwrap is missing' }));
  expect(linesOf({ results: pair('a grant', 'root', 'ask', 'allow'), holes, notTried }).slice(2)).toEqual([
    '',
    'Not tried, as bwrap is missing:',
    '      a',
    '      b',
    '',
    'Holes: ways past the rules. Those marked open were just shown.',
    'open   one, from a subdirectory',
    'closed two',
    'known  three (error: it crashed)',
    'known  four',
    '',
    'All 1 facts hold. The control is the same call without the item.',
  ]);
});
