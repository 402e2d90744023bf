import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HELPERS, LOCAL, makeRepo, RECORD } from '../support/repo.ts';

const APPLY = 'claude --allowlist --yes';
const settings = (text) => (repo) => repo.write(LOCAL, text);
const link = (target, path) => (repo) => {
  repo.write('../elsewhere/settings.local.json', '{}');
  if (path === LOCAL) mkdirSync(repo.path('.claude'));
  symlinkSync(repo.path(target), repo.path(path));
};

function expectRefusal(repo, args, status, message, cwd) {
  const before = repo.tree();
  const result = repo.run(args, { cwd });
  expect(result.text).toMatch(message);
  expect(result.stderr).toContain('fix: ');
  expect(result.status).toBe(status);
  expect(repo.tree()).toEqual(before);
}

test.each([
  ['a comment', settings('{\n// why\n}'), /settings\.local\.json:2: .*comment/],
  ['a trailing comma', settings('{"permissions":{"allow":[\n"Read",\n]}}'), /json:2: .*trailing comma/],
  ['trailing text', settings('{}\nx'), /json:2: /],
  ['a list at the top', settings('[]'), /json:1: /],
  ['a null list', settings('{"permissions":{\n"deny":null}}'), /json:2: .*deny/],
  ['a wrong type elsewhere', settings('{\n\n"model":1}'), /json:3: .*model/],
  ['an unknown mode', settings('{"permissions":{"defaultMode":"yolo"}}'), /defaultMode/],
  ['UTF-16', settings(Buffer.from('\uFEFF{}', 'utf16le')), /UTF-16/],
  ['a tracked file', (repo) => repo.commit({ [LOCAL]: '{}' }), /is tracked.*git rm --cached.*setup-cli run claude/],
  [
    'a file tracked in another letter case',
    (repo) => repo.commit({ '.Claude/Settings.local.json': '{}' }),
    /is tracked/,
  ],
  ['a linked file', link('../elsewhere/settings.local.json', LOCAL), /json is a symlink/],
  ['a dangling link', link('../nowhere', LOCAL), /json is a symlink/],
  ['a linked folder', link('../elsewhere', '.claude'), /\.claude is a symlink/],
  ['a linked record folder', link('../elsewhere', '.git/setup-cli'), /setup-cli is a symlink/],
  ['a file in place of the folder', (repo) => repo.write('.claude', ''), /not a folder/],
  ['a folder in place of the file', (repo) => repo.write(`${LOCAL}/x`, ''), /not a (regular )?file/],
  ['another repository as the folder', (repo) => repo.git('init', '.claude'), /another repository/],
  ['a broken record', (repo) => repo.write(RECORD, '{"version":1,'), /record is unreadable/],
  ['an empty record', (repo) => repo.write(RECORD, ''), /record is unreadable/],
  ['a newer record', (repo) => repo.write(RECORD, { version: 3 }), /newer.*Upgrade/],
])('it refuses %s', (_, prepare, message) => {
  const repo = makeRepo(HELPERS);
  prepare(repo);
  expectRefusal(repo, APPLY, 1, message);
});

test('it refuses a record that names a CLI that it does not know', () => {
  const repo = makeRepo(HELPERS);
  repo.run(APPLY);
  repo.write(RECORD, repo.read(RECORD).replaceAll('"cli":"claude"', '"cli":"other"'));
  expectRefusal(repo, 'claude --undo --yes', 1, /record is unreadable/);
});

test('it refuses a record that points out of the repository', () => {
  const repo = makeRepo(HELPERS);
  repo.run(APPLY);
  repo.write(RECORD, { ...repo.json(RECORD), folders: ['../home'] });
  expectRefusal(repo, 'claude --undo --yes', 1, /"folders" is damaged/);
  expect(repo.findings()).toEqual(['file-unreadable']);
});

test('it refuses any place but a main checkout', () => {
  const repo = makeRepo(HELPERS);
  repo.git('clone', '--bare', '.', '../bare.git');
  expectRefusal(repo, APPLY, 1, /not in a git repository/, repo.home);
  expectRefusal(repo, APPLY, 1, /bare repository/, '../bare.git');
  expectRefusal(repo, APPLY, 1, /work tree/, '.git');
  expectRefusal(repo, APPLY, 1, /linked worktree/, repo.worktree('../sibling'));
  expectRefusal(repo, 'claude --undo --yes', 1, /linked worktree/, repo.worktree('.git-paw/worktrees/a'));
  repo.git('init', repo.home);
  expectRefusal(repo, APPLY, 1, /home folder/, repo.home);
});

test.each([
  ['cluade --allowlist', 1, /Did you mean "claude"/],
  ['docter', 2, /Did you mean "doctor"/],
  ['claude', 2, /no item/],
  ['--allowlist', 2, /no CLI/],
  ['claude --alowlist', 2, /Did you mean --allowlist/],
  ['claude --preset gaurdrails', 2, /Did you mean "guardrails"/],
  ['claude --mode acceptedit', 2, /Did you mean "acceptEdits"/],
  ['claude --mode plan --mode default', 2, /twice/],
  ['claude --allowlist', 2, /no terminal/],
  ['claude --allowlist --trust --yes', 2, /not supported/],
  ['codex --sandbox --yes', 2, /--sandbox is not supported for Codex/],
  ['claude --deny Shell() --yes', 2, /--deny/],
  ['claude warp --preset guardrails --yes', 2, /plan-only/],
  ['gemini --allowlist --yes', 2, /plan-only for Gemini/],
  ['codex --mode plan --yes', 2, /mode plan is not supported/],
  ['claude --hooks --yes', 2, /no ask, deny or script/],
  ['claude --preset node --mode bypassPermissions --yes', 2, /ignores the mode/],
  ['claude --mode auto --yes', 2, /ignores the mode/],
  ['explain git log --oneline', 2, /Put the command in quotes/],
  ['run claude --model x', 2, /after `--`/],
  ['--json doctor', 2, /stands before/],
  ['completion csh', 2, /unknown shell/],
])('%s exits %i', (args, status, message) => expectRefusal(makeRepo(HELPERS), args, status, message));

test('with several CLIs, all are checked before any is written', () => {
  expectRefusal(
    makeRepo({ '.qwen/settings.json': '{}' }),
    'claude codex qwen --preset guardrails --yes',
    1,
    /tracked.*run qwen/,
  );
});

test('a link where the new file is staged is not written through', () => {
  const repo = makeRepo(HELPERS);
  repo.write('../elsewhere', 'precious');
  mkdirSync(repo.path('.claude'));
  symlinkSync(repo.path('../elsewhere'), repo.path(`${LOCAL}.setup-cli-new`));
  expect(repo.run(APPLY).status).toBe(0);
  expect(repo.read('../elsewhere')).toBe('precious');
  expect(readdirSync(repo.path('.claude'))).toEqual(['settings.local.json']);
  expect(repo.read(LOCAL)).toContain('broker.sh');
});
