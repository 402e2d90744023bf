import { expect, test } from 'vitest';
import { inForce, readLayers } from '../../../src/clis/claude/layers.ts';
import { problemIn } from '../../../src/clis/claude/validity/index.ts';
import { readJson } from '../../../src/documents/json-read.ts';
import { LOCAL, makeRepo } from '../../support/repo.ts';
import { linkFolder, placeIn } from './support.ts';

const SHARED = '.claude/settings.json';
const STATE = '../home/.claude.json';
const named = (name, more = {}) => ({ permissions: { allow: [`+${name}`], deny: [`-${name}`] }, ...more });

function active(files, placeOf = () => ({}), options = {}) {
  const repo = makeRepo();
  for (const [file, content] of Object.entries(files))
    repo.write(file, typeof content === 'function' ? content(repo) : content);
  const layers = readLayers(placeIn(repo, placeOf(repo)), options);
  return layers.flatMap(({ rules }) => rules.filter(inForce).map(({ text }) => text)).join(' ');
}

const trusting = (folder, more) => (repo) => ({
  projects: { [repo.path(folder).replaceAll('\\', '/')]: { hasTrustDialogAccepted: true } },
  ...more,
});

test('the layers come strongest first', () => {
  const files = {
    '../home/.claude/settings.json': named('user'),
    '../home/.claude/settings.local.json': named('unread'),
    [SHARED]: named('shared'),
    [LOCAL]: named('local'),
    '../managed/managed-settings.json': named('managed'),
    '../managed/managed-settings.d/10.json': named('drop-in'),
    '../managed/managed-settings.d/notes.txt': named('unread'),
  };
  expect(active(files)).toBe('+drop-in -drop-in +managed -managed +local -local -shared +user -user');
});

test.each([
  [
    'a subfolder reads both local files and only its own shared one',
    { [LOCAL]: named('root'), [SHARED]: named('x'), [`sub/${LOCAL}`]: named('sub') },
    () => ({ cwd: 'sub' }),
    '+root -root +sub -sub',
  ],
  [
    'outside a repository only the start folder counts',
    { [LOCAL]: named('x') },
    () => ({ cwd: 'sub', root: undefined, checkout: undefined }),
    '',
  ],
  ["another user's main checkout is not read", { [LOCAL]: named('x') }, () => ({ cwd: 'sub', uid: 12345 }), ''],
  [
    'CLAUDE_CONFIG_DIR replaces the user folder',
    { '../home/.claude/settings.json': named('x'), '../c/settings.json': named('c') },
    (repo) => ({ env: { CLAUDE_CONFIG_DIR: repo.path('../c') } }),
    '+c -c',
  ],
  [
    'a tracked local file waits for trust',
    { [LOCAL]: named('a') },
    (repo) => ({ tracked: new Set([repo.path(LOCAL)]) }),
    '-a',
  ],
  [
    'trust is read from a large state file',
    { [SHARED]: named('a'), [STATE]: trusting('.', { history: 'x'.repeat(3 << 20) }) },
    undefined,
    '+a -a',
  ],
  ['a trusted parent does not cover a repository', { [SHARED]: named('a'), [STATE]: trusting('..') }, undefined, '-a'],
  ['a broken state file trusts nothing', { [SHARED]: named('a'), [STATE]: '{' }, undefined, '-a'],
  [
    'a wrong value does not void a managed file',
    { '../managed/managed-settings.json': named('m', { model: 1 }) },
    undefined,
    '+m -m',
  ],
  ['an inert file loses its denies too', { [LOCAL]: named('a', { model: 1 }) }, undefined, ''],
  [
    'managed settings can overrule the rest',
    { [LOCAL]: named('a'), '../managed/managed-settings.json': named('m', { allowManagedPermissionRulesOnly: true }) },
    undefined,
    '+m -m',
  ],
])('%s', (_, files, placeOf, expected) => expect(active(files, placeOf)).toBe(expected));

test('a linked .claude folder waits for trust, unless that is assumed', () => {
  const files = { 'real/settings.local.json': named('a') };
  const linked = (repo) => linkFolder(repo, 'real', '.claude');
  expect([active(files, linked), active(files, linked, { trusted: true })]).toEqual(['-a', '+a -a']);
});

test.each([
  ['{\n// a\n}', 2, 'a comment'],
  ['[]', 1, 'not an object'],
  ['{"permissions": {\n"allow": null}}', 2, '"permissions.allow"'],
  ['{"permissions": {"defaultMode": "acceptedits"}}', 1, 'Did you mean "acceptEdits"'],
  ['{"cleanupPeriodDays": 0}', 1, 'above 0'],
  ['{"hooks": {"PreToolUse": [\n{"hooks": [{"type": "command"}]}]}}', 2, 'hooks.PreToolUse[0].hooks[0].command'],
  ['{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "a", "if": []}]}]}}', 1, 'a string'],
])('%j is inert at line %i: %s', (text, line, words) => {
  const problem = problemIn(readJson(Buffer.from(text), 'f'));
  expect(problem.line).toBe(line);
  expect(`${problem.cause} ${problem.fix}`).toContain(words);
});

test.each([
  '',
  '\ufeff{}',
  '{"effortLevel": "x", "env": {"A": 1}, "hooks": "x"}',
  '{"permissions": {"allow": [1, null], "x": 1}}',
])('%j is read', (text) => expect(problemIn(readJson(Buffer.from(text), 'f'))).toBeUndefined());
