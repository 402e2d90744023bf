import { expect, test } from 'vitest';
import { hints } from '../../../src/clis/claude/hints/index.ts';
import { cli } from '../../../src/clis/claude/index.ts';
import { snapshotOf } from '../../support/memory.ts';
import { LOCAL } from '../../support/repo.ts';
import { callOf, permissionsOf } from './support.ts';

const USER = '/home/me/.claude/settings.json';

function explained(text, files, { cwd = '/repo', ...options } = {}) {
  const all = Array.isArray(files) ? { [LOCAL]: { permissions: permissionsOf(files) } } : files;
  const config = cli.read(snapshotOf(all, { cwd }), options);
  const { verdict, parts } = cli.decide(config, callOf(text));
  const grants = parts.flatMap(({ grant }) => grant ?? []);
  return { verdict, grants, mode: config.mode.name, notes: hints(config, callOf(text)) };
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
  expect(explained('edit a', ['-Edit(/sub/**)'], { cwd: '/repo/sub' }).notes[0]).toContain(
    'not at the repository root',
  ));

test('an allow that auto mode sets aside is named', () =>
  expect(explained('node a', ['+Bash(node *)'], { mode: 'auto' }).notes[0]).toContain('sets aside Bash(node *)'));

test.each([
  ['ls && CI=1 make a 2>&1', [], ['Bash(make a)']],
  ['make > log', [], ['Edit(/log)']],
  ['make *.o', [], ['Bash(make *.o:*)']],
  ['make "f(x)" $X', [], ['Bash(make "f\\(x\\)" $X)']],
  ['edit a[1].txt', [], ['Edit(/a\\[1\\].txt)']],
  ['fetch https://A.test/x', [], ['WebFetch(domain:a.test)']],
  ['make', ['?Bash(make)'], []],
  ['write .git/x', [], []],
])('%j with %j would be lifted by %j', (text, rules, grants) => expect(explained(text, rules).grants).toEqual(grants));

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

test('find -delete is never read-only, even where a rule spells out its pipeline', () => {
  const line = 'find . -name zz -delete | cut -c1-5';
  expect(explained(line, [`+Bash(${line})`]).verdict).toBe('ask');
});
