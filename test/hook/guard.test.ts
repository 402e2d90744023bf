import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HELPERS, LOCAL, makeRepo, RECORD } from '../support/repo.ts';

const B = '.git-paw/scripts/broker.sh';
const S = '.git-paw/scripts/sweep.sh';
const GUARD = '.git/setup-cli/guard.cjs';
const OTHER = '#!/bin/sh\necho other\n';

function guarded({ items = '--allowlist', files = HELPERS, name = 'repo' } = {}) {
  const repo = makeRepo({ ...files, 'plain/a.txt': '' }, { name });
  const { status, text } = repo.run(`claude ${items} --hooks --yes`);
  expect(status, text).toBe(0);
  return repo;
}

/** Runs the script's handler, and gives the reason for its ask. */
function reasonFor(repo, command, { script = B, cwd = '.', env = {}, payload = { tool_use_id: 'toolu_1' } } = {}) {
  const input = JSON.stringify({ cwd: repo.path(cwd), tool_name: 'Bash', tool_input: { command }, ...payload });
  const { hooks } = repo.json(LOCAL).hooks.PreToolUse.at(-1);
  const hook = hooks.find((handler) => handler.if === `Bash(*${script}*)`);
  const { status, stdout } = spawnSync('sh', ['-c', hook.command], { input, env: { ...repo.env, ...env } });
  expect(status).toBe(0);
  if (stdout.length === 0) return 'nothing';
  const { permissionDecision, permissionDecisionReason } = JSON.parse(stdout).hookSpecificOutput;
  expect(permissionDecision).toBe('ask');
  return permissionDecisionReason;
}

const NOTHING = /^nothing$/;
const STRANGER = /is not a version that you consented to/;
const CHANGES = /could change .* before it runs/;
const UNCLEAR = /cannot tell/;
const FALLBACK = /the guard could not check this/;

// `fake` holds a look-alike, `plain` holds none, and `link` leads to `fake/inner`.
const COMMANDS = [
  [`${B} status`, NOTHING],
  [`${B} publish '{"a": "b; cd fake"}' 2>&1`, NOTHING],
  [`timeout 5 nice -n 2 ${B} status`, NOTHING],
  [`CI=1 ${B} status >/dev/null`, NOTHING],
  [`${B} status > out.txt`, NOTHING],
  [`${B} a && ${S} status`, NOTHING],
  [`git status && echo go && ${B} a | sort | head -3`, NOTHING],
  [`${B} a && git checkout -- ${B}`, NOTHING],
  [`${B} a | head; git commit -m x`, NOTHING],
  [`${B} a; cd fake`, NOTHING],
  [`${B} publish <<'EOF'\ncd fake\nEOF`, NOTHING],
  [`for n in 1 2; do ${B} a $n; done`, NOTHING],
  [`cd plain && cd .. && ${B} a`, NOTHING],
  [`cd ~/../repo && ${B} a`, NOTHING],
  ['for f in tests/*.py; do python3 "$f"; done', NOTHING],
  ['"$EDITOR" a.txt', NOTHING],
  [`cat fake/${B}`, NOTHING],
  [`npm test && git add ${B}`, NOTHING],
  [`cd fake && ${B} a`, STRANGER],
  [`cd fake; ${B} a`, STRANGER],
  [`cd -- "fa"ke\n${B} a`, STRANGER],
  [`cd nowhere || cd fake; ${B} a`, STRANGER],
  [`builtin cd fake && command ${B} a`, STRANGER],
  [`time cd fake && ${B} a`, STRANGER],
  [`{ cd fake; } && ${B} a`, STRANGER],
  [`cd fake && stdbuf -oL nohup ${B} a`, STRANGER],
  [`cd fake && .git-paw/scripts/bro"ker".sh a`, STRANGER],
  [`cd fake && echo a | xargs ${B}`, STRANGER],
  [`cd fake && echo "$(${B} a)"`, STRANGER],
  [`cd fake && false && cd ..; ${B} a`, STRANGER],
  [`cd fake; (cd ..); ${B} a`, STRANGER],
  [`cd fake; cd .. | true; ${B} a`, STRANGER],
  [`cd fake; cd .. & ${B} a`, STRANGER],
  [`cd fake; cd .. < missing; ${B} a`, STRANGER],
  [`cd fake; if false; then cd ..; fi; ${B} a`, STRANGER],
  [`cd link/.. && ${B} a`, STRANGER],
  [`link/../${B} a`, STRANGER],
  [`bash fake/${B} a`, STRANGER],
  [`${B} a && cd fake && ${B} a`, STRANGER],
  [`cd plain && ${B} a`, /does not exist/],
  [`git checkout x -- ${B} && ${B} a`, CHANGES],
  [`git stash pop; ${B} a`, CHANGES],
  [`git diff --output=${B} && ${B} a`, CHANGES],
  [`sort -o ${B} a.txt && ${B} a`, CHANGES],
  [`echo x >> other-name && ${B} a`, CHANGES],
  [`{ echo x; } > other-name; ${B} a`, CHANGES],
  [`./cat && ${B} a`, CHANGES],
  [`${B} "$(git pull)"`, CHANGES],
  [`${B} a | git checkout x`, CHANGES],
  [`${B} a & git checkout x`, CHANGES],
  [`for n in 1 2; do ${B} a; git checkout x; done`, CHANGES],
  [`pushd fake && ${B} a`, CHANGES],
  [`CDPATH=fake; cd plain; ${B} a`, CHANGES],
  [`printf -v PATH fake; ${B} a`, CHANGES],
  [`cd fake && ${S} status; cd .. && ${B} a`, CHANGES],
  [`cd "$X" && ${B} a`, UNCLEAR],
  [`cd f* && ${B} a`, UNCLEAR],
  [`cd - && ${B} a`, UNCLEAR],
  [`cd && ${B} a`, UNCLEAR],
  [`for n in 1 2; do ${B} a; cd fake; done`, UNCLEAR],
  [`env -C fake ${B} a`, UNCLEAR],
  [`BASH_ENV=x ${B} a`, UNCLEAR],
  [`${B} a >> ${B}`, UNCLEAR],
  [`$X/${B} a`, UNCLEAR],
  [`X=${B}; $X a`, UNCLEAR],
  [`X=broker; .git-paw/scripts/$X.sh a`, UNCLEAR],
  [`export X=broker; bash -e ".git-paw/scripts/$X.sh"`, UNCLEAR],
  [`sh -c 'cd fake; ${B} a'`, UNCLEAR],
  [`eval ${B}`, UNCLEAR],
  [`cat fake/${B} | sh`, UNCLEAR],
  [`find fake -execdir ${B} ;`, UNCLEAR],
  [`cd() { :; }; ${B} a`, UNCLEAR],
  [`${B} 'unclosed`, UNCLEAR],
  [`true; ${B} ${'x'.repeat(70_000)}`, /over the limit of 64 KiB/],
];

test('a granted script passes only as the consented file', () => {
  const repo = guarded();
  for (const file of [`fake/${B}`, `fake/${S}`, 'fake/inner/a.txt']) repo.write(file, OTHER);
  fs.symlinkSync('fake/inner', repo.path('link'));
  for (const [command, reason] of COMMANDS) expect.soft(reasonFor(repo, command), command.slice(0, 99)).toMatch(reason);
  expect(reasonFor(repo, `${B} a`, { cwd: 'fake' })).toMatch(STRANGER);
  expect(reasonFor(repo, `cd .. && ${B} a`, { cwd: 'fake' })).toBe('nothing');
  expect(reasonFor(repo, `cd plain && ${B} a`, { env: { CDPATH: '/' } })).toMatch(UNCLEAR);
});

test('a changed script prompts, in a worktree too, until it is consented to', () => {
  const repo = guarded({ name: "it's a $repo é" });
  const cwd = repo.worktree('../other');
  expect(reasonFor(repo, `${B} a`, { cwd })).toBe('nothing');
  repo.write(`../other/${B}`, OTHER);
  expect(reasonFor(repo, `${B} a`, { cwd })).toMatch(STRANGER);
  expect(reasonFor(repo, `${B} a`)).toBe('nothing');
  expect(repo.run('claude --allowlist --yes').status).toBe(0);
  expect(reasonFor(repo, `${B} a`, { cwd })).toBe('nothing');
});

test.each([
  ['./tools/ci.sh', 'tools/ci.sh'],
  ['bash tools/ci.sh', 'tools/ci.sh'],
  ['python3 -u check.py', 'check.py'],
  ["'my tools/ci.sh'", 'my tools/ci.sh'],
])('guards the grant of %s', (grant, file) => {
  const policy = { version: 1, allow: [`shell(${grant} *)`] };
  const repo = guarded({ items: '--policy p.json', files: { 'p.json': policy, [file]: 'echo one\n' } });
  expect(reasonFor(repo, `${grant} x`, { script: file.split(' ').at(-1) })).toBe('nothing');
  repo.write(file, OTHER);
  expect(reasonFor(repo, `${grant} x`, { script: file.split(' ').at(-1) })).toMatch(STRANGER);
});

describe('fails closed', () => {
  test.each([
    ['the program is missing', (repo) => fs.rmSync(repo.path(GUARD))],
    ['the program is empty', (repo) => repo.write(GUARD, '')],
    ['the program prints, then crashes', (repo) => repo.write(GUARD, 'process.stdout.write("pass"); throw 1')],
    ['the record is missing', (repo) => fs.rmSync(repo.path(RECORD))],
    ['the record is cut short', (repo) => repo.write(RECORD, '{"scripts":')],
    ['the script is a pipe', (repo) => spawnSync('sh', ['-c', `rm ${B}; mkfifo ${B}`], { cwd: repo.root })],
  ])('%s', (_, damage) => {
    const repo = guarded();
    damage(repo);
    expect(reasonFor(repo, `${B} a`)).toMatch(FALLBACK);
    // Copilot sends every command, with no `tool_use_id`.
    expect(reasonFor(repo, `${B} a`, { payload: {} })).toMatch(FALLBACK);
    expect(reasonFor(repo, 'ls', { payload: {} })).toBe('nothing');
  });
});

test("keeps the user's hooks, and undoes exactly", () => {
  const repo = makeRepo(HELPERS);
  const own = { matcher: 'Bash', hooks: [{ type: 'command', command: 'true' }] };
  repo.write(LOCAL, { hooks: { PreToolUse: [own] } });
  const before = repo.tree();
  expect(repo.run('claude --allowlist --hooks --yes').status).toBe(0);
  expect(repo.json(LOCAL).hooks.PreToolUse).toEqual([own, expect.objectContaining({ matcher: 'Bash' })]);
  expect(repo.findings()).toEqual([]);
  expect(repo.run('claude --undo --yes').status).toBe(0);
  expect(repo.tree()).toEqual(before);
});

test.each([LOCAL, '.claude/settings.json', '../home/.claude/settings.json'])(
  'refuses if %s turns hooks off',
  (file) => {
    const repo = makeRepo(HELPERS);
    repo.write(file, { disableAllHooks: true });
    const before = repo.tree();
    const { status, text } = repo.run('claude --allowlist --hooks --yes');
    expect([status, text]).toEqual([1, expect.stringMatching(/settings(\.local)?\.json:2: disableAllHooks is on/)]);
    expect(repo.tree()).toEqual(before);
  },
);

describe('doctor', () => {
  const broken = (repo) =>
    repo
      .run('doctor --json')
      .json()
      .checks.filter(({ code }) => code === 'guard-broken');
  const replaceIn = (repo, files, from, to) => {
    for (const file of files) repo.write(file, repo.read(file).replaceAll(from, to));
  };
  const move = (repo) => {
    fs.renameSync(repo.root, `${repo.root}2`);
    repo.root += '2';
  };

  test.each([
    [/program is missing/, (repo) => fs.rmSync(repo.path(GUARD))],
    [/program was altered/, (repo) => repo.write(GUARD, 'process.stdout.write("pass")')],
    [/gone or was edited/, (repo) => replaceIn(repo, [LOCAL], '"matcher": "Bash"', '"matcher": "Read"')],
    [/needs .gone.node, which/, (repo) => replaceIn(repo, [LOCAL, RECORD], process.execPath, '/gone/node')],
    [/still looks for/, move],
  ])('says %s, and its remedy clears that', (detail, damage) => {
    const repo = guarded();
    damage(repo);
    const [finding, ...more] = broken(repo);
    expect([finding, more]).toMatchObject([{ status: 'fail', detail: expect.stringMatching(detail) }, []]);
    const { status, text } = repo.run(`${/`git setup-cli (.*?)`/.exec(finding.remedy)[1]} --yes`);
    expect(status, text).toBe(0);
    expect(broken(repo)).toEqual([]);
    expect(reasonFor(repo, `${B} a`)).toBe('nothing');
  });

  test('sees hooks switched off after the apply, and undo still works', () => {
    const repo = guarded();
    repo.write('.claude/settings.json', { disableAllHooks: true });
    expect(repo.findings()).toEqual(['guard-broken']);
    expect(repo.run('claude --hooks --undo --yes').status).toBe(0);
    expect([repo.findings(), repo.exists(GUARD)]).toEqual([[], false]);
  });

  test('sees hooks switched off in another worktree', () => {
    const repo = guarded();
    repo.worktree('../other');
    repo.write('../other/.claude/settings.json', { disableAllHooks: true });
    expect(broken(repo)).toMatchObject([{ name: 'disableAllHooks', file: expect.stringContaining('other'), line: 2 }]);
  });
});
