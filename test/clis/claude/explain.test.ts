import { expect, test } from 'vitest';
import { explain } from '../../../src/clis/claude/explain/index.ts';
import { LOCAL, makeRepo } from '../../support/repo.ts';
import { callOf, permissionsOf, placeIn } from './support.ts';

const USER = '../home/.claude/settings.json';
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

function explained(text, files, { cwd, ...options } = {}) {
  const repo = makeRepo();
  const all = Array.isArray(files) ? { [LOCAL]: { permissions: permissionsOf(files) } } : files;
  for (const [file, content] of Object.entries(all)) repo.write(file, content);
  return explain(callOf(text), placeIn(repo, { cwd }), { managedFolder: repo.base, ...options });
}

const hooked = (matcher, more) => ({
  [LOCAL]: { hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command: 'a' }] }] }, ...more },
});

test.each([
  ['./ci.sh a', ['+Bash(ci.sh *)'], 'your rule has no `./`'],
  ['./ci.sh a > log', ['+Bash(ci.sh *)'], 'your rule has no `./`'],
  ['ci.sh', ['+Bash(./ci.sh)'], 'your rule starts with `./`'],
  ['bash ci.sh', ['+Bash(ci.sh *)'], 'inside `bash`'],
  ['DEBUG=1 make', ['+Bash(make *)'], 'past `DEBUG=`'],
  ['env make', ['+Bash(make *)'], 'past `env`'],
  ['npm test -x', ['+Bash(npm test)'], 'your rule is exact'],
  ['npm "test"', ['+Bash(npm test *)'], 'quotes on arguments'],
  ['make', ['+bash(make)'], 'Bash(make) works'],
  ['git -C . push', ['+Bash(git *)', '-Bash(git push *)'], 'The deny rule Bash(git push *)'],
  ["bash -c 'rm a'", ['+Bash', '-Bash(rm *)'], 'inside `bash`'],
  ['write src/a', ['+Write(src/**)'], 'Write(path) rules do nothing'],
  ['write a', ['+Edit'], 'does not cover Write'],
  ['edit sub/src/a', ['+Edit(src/**)'], 'must be at the top'],
  ['fetch https://w.a.test', ['+WebFetch(domain:a.test)'], 'does not cover its subdomains'],
  ['fetch https://a.test', ['-WebFetch(a.test)'], 'WebFetch(domain:a.test) works'],
  [
    'make',
    { '.claude/settings.json': { permissions: { allow: ['Bash(make)'] } } },
    'the verdict would be allow. Pass --trusted',
  ],
  ['ls', { [LOCAL]: { model: 1, permissions: { deny: ['Bash(ls)'] } } }, 'the verdict would be deny'],
  ['ls', hooked('Edit|Bash'), 'hook'],
  ['make', [], 'starts in auto mode, where the verdict is classifier'],
  ['echo $HOME', [], 'A program that answers prompts'],
])('%j with %j notes: %s', (text, files, note) => expect(explained(text, files).notes.join('\n')).toContain(note));

test.each([
  ['ls', []],
  ['make a', ['+Bash(make *)', '-Bash(rm *)']],
  ['ls', hooked('Edit')],
  ['ls', hooked('Bash', { disableAllHooks: true })],
  ['ls', { '.claude/settings.json': { permissions: { allow: ['Bash(make)'] } } }],
])('%j with %j has no notes', (text, files) => expect(explained(text, files).notes).toEqual([]));

test('a rule from the repository root is a near miss in a subfolder', () =>
  expect(explained('edit a', ['-Edit(/sub/**)'], { cwd: 'sub' }).notes[0]).toContain('not at the repository root'));

test('an allow that auto mode sets aside is named', () =>
  expect(explained('node a', ['+Bash(node *)'], { mode: 'auto' }).notes[0]).toContain('sets aside Bash(node *)'));

test.each([
  ['ls && CI=1 make a 2>&1', [], ['Bash(make a)']],
  ['make > log', [], ['Edit(/log)', 'Bash(make)']],
  ['make *.o', [], ['Bash(make *.o:*)']],
  ['make "f(x)" $X', [], ['Bash(make "f\\(x\\)" $X)']],
  ['edit a[1].txt', [], ['Edit(/a\\[1\\].txt)']],
  ['fetch https://A.test/x', [], ['WebFetch(domain:a.test)']],
  ['make', ['?Bash(make)'], []],
  ['write .git/x', [], []],
  ['make; cd sub && git fetch', [], []],
  [`make TOKEN=${TOKEN}`, [], []],
])('%j with %j suggests %j', (text, rules, suggestions) =>
  expect(explained(text, rules).suggestions).toEqual(suggestions),
);

test.each([
  [{ [LOCAL]: 'plan', [USER]: 'acceptEdits' }, {}, 'plan'],
  [{ [LOCAL]: 'bypassPermissions', [USER]: 'acceptEdits' }, {}, 'acceptEdits'],
  [{ [LOCAL]: 'manual' }, {}, 'default'],
  [{ [USER]: 'auto' }, {}, 'auto'],
  [{ [LOCAL]: 'plan' }, { mode: 'dontAsk' }, 'dontAsk'],
])('the modes %j and the options %j give %s', (modes, options, mode) => {
  const files = Object.entries(modes).map(([file, defaultMode]) => [file, { permissions: { defaultMode } }]);
  expect(explained('ls', Object.fromEntries(files), options).mode).toBe(mode);
});

test('a disabled mode falls back to default', () => {
  const files = { [USER]: { permissions: { disableBypassPermissionsMode: 'disable' } } };
  expect(explained('make', files, { mode: 'bypassPermissions' })).toMatchObject({ mode: 'default', verdict: 'ask' });
});

test.each([
  ['stars', [`+Bash(${'*a'.repeat(5000)}b*)`, `-Bash(*${'a'.repeat(9000)}b${'a'.repeat(9000)}*)`], 'a'.repeat(60_000)],
  [
    'globs',
    [`-Edit(${'*a'.repeat(100)}b)`, `-Edit(${'**/a/'.repeat(100)}b)`],
    `edit ${'a/'.repeat(900)}${'a'.repeat(200)}`,
  ],
  ['commands', ['+Bash(a *)'], 'b;'.repeat(3000)],
  ['nesting', [], `a ${'"$(a '.repeat(2000)}`],
])('pathological %s get a verdict', (_, rules, text) => expect(explained(text, rules).verdict).toBe('ask'));

test('the command names the rule, file and line for each part, from a worktree too', () => {
  const repo = makeRepo();
  repo.write(LOCAL, { permissions: permissionsOf(['+Bash(make *)', '-Bash(git push *)']) });
  const { verdict, parts } = repo
    .run(['explain', '--json', 'make a | head && git push'], { cwd: repo.worktree('../w') })
    .json();
  expect(verdict).toBe('deny');
  expect(parts).toEqual([
    {
      text: 'make a',
      verdict: 'allow',
      rule: 'Bash(make *)',
      file: repo.path(LOCAL),
      line: 4,
      reason: 'an allow rule matches',
    },
    { text: 'head', verdict: 'allow', rule: null, file: null, line: null, reason: 'it is a read-only command' },
    {
      text: 'git push',
      verdict: 'deny',
      rule: 'Bash(git push *)',
      file: repo.path(LOCAL),
      line: 8,
      reason: 'a deny rule matches',
    },
  ]);
});

test.each([
  [['--expect', 'allow', 'ls'], 0, 'allow: Claude Code'],
  [['--expect', 'deny', 'ls'], 1, 'Expected deny, but the verdict is allow'],
  [['--mode', 'acceptEdits', '--edit', 'a'], 0, 'acceptEdits (from --mode)'],
  [['make', 'a b'], 0, "make 'a b'"],
  [['npm', 'test', '--', '-x'], 2, 'in quotes'],
  [[], 2, 'nothing to explain'],
  [['ls', '--read', 'a'], 2, 'more than one'],
  [['--fetch', 'a.test'], 2, 'not a URL'],
])('explain %j exits %i outside a repository', (args, status, words) => {
  const repo = makeRepo();
  const result = repo.run(['explain', ...args], { cwd: repo.home });
  expect(result.text).toContain(words);
  expect(result.status).toBe(status);
});

// Windows cannot pass so long an argument.
test.skipIf(process.platform === 'win32')('a command over the limit is refused', () =>
  expect(makeRepo().run(['explain', 'a'.repeat(65 * 1024)])).toMatchObject({
    status: 1,
    text: expect.stringContaining('64 KiB'),
  }),
);

test('a file that cannot be read is a refusal, not a guess', () =>
  expect(() => explained('ls', { [LOCAL]: Buffer.from('\ufeff{}', 'utf16le') })).toThrow('UTF-16'));

test('it writes nothing, and shows no secret or control character', () => {
  const repo = makeRepo();
  repo.write(LOCAL, { permissions: { allow: [`Bash(make \x1b[2J ${TOKEN} *)`] } });
  const before = repo.tree();
  for (const flags of [[], ['--json']]) {
    const { stdout } = repo.run(['explain', ...flags, `make \x1b[2J ${TOKEN} a`]);
    expect(stdout).toContain('Bash(make');
    expect([TOKEN, '\x1b'].filter((text) => stdout.includes(text))).toEqual([]);
  }
  expect(repo.tree()).toEqual(before);
});

test('find -delete is never read-only, even where a rule spells out its pipeline', () => {
  const repo = makeRepo();
  const line = 'find . -name zz -delete | cut -c1-5';
  repo.write(LOCAL, { permissions: { allow: [`Bash(${line})`] } });
  expect(repo.run(['explain', '--json', line]).json().verdict).toBe('ask');
});
