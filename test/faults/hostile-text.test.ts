import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HELPERS, LOCAL, makeRepo, PROGRAM, RECORD } from '../support/repo.ts';

const NASTY = `\x1b]0;x\x07\x1b[2J\x9b1m\u202e'"$(touch pwned)\`\nforged line`;
const TOKEN = ['ghp', 'A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8'].join('_');

function expectOnlyText({ stdout, stderr }) {
  const output = stdout + stderr;
  expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  expect(output).not.toMatch(/^forged line|^ {4}at /m);
  expect(output).not.toContain(TOKEN);
}

describe.runIf(process.platform !== 'win32')('escapes, quotes, newlines and secrets', () => {
  test('stay text in every output', () => {
    const repo = makeRepo(HELPERS, { name: `repo${NASTY}` });
    const rules = [
      `Bash(echo ${NASTY})`,
      `Bash(echo ${NASTY})`,
      `Write(${NASTY})`,
      `Bash(GH_TOKEN=${TOKEN} gh *)`,
      `bash(${TOKEN})`,
    ];
    repo.write(LOCAL, { permissions: { allow: rules, deny: [`Write(a${NASTY})`, `Write(${TOKEN})`] }, [NASTY]: 1 });
    mkdirSync(repo.path(`../dir${NASTY}`));
    repo.git('worktree', 'add', '-b', `b'"$(x)\u202e`, `../tree${NASTY}`);
    repo.write(`../tree${NASTY}/.git-paw/scripts/sweep.sh`, 'changed');
    const apply = ['claude', '--allowlist', '--hooks', '--prune', '--repair', '--add-dir', `../dir${NASTY}`];
    for (const [status, ...args] of [
      [1, 'doctor'],
      [0, 'explain', `echo ${NASTY}`],
      [0, 'explain', `GH_TOKEN=${TOKEN} gh pr list`],
      [0, 'explain', '--edit', NASTY],
      [0, ...apply, '--dry-run'],
      [0, 'run', 'claude', '--add-dir', `../dir${NASTY}`, '--print'],
      [0, ...apply, '--yes'],
      [0, 'claude', '--undo', '--dry-run'],
      [1, NASTY, '--allowlist'],
      [2, 'claude', `--${NASTY}`],
      [1, 'claude', '--policy', NASTY],
    ]) {
      for (const json of [[], ['--json']]) {
        const result = repo.run([...args, ...json]);
        expectOnlyText(result);
        expect([args, result.status]).toEqual([args, status]);
      }
    }
    expect(repo.read(RECORD)).not.toContain(TOKEN);
    expect(repo.json(LOCAL).permissions.additionalDirectories).toEqual([repo.path(`../dir${NASTY}`)]);
  });

  test('stay text in every file that we write', () => {
    const repo = makeRepo();
    const pattern = `deploy '''"x"'\\ "# ]) = 1"`;
    repo.write('p', { version: 1, deny: [{ rule: `shell(${pattern}:*)`, reason: `"""${NASTY}` }] });
    const before = repo.tree();
    const clis = ['claude', 'codex', 'copilot', 'gemini', 'opencode', 'qwen'];
    const applied = repo.run([...clis, '--policy', 'p', '--yes']);
    expectOnlyText(applied);
    expect([applied.status, repo.findings().filter((code) => code !== 'not-trusted')], applied.stderr).toEqual([0, []]);
    expect(Object.values(repo.tree()).filter((text) => /^forged line/m.test(text))).toEqual([]);
    repo.run([...clis, '--undo', '--yes']);
    expect(repo.tree()).toEqual(before);
  });
});

test.runIf(process.platform !== 'win32')('a closed pipe ends quietly', () => {
  const repo = makeRepo();
  repo.write('p', { version: 1, deny: Array.from({ length: 9000 }, (_, n) => `shell(tool${n}:*)`) });
  const piped = [
    '-c',
    '("$@"; echo "exit $?" >&2) | head -1',
    'sh',
    process.execPath,
    PROGRAM,
    'claude',
    '--policy',
    'p',
    '--dry-run',
  ];
  expect(spawnSync('sh', piped, { cwd: repo.root, env: repo.env, encoding: 'utf8' }).stderr).toBe('exit 0\n');
});
