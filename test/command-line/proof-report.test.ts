import { expect, test } from 'vitest';
import { reportLines } from '../../src/command-line/ui/proof-report.ts';

const pair = (fact, start, control, observed) => [
  { fact, start, control: true, call: 'shell foo', expected: 'ask', observed: control },
  { fact, start, control: false, call: 'shell foo', expected: 'allow', observed },
];

test('a row fails on its own verdict or on its control, and says which', () => {
  const results = [
    ...pair('a grant with a long name runs unprompted', 'sibling worktree', 'ask', 'allow'),
    ...pair('lost', 'root', 'ask', 'error: no such file'),
    ...pair('proves nothing', 'root', 'allow', 'allow'),
  ];
  expect(reportLines('Some CLI 1.0.0', results, (_, text) => text)).toEqual([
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
