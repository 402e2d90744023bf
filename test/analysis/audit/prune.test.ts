import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prunable } from '../../../src/analysis/audit/prune.ts';
import { cli } from '../../../src/clis/claude/index.ts';
import { readLayers } from '../../../src/clis/claude/layers.ts';
import { contextOf } from '../../../src/clis/claude/match/context.ts';
import { decide } from '../../../src/clis/claude/match/decide.ts';
import { snapshotOf } from '../../support/memory.ts';
import { LOCAL } from '../../support/repo.ts';
import { findingsOf, rules, SECRET, SHARED, USER } from './support.ts';

const prune = (snapshot) => prunable(cli, snapshot);
const SWEEP = '.git-paw/scripts/sweep.sh';

test.each([
  [
    ['Bash(done)', 'Write(a)', 'Bash(make)'],
    [0, 1],
  ],
  [
    ['Bash(make a)', 'Bash(make a *)', 'Bash(make *)', 'Bash(make:*)', 'Bash(make *)'],
    [0, 1, 3, 4],
  ],
  [['Bash(npm run lint:*)', 'Bash(npm run:*)'], [0]],
  [['Bash(npm run lint *)', 'Bash(npm *)'], []],
  [['Bash(node *)', 'Bash(node *)', 'Bash(node -e *)', 'Bash(node -v)', 'Bash'], []],
  [[`Bash(curl -H "Authorization: Bearer ${SECRET}" *)`], [0]],
  [[`Bash(${SWEEP} *)`, `Bash(${SWEEP} status)`], [0]],
  [['Bash(make *)', 'Bash(make a)', 'Bash(done)'], [], { allow: ['Bash(make *)', 'Bash(done)'] }],
  [['Bash(make *)', 'Bash(make a)'], [], { allow: ['Bash(make a)'] }],
  [['Edit(**)', 'Edit(!a)', 'Edit(a)', 'Edit(!../b)'], []],
])('from %j it takes %j', async (allow, indexes, recorded = {}) => {
  const removals = prune(snapshotOf({ [LOCAL]: rules({ allow, deny: ['Write(a)', 'Write(a)'] }) }, { recorded }));
  expect(removals).toMatchObject(indexes.map((index) => ({ file: LOCAL, path: ['permissions', 'allow'], index })));
});

test('it names a cover that stays', async () => {
  const allow = ['Bash(make a *)', 'Bash(make a b)', 'Bash(make *)'];
  const removals = prune(snapshotOf({ [LOCAL]: rules({ allow }) }));
  expect(removals.map(({ reason }) => reason)).toEqual(['covered by Bash(make *)', 'covered by Bash(make *)']);
});

test('it keeps a rule that the user held before an item that wants it', async () => {
  const items = [
    { cli: 'claude', id: 'policy:p.yml', policy: { rules: [{ effect: 'allow', tool: 'shell', pattern: 'make a' }] } },
  ];
  expect(
    prune(snapshotOf({ [LOCAL]: rules({ allow: ['Bash(make *)', 'Bash(make a)'] }) }, { record: { items } })),
  ).toEqual([]);
});

const product = (...lists) => lists.reduce((all, list) => all.flatMap((start) => list.map((end) => start + end)));
const TAILS = ['', ' a', ' a b', ' "a b"', ' $X', ' a > n', ' a && bar', ' . -delete', ' -t d x'];
const FAMILIES = [
  ...['foo', 'make', 'git', 'find', 'cp', 'node', SWEEP].map((program) => ({
    rules: [
      ...product([`Bash(${program}`], [...TAILS, ' approve', ` --token ${SECRET}`], [')', ' *)', ':*)', '*)']),
      'Bash',
      `Bash(${program} * b)`,
      `bash(${program})`,
      'Bash(done)',
    ],
    calls: product(['', 'timeout 5 ', 'echo | xargs '], [program], [...TAILS, 'x', ' approve', ' a 2>&1']).map(
      (input) => ({ tool: 'shell', input }),
    ),
  })),
  {
    rules: [
      ...product(
        ['Edit('],
        ['', '/', '**/', '//**/', '//repo/', '*/', '!'],
        ['s/**', 's/', 's/*', 's/*/a', 's/**/a', 'a', '?', '*', '**'],
        [')'],
      ),
      'Edit',
      'Write(a)',
    ],
    calls: product(['/repo/', '/repo/sub/', '/out/'], ['a', 'bb', 's', 's/a', 's/t/a', 's/t/u/a', 't/s/a']).map(
      (input) => ({ tool: 'write', input }),
    ),
  },
  {
    rules: [
      ...product(
        ['WebFetch('],
        ['domain:', ''],
        ['a.test', '*.a.test', 'w.a.test', '*.test', 'a.*', '*.*.test', '*'],
        [')'],
      ),
      'WebFetch',
    ],
    calls: product(['https://'], ['a.test', 'w.a.test', 'v.w.a.test', 'b.test', 'a.org']).map((input) => ({
      tool: 'fetch',
      input,
    })),
  },
];
const CASES = fc.constantFrom(...FAMILIES).chain((family) => {
  const some = (maxLength, minLength = 0) => fc.array(fc.constantFrom(...family.rules), { minLength, maxLength });
  return fc.record({
    calls: fc.constant(family.calls),
    local: fc.record({ allow: some(8, 3), ask: some(1), deny: some(1) }),
    user: some(2),
    shared: some(2),
    cwd: fc.constantFrom('/repo', '/repo/sub'),
    mode: fc.constantFrom('default', 'acceptEdits', 'plan', 'dontAsk', 'bypassPermissions', 'auto'),
  });
});
const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 300) };
const LOOSENESS = ['deny', 'ask', 'classifier', 'allow'];

const filesOf = ({ local, user, shared }) => ({
  [LOCAL]: rules(local),
  [USER]: rules({ allow: user }),
  [SHARED]: rules({ allow: shared }),
});

function verdicts(files, { calls, cwd, mode }) {
  const place = snapshotOf(files, { cwd });
  const context = contextOf(readLayers(place, { trusted: true }), place, mode);
  return calls.map((call) => decide(call, context).verdict);
}

test('no verdict gets looser, and none changes unless a secret or withheld rule went', async () => {
  let redundant = 0;
  const holds = async (given) => {
    const removals = prune(snapshotOf(filesOf(given)));
    const without = (gone) => {
      const allow = given.local.allow.filter((_, at) => !gone.some(({ index }) => index === at));
      return filesOf({ ...given, local: { ...given.local, allow } });
    };
    const unsafe = removals.filter(({ reason }) => /^(holds|covers) /.test(reason));
    const [before, safe, after] = [[], unsafe, removals].map((gone) => verdicts(without(gone), given));
    expect(after.filter((verdict, at) => LOOSENESS.indexOf(verdict) > LOOSENESS.indexOf(before[at]))).toEqual([]);
    expect(given.calls.filter((_, at) => after[at] !== safe[at])).toEqual([]);
    expect(prune(snapshotOf(without(removals)))).toEqual([]);
    redundant += removals.filter(({ reason }) => reason.startsWith('covered')).length;
  };
  await fc.assert(fc.asyncProperty(CASES, holds), RUNS);
  expect(redundant).toBeGreaterThan(RUNS.numRuns / 2);
});

test('taking out a shadowed allow changes no verdict', async () => {
  let shadowed = 0;
  const holds = async (given) => {
    const found = await findingsOf(filesOf(given));
    const names = found.filter(({ code }) => code === 'rule-shadowed').map(({ name }) => name);
    const allow = given.local.allow.filter((rule) => !names.includes(rule));
    shadowed += given.local.allow.length - allow.length;
    const [before, after] = [given.local, { ...given.local, allow }].map((local) =>
      verdicts(filesOf({ ...given, local }), given),
    );
    expect(given.calls.filter((_, at) => after[at] !== before[at])).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(CASES, holds), RUNS);
  expect(shadowed).toBeGreaterThan(RUNS.numRuns / 10);
});
