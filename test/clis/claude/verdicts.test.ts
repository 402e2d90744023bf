// Each row is a behaviour that was seen from Claude Code 2.1.358 and that the observed fixture does not hold.
import { expect, test } from 'vitest';
import { readLayers } from '../../../src/clis/claude/layers.ts';
import { contextOf } from '../../../src/clis/claude/match/context.ts';
import { decide } from '../../../src/clis/claude/match/decide.ts';
import { LOCAL, makeRepo } from '../../support/repo.ts';
import { callOf, linkFolder, permissionsOf, placeIn } from './support.ts';

const MESSAGE = `"$(cat <<'E'\nfix\n\n# b\nE\n)"`;

/** `[mode, rules, { verdict: calls }]` */
const GROUPS = [
  [
    'default',
    [],
    {
      allow: [
        'git log --oneline -5 | head',
        'git branch --list "x*"',
        'sed -n 1,5p a.txt',
        'grep -C2 a *.txt',
        'LANG=C ls',
        '[ -f a ]',
        'ls | xargs -0 -n 1 wc',
        'echo ===',
        "grep 'a$' *.txt",
        'cd . && git status',
        'cut -d / -f 1 a.txt',
        'fetch https://docs.python.org/3/',
        'fetch https://github.com/anthropics/x',
      ],
      ask: [
        'git log -n5',
        'git diff --output=n',
        'git branch x',
        'echo "rc $?"',
        'grep "->" a.txt',
        'sed -n /a/p a.txt',
        "grep 'a$' a.txt",
        'sort *.txt',
        'nice ls',
        'X=1 ls',
        'ls | xargs cat',
        'cat sub/../a.txt',
        'cd sub && cd src',
        'ls ~',
        'ps auxe',
        'cat outward/o.txt',
        'read outward/o.txt',
        'fetch https://github.com/x',
      ],
    },
  ],
  [
    'default',
    ['+Bash(foo *)'],
    {
      allow: [
        `foo -m ${MESSAGE}`,
        `cd . && foo -m ${MESSAGE}`,
        'foo "at $PWD"',
        'x=$(foo); foo "a $x"',
        'CI=1 foo | head',
        'timeout 5 xargs foo',
        '! foo',
      ],
      ask: [
        'foo "$PWD"',
        'foo ${HOME}',
        'foo --x="$(foo)"',
        'foo a\\ b',
        'foo =a',
        'CI="a" foo',
        'foo 2>&1 a',
        "foo <<'E' | foo\na\nE",
        'time -p foo',
        '/usr/bin/time foo',
        'cd sub && foo < a.txt',
      ],
    },
  ],
  [
    'default',
    ['+Bash(find *)', '+Bash(cp *)', '+Bash(rm *)', '+Bash(env *)', '+Bash(eval *)'],
    {
      allow: ['cp a.txt n', 'rm a.txt', 'env foo'],
      ask: [
        'find . -delete',
        'env find . -delete',
        'find . -name *.ts',
        'cp -r sub n',
        'rm *.log',
        'rm ../out/o.txt',
        'eval foo',
      ],
    },
  ],
  [
    'default',
    [
      '+Bash(foo $X)',
      '+Bash(find . -delete)',
      '+Bash(bar 2>&1)',
      '+Bash((foo))',
      '+Bash(foo d | baz d)',
      '+Bash(cat ../out/o.txt)',
    ],
    {
      allow: ['foo $X', 'find . -delete', 'bar 2>&1', 'bar 2>&1 | head'],
      ask: [
        '(foo)',
        'foo d | baz d',
        'cat ../out/o.txt',
        'ls; find . -delete',
        'find . -delete | head',
        'bar 2>&1; ls',
      ],
    },
  ],
  [
    'default',
    ['+Bash', '-Edit(src/**)', '-Read(.env)', '-Bash(foo *)'],
    {
      allow: [
        'echo $X > src/n',
        'cat .en*',
        'cp src/c.ts n',
        'touch n && cd src',
        'cd sub && git status',
        'rm -rf sub/*',
      ],
      ask: ['touch .git/x', 'cp .git/config n', 'rm -rf .', 'rm -rf ~', 'rm -rf $X/', 'touch outward/n'],
      deny: [
        '(touch src/n)',
        'cd src && touch n',
        'cp a.txt src',
        'mv src/c.ts n',
        'env cat .env',
        'git diff .env',
        'sudo ./foo',
        'x=foo; $x a',
        'flock n foo',
      ],
    },
  ],
  ['default', ['+Bash(sed *)', '+Edit(~/h.txt)'], { allow: ['sed -i s/a/b/ ~/h.txt'], ask: ['sed -n 1p ~/h.txt'] }],
  ['default', ['+Bash(foo)', '?Bash(x=$(foo))'], { allow: ['x=$(foo)'] }],
  ['default', ['+Bash(find *)', '+Bash(find . -delete | head)'], { allow: ['find . -delete | head'] }],
  ['default', ['-Read(zzz)'], { allow: ['cd ./sub && cat a.txt'], ask: ['cd sub && cat a.txt', 'ls | xargs wc'] }],
  ['default', ['+Edit(*)', '+Read(*)'], { allow: ['edit a.txt'], ask: ['edit ../out/o.txt', 'read ../out/o.txt'] }],
  ['default', ['-Read'], { allow: ['cat a.txt'], deny: ['edit a.txt', 'write n'] }],
  [
    'default',
    ['+WebFetch(domain:b.*)', '+WebFetch(domain:d*.test)'],
    {
      allow: ['fetch https://b.test', 'fetch https://dd.test'],
      ask: ['fetch https://b.x.test', 'fetch https://d.d.test'],
    },
  ],
  [
    'acceptEdits',
    [],
    {
      allow: ['cd ./sub && touch n', 'timeout 5 mkdir q', 'sed -Ei s/a/b/ a.txt', 'write .claude/worktrees/w/x'],
      ask: [
        'cd sub && touch n',
        'touch -c n',
        'sed -i 1d a.txt',
        'echo a | tee n',
        'echo a > ~/n',
        'touch HEAD',
        'write sub/.NPMRC',
        'write .config/git/x',
      ],
    },
  ],
  [
    'auto',
    ['+Bash(node *)', '+Bash(npm run *)', '+Bash(timeout 5 *)', '+Bash(npx foo *)', '+Bash(make *)'],
    {
      allow: ['npx foo', 'make a', 'read ~/h.txt'],
      ask: ['write outward/n'],
      classifier: ['node a', 'npm run a', 'timeout 5 bar', 'write .git/x', 'cat ~/h.txt', 'fetch https://a.test'],
      deny: ['rm -rf .'],
    },
  ],
  ['plan', ['+Bash', '+Edit'], { ask: ['edit a.txt'], classifier: ['foo', 'touch n', 'write .git/x'] }],
  ['bypassPermissions', ['?Bash(bar *)'], { allow: ['foo $X', 'touch outward/n'], ask: ['(bar)', 'rm -rf *'] }],
];

test.each(GROUPS)('in %s mode with %j', (mode, rules, expected) => {
  const repo = makeRepo();
  repo.write('../out/o.txt', '');
  repo.write(LOCAL, { permissions: permissionsOf(rules) });
  linkFolder(repo, '../out', 'outward');
  const place = placeIn(repo);
  const context = contextOf(readLayers(place), place, mode);
  const found = {};
  for (const text of Object.values(expected).flat()) {
    const { verdict } = decide(callOf(text), context);
    found[verdict] = [...(found[verdict] ?? []), text];
  }
  expect(found).toEqual(expected);
});
