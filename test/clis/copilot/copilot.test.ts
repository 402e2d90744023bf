import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { grantOf } from '../../../src/clis/copilot/allows.ts';
import { makeRepo } from '../../support/repo.ts';

const HOOK = '.github/hooks/git-setup-cli.json';
const PROGRAM = '.git/setup-cli/copilot-hook.cjs';
const RULES = '.git/setup-cli/copilot-rules.json';
const CONFIG = '../home/.copilot/config.json';
const POLICY = { version: 1, allow: ['shell(foo:*)'], deny: ['shell(foo deny:*)', 'read(**/.env)'] };
const APPLY = 'copilot --policy policy.json --yes';
const OFF = { disableAllHooks: true };

function applied(options) {
  const repo = makeRepo({ 'policy.json': POLICY, '.gitignore': '.env\n' }, options);
  repo.write(CONFIG, `// managed\n${JSON.stringify({ trustedFolders: [repo.base] })}`);
  const before = repo.tree();
  expect(repo.run(APPLY).status).toBe(0);
  return { repo, before };
}

/** Starts the hook as Copilot does. */
function answer(repo, toolName, toolArgs) {
  const [{ bash, exec, args }] = repo.json(HOOK).hooks.preToolUse;
  const input = JSON.stringify({ cwd: repo.root, toolName, toolArgs });
  const { status, stdout } = spawnSync(exec ?? 'bash', args ?? ['-c', bash], {
    input,
    env: repo.env,
    encoding: 'utf8',
  });
  expect(status).toBe(0);
  return stdout && JSON.parse(stdout).permissionDecision;
}

test('the hook answers from a folder with an awkward name, never allows, and undoes exactly', () => {
  const { repo, before } = applied({ name: "it's a $(repo)" });
  expect(answer(repo, 'bash', { command: 'foo deny' })).toBe('deny');
  expect(answer(repo, 'bash', { command: 'foo' })).toBe('');
  expect(answer(repo, 'bash', { cmd: 'foo' })).toBe('ask');
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.run('copilot --undo --yes');
  expect(repo.tree()).toEqual(before);
});

test('a search asks about an ignored file only when it would read it', () => {
  const { repo } = applied();
  repo.write('.env', 'KEY=1');
  expect(answer(repo, 'grep', { pattern: 'KEY', output_mode: 'content' })).toBe('');
  expect(answer(repo, 'grep', { pattern: 'KEY', output_mode: 'content', glob: '*' })).toBe('ask');
});

test.each([PROGRAM, RULES])('without %s the hook asks, doctor fails, and applying again mends it', (file) => {
  const { repo } = applied();
  rmSync(repo.path(file));
  expect(answer(repo, 'view', { path: 'a' })).toBe('ask');
  expect(repo.findings('copilot')).toContain('guard-broken');
  repo.run(APPLY);
  expect(repo.findings('copilot')).toEqual([]);
});

test.each([
  ['a trusted namesake', (repo) => repo.write(CONFIG, { trustedFolders: [repo.root.slice(0, -1)] }), 'not-trusted'],
  ['an altered program', (repo) => repo.write(PROGRAM, ''), 'guard-broken'],
  ['a removed hook', (repo) => repo.write(HOOK, { version: 1 }), 'guard-broken'],
  ['hooks off in our file', (repo) => repo.write(HOOK, { ...repo.json(HOOK), ...OFF }), 'guard-broken'],
  ['a byte order mark', (repo) => repo.write(HOOK, `\ufeff${repo.read(HOOK)}`), 'file-invalid'],
])('doctor finds %s', (_, change, code) => {
  const { repo } = applied();
  change(repo);
  expect(repo.findings('copilot')).toContain(code);
});

test.each([
  [{ '.github/copilot/settings.json': OFF }, 1],
  [{ '.claude/settings.local.json': OFF }, 1],
  [{ '.github/copilot/settings.json': OFF, '.github/copilot/settings.local.json': { disableAllHooks: false } }, 0],
  [{ '../home/.copilot/settings.json': OFF }, 0],
])('apply beside %j exits %i', (files, status) => {
  const repo = makeRepo({ 'policy.json': POLICY });
  for (const [file, content] of Object.entries(files)) repo.write(file, content);
  expect([repo.run(APPLY).status, repo.exists(HOOK)]).toEqual([status, status === 0]);
});

test.each([
  ['shell', '', '--allow-tool=shell'],
  ['shell', 'pytest *', '--allow-tool=shell(pytest:*)'],
  ['shell', 'git add *', '--allow-tool=shell(git add:*)'],
  ...['npm test', 'make test *', 'npm run lint *', 'py* *'].map((pattern) => ['shell', pattern, undefined]),
  ['edit', 'docs', '--allow-tool=write(/r/docs) --allow-tool=write(/r/docs/**)'],
  ['edit', 'a,b/**', undefined],
  ['fetch', 'a.test', '--allow-url=a.test'],
  ['fetch', '*.a.test', undefined],
  ['mcp', 'tracker__close', '--allow-tool=tracker(close)'],
  ['mcp', 'shell', undefined],
])('allow %s(%s) gives %s', (tool, pattern, flags) => {
  expect(grantOf({ effect: 'allow', tool, pattern }, { checkout: '/r' }).flags?.join(' ')).toBe(flags);
});

describe('run', () => {
  const print = (repo, args, options) => repo.run(`run copilot --print --json ${args}`, options);

  test('maps or refuses each mode', () => {
    const repo = makeRepo();
    for (const [modes, expected] of [
      [['default', 'custom', 'none'], ''],
      [['acceptEdits'], '--allow-tool=write'],
      [['plan'], '--plan'],
      [['allowAll'], '--allow-all-tools'],
      [['bypassPermissions', 'dangerouslyAllowAll'], '--yolo'],
      [['dontAsk -- -p go'], '-p go'],
      [['dontAsk', 'auto'], 2],
    ]) {
      for (const mode of modes) {
        const { status, json } = print(repo, `--mode ${mode}`);
        expect(status || json().args.join(' '), mode).toBe(expected);
      }
    }
    const { notEnforced } = print(repo, '--mode default', { env: { COPILOT_ALLOW_ALL: '1' } }).json();
    expect(notEnforced).toMatchObject([{ rule: 'mode default' }]);
  });

  test('passes an allow only together with the hook', () => {
    const { repo } = applied();
    const cwd = repo.worktree('../sibling');
    const carried = print(repo, '-- --deny-tool=write', { cwd }).json();
    expect(carried.args.slice(0, 2)).toEqual(['--allow-tool=shell(foo:*)', expect.stringMatching('^--plugin-dir=')]);
    expect([carried.notEnforced, carried.env]).toEqual([[], { GIT_SETUP_CLI_NO_ASKS: '1' }]);
    expect(print(repo, '-- --acp', { cwd }).json().notEnforced).toMatchObject([{ rule: 'allow shell(foo *)' }]);
    expect(print(repo, '--mode none', { cwd }).json().args).toEqual([]);

    repo.write('../sibling/.github/copilot/settings.json', OFF);
    const { args, notEnforced } = print(repo, '', { cwd }).json();
    expect([args, notEnforced.map(({ rule }) => rule)]).toEqual([
      [],
      expect.arrayContaining(['deny shell(foo deny *)']),
    ]);
  });
});
