import * as fs from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { diffAnnotations, diffMarkdown } from '../../src/command-line/ui/diff-report.ts';
import { findingsLog, sarifLog } from '../../src/command-line/ui/sarif.ts';
import { listingOf } from '../../src/host/tree-listing.ts';
import { claude, diffOf } from '../analysis/diff/support.ts';
import { LOCAL, makeRepo } from '../support/repo.ts';

const SHARED = '.claude/settings.json';
const DENY = claude(['-Bash(git push *)']);
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const posix = test.skipIf(process.platform === 'win32');

function outcome(repo, args = '', options = {}) {
  const result = repo.run(`diff --json ${args}`, options);
  return [result.status, ...result.json().changes.map(({ direction, file }) => `${direction} ${file}`)];
}

test('it takes the work tree, one revision, two, and both kinds of range', () => {
  const repo = makeRepo({ 'a/b': '' });
  repo.git('branch', 'topic');
  repo.commit(DENY);
  repo.git('switch', '-q', 'topic');
  repo.commit({ c: '' });
  const looser = [1, `looser ${SHARED}`];
  expect(outcome(repo)).toEqual([0]);
  expect(outcome(repo, 'main', { cwd: 'a' })).toEqual(looser);
  expect(outcome(repo, 'main..topic')).toEqual(looser);
  expect(outcome(repo, 'main...topic')).toEqual([0]);
  expect(outcome(repo, 'topic main', { cwd: '.git' })).toEqual([0, `stricter ${SHARED}`]);
});

test('the work tree counts what could be committed, and no personal settings', () => {
  const repo = makeRepo({ ...DENY, '.gitignore': `${LOCAL}\n` });
  for (const file of [LOCAL, `../home/${SHARED}`, `é d/${SHARED}`])
    repo.write(file, { permissions: { allow: ['Bash(make)'] } });
  fs.rmSync(repo.path(SHARED));
  const before = repo.tree();
  expect(outcome(repo)).toEqual([1, `looser ${SHARED}`, `looser é d/${SHARED}`]);
  expect(repo.tree()).toEqual(before);
});

test('what a sparse checkout leaves out is not gone', () => {
  const repo = makeRepo({ [`a/${SHARED}`]: DENY[SHARED], 'b/c': '' });
  repo.git('sparse-checkout', 'set', 'b');
  expect(outcome(repo)).toEqual([0]);
});

test('before the first commit, all is new', () => {
  const repo = makeRepo();
  repo.git('switch', '-q', '--orphan', 'new');
  repo.write(SHARED, DENY[SHARED]);
  expect(outcome(repo)).toEqual([0, `stricter ${SHARED}`]);
});

posix('it runs no filter, and follows no link out of the repository', () => {
  const repo = makeRepo({ ...DENY, '.gitattributes': '*.json filter=x diff=x\n' });
  repo.write('../outside.json', DENY[SHARED]);
  fs.rmSync(repo.path(SHARED));
  fs.symlinkSync('../../outside.json', repo.path(SHARED));
  for (const key of ['filter.x.clean', 'filter.x.smudge', 'diff.x.textconv']) repo.git('config', key, 'touch ran; cat');
  expect(repo.run('diff').text).toMatch(/git push \*\) is gone.*leads out of this repository/);
  expect(repo.exists('ran')).toBe(false);
});

test('a file over the limit counts as looser', () => {
  const repo = makeRepo(DENY);
  repo.commit({ [SHARED]: ' '.repeat(3 * 2 ** 20) });
  expect(repo.run('diff HEAD~ HEAD')).toMatchObject({ status: 1, text: expect.stringContaining('2 MiB') });
});

test.each([
  ['nope', 'no revision "nope"'],
  ['nope...main', 'fetch-depth'],
  ['main...main main', 'both revisions'],
  ['-- --output=x', 'not a revision'],
  ['--json --markdown', 'does not go with'],
])('diff %s is a usage error', (args, words) =>
  expect(makeRepo().run(`diff ${args}`)).toMatchObject({ status: 2, text: expect.stringContaining(words) }),
);

test('a listing is searched in the order that git sorts it', () => {
  const listing = listingOf(
    ['a-b', 'a.b/c', 'a/.Claude/x', 'a/b/c', 'a/b/d', 'a0', 'x.claude'].map((path) => `m\t${path}\0`).join(''),
    true,
  );
  expect([listing.namesIn(''), listing.namesIn('a')]).toEqual([
    ['a-b', 'a.b', 'a', 'a0', 'x.claude'],
    ['.Claude', 'b'],
  ]);
  expect(['a', 'a0', 'z'].map((path) => [listing.about(path), listing.isFolder(path)])).toEqual([
    [undefined, true],
    ['m', false],
    [undefined, false],
  ]);
  expect(listing.withName(['.claude'])).toEqual(['a/.Claude/x']);
});

const HOSTILE = 'echo `a` [b](https://c.test) <img src=x> @d | {0} \x1b[2J';
const hostile = () =>
  diffOf(
    {},
    claude(
      [`+Bash(${HOSTILE})`, `+Bash(make ${TOKEN})`],
      { statusLine: { type: 'command', command: HOSTILE } },
      `a b#/${SHARED}`,
    ),
  );

test("in Markdown, the repository's text is all in code spans", async () => {
  const text = diffMarkdown(await hostile()).join('\n');
  expect(text).toContain('[b](https://c.test)');
  expect(text.replace(/(`+) ?.*?[^`]\1(?!`)/g, '')).not.toMatch(/[[<@|`]|https/);
  expect([TOKEN, '\x1b'].filter((secret) => text.includes(secret))).toEqual([]);
});

// Ajv takes this draft-04 schema once its two draft-04 keys are gone.
const { $schema, id, ...SCHEMA } = JSON.parse(
  fs.readFileSync('node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json', 'utf8'),
);
const isUri = (text) => /^[\w%/.:~!'()*-]+$/.test(text);
const validate = new Ajv({
  strict: false,
  unicodeRegExp: false,
  formats: { uri: isUri, 'uri-reference': isUri, 'date-time': true },
}).compile(SCHEMA);
const faultsOf = (log) => (validate(JSON.parse(JSON.stringify(log))) ? [] : validate.errors);

test('SARIF from diff fits the schema, and holds no link or placeholder', async () => {
  const log = sarifLog(diffAnnotations(await hostile()));
  expect(faultsOf(log)).toEqual([]);
  expect(faultsOf({ ...log, version: '2' })).not.toEqual([]);
  const messages = log.runs[0].results.map(({ message }) => message.text).join('\n');
  expect(messages).toContain('\\[b\\](https://c.test) <img src=x> @d | {{0}}');
  expect(messages).not.toContain(TOKEN);
  expect(faultsOf(makeRepo().run('diff --sarif').json())).toEqual([]);
});

test("SARIF from doctor's findings fits the schema", () => {
  const finding = { code: 'rule-dead', name: HOSTILE, detail: 'a.', remedy: 'b.' };
  const findings = [
    finding,
    { ...finding, file: '/repo/a b', line: 2 },
    { ...finding, file: '/home/a' },
    { ...finding, code: 'applied' },
  ];
  const log = findingsLog([{ cli: { name: 'claude' }, findings }], '/repo');
  expect([faultsOf(log), log.runs[0].results.length]).toEqual([[], 3]);
});
