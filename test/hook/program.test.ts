import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LOCAL, makeRepo, RECORD } from '../support/repo.ts';

const STATE = '../home/.local/state/git-setup-cli';
const RULES = ['--deny', 'acme purge *', '--ask', 'acme ship *'];
const PURGE = `env sh -c 'acme "purge"' 2>&1`;

const commandIn = (list) => (settings) => settings.hooks[list].at(-1).hooks[0].command;
const preToolUse = (tool_name) => (cwd, command) => ({ cwd, tool_name, tool_input: { command }, tool_use_id: 'a' });

/** For each CLI: its project file, its user file, the line in one, and a payload for a shell call. */
const CLIS = {
  claude: [LOCAL, '.claude/settings.json', commandIn('PreToolUse'), preToolUse('Bash')],
  codex: ['.codex/hooks.json', '.codex/hooks.json', commandIn('PreToolUse'), preToolUse('Bash')],
  gemini: ['.gemini/settings.json', '.gemini/settings.json', commandIn('BeforeTool'), preToolUse('run_shell_command')],
  qwen: ['.qwen/settings.json', '.qwen/settings.json', commandIn('PreToolUse'), preToolUse('run_shell_command')],
  copilot: [
    '.github/hooks/git-setup-cli.json',
    '.copilot/hooks/git-setup-cli.json',
    (file) => file.hooks.preToolUse[0].bash,
    (cwd, command) => ({ cwd, toolName: 'bash', toolArgs: { command } }),
  ],
  opencode: ['.opencode/plugins/git-setup-cli.js', '.config/opencode/plugins/git-setup-cli.js'],
};

/** Loads the plugin as OpenCode does, and turns what it throws into a failure. */
const RUN_PLUGIN = `
  const [file, command] = process.argv.slice(1);
  const hooks = await (await import(file)).GitSetupCli({ directory: process.cwd(), worktree: process.cwd() });
  await hooks['tool.execute.before']({ tool: 'bash' }, { args: { command } }).catch(() => process.exit(2));`;

/** Runs the declared hook as the CLI does. */
function answer(repo, cli, command, { cwd = '.', user = false, env = {}, input, uid } = {}) {
  const [projectFile, userFile, lineIn, payload] = CLIS[cli];
  const file = repo.path(user ? `../home/${userFile}` : projectFile);
  const options = { cwd: repo.path(cwd), env: { ...repo.env, ...env }, encoding: 'utf8', uid };
  if (!lineIn) fs.copyFileSync(file, `${file}.mjs`);
  const { status, stdout } = lineIn
    ? spawnSync('/bin/sh', ['-c', lineIn(repo.json(file))], {
        ...options,
        input: input ?? JSON.stringify(payload(options.cwd, command)),
      })
    : spawnSync(process.execPath, ['--input-type=module', '-e', RUN_PLUGIN, `${file}.mjs`, command], options);
  if (status === 2) return 'deny';
  expect(status).toBe(0);
  if (stdout === '') return 'nothing';
  const reply = JSON.parse(stdout);
  return cli === 'gemini' ? reply.decision : (cli === 'copilot' ? reply : reply.hookSpecificOutput).permissionDecision;
}

function apply(repo, ...args) {
  const { status, text } = repo.run([...args, '--yes']);
  expect(status, text).toBe(0);
  return repo;
}

const NAMES = Object.keys(CLIS);
const answers = (repo, command, options) => NAMES.map((cli) => answer(repo, cli, command, options));
const all = (effect) => NAMES.map(() => effect);
const FAILED = ['ask', 'deny', 'deny', 'ask', 'ask', 'deny'];

const loseNode = (repo, file) => repo.write(file, repo.read(file).replaceAll(process.execPath, '/gone/node'));

function move(repo) {
  fs.renameSync(repo.root, `${repo.root}2`);
  repo.root += '2';
}

describe.skipIf(process.platform === 'win32')('as the CLI runs it', () => {
  test("a repository's hook answers in each shape, also after a move, and fails closed", () => {
    const repo = apply(makeRepo({ 'sub/a': '' }, { name: "it's a repo é" }), ...NAMES, ...RULES);
    expect(answers(repo, 'ls')).toEqual(all('nothing'));
    expect(answers(repo, 'env acme ship 2>&1')).toEqual(FAILED);
    const oldRecord = repo.path(RECORD);
    move(repo);
    // Another repository now stands at the old path.
    repo.write(oldRecord, { items: [], scripts: {} });
    expect(answers(repo, PURGE, { cwd: 'sub' })).toEqual(all('deny'));
    fs.renameSync(repo.path(RECORD), repo.path('record'));
    expect(answers(repo, 'ls')).toEqual(FAILED);
    fs.renameSync(repo.path('record'), repo.path(RECORD));
    fs.rmSync(repo.path('.git/setup-cli/hook.parts'));
    expect(answers(repo, 'ls')).toEqual(FAILED);
    // After an undo, under an agent that still has the declaration.
    for (const name of fs.readdirSync(repo.path('.git/setup-cli'))) fs.rmSync(repo.path(`.git/setup-cli/${name}`));
    expect(answers(repo, PURGE)).toEqual(all('nothing'));
    // As in a teammate's clone of a committed declaration.
    fs.rmSync(dirname(oldRecord), { recursive: true });
    fs.rmSync(repo.path('.git/setup-cli'), { recursive: true });
    expect(answers(repo, PURGE)).toEqual(all('nothing'));
  });

  test('it outlives its Node, a bad cache and NODE_OPTIONS, and asks when it cannot work', () => {
    const repo = apply(makeRepo({}, { name: 'a $(repo)' }), 'claude', ...RULES);
    const both = (options) => ['ls', PURGE].map((command) => answer(repo, 'claude', command, options));
    const cache = fs.readFileSync(repo.path('.git/setup-cli/hook.cache'));
    repo.write('.git/setup-cli/hook.cache', cache.fill(7, 2000, 90_000));
    loseNode(repo, LOCAL);
    expect(both({ env: { NODE_OPTIONS: '--require /missing' } })).toEqual(['nothing', 'deny']);
    expect(both({ env: { PATH: '/none' } })).toEqual(['ask', 'ask']);
    expect(answer(repo, 'claude', '', { input: '{"tool_name":"Bash"' })).toBe('ask');
    repo.write(RECORD, repo.read(RECORD).slice(0, 99));
    expect(answer(repo, 'claude', 'ls')).toBe('ask');
    for (const program of ['', 'throw 1']) {
      repo.write('.git/setup-cli/hook.cjs', program);
      expect(answer(repo, 'claude', 'ls')).toBe('ask');
    }
    expect(answer(repo, 'claude', 'ls', { env: { COPILOT_PROJECT_DIR: '/' } })).toBe('nothing');
  });

  test("the user's hook enforces the repository that a call starts or works in, and no other", () => {
    const repo = apply(apply(makeRepo(), ...NAMES, ...RULES), ...NAMES, '--hooks', '--global');
    const fromClone = (command, more) => answer(repo, 'claude', command, { user: true, cwd: '../clone', ...more });
    expect(answers(repo, PURGE, { user: true, cwd: repo.worktree('../sibling') })).toEqual(all('deny'));

    // A clone with a committed bare repository, which git would take for the repository of that folder.
    repo.git('init', '-q', '../clone');
    repo.git('init', '-q', '--bare', '../clone/bare');
    repo.write('../clone/bare/setup-cli/record.json', repo.read(RECORD));
    expect(answers(repo, PURGE, { user: true, cwd: '../clone/bare' })).toEqual(all('nothing'));
    expect(fromClone('cd ../repo && acme purge')).toBe('deny');
    expect([fromClone('cat ../repo/a; acme purge'), fromClone('', { input: '?' })]).toEqual(['nothing', 'nothing']);

    fs.rmSync(repo.path(`${STATE}/hook.parts`));
    expect(answers(repo, 'ls', { user: true, cwd: '../sibling' })).toEqual(FAILED);
    expect(answers(repo, 'ls', { user: true, cwd: '../clone' })).toEqual(all('nothing'));
    fs.rmSync(repo.path(STATE), { recursive: true });
    expect(answers(repo, PURGE, { user: true })).toEqual(all('nothing'));
  });

  test('in Copilot only the first of two hooks asks, and either denies', () => {
    const repo = apply(apply(makeRepo(), 'copilot', ...RULES), 'copilot', '--hooks', '--global');
    const both = (command, timestamp) => {
      const input = JSON.stringify({ timestamp, cwd: repo.root, toolName: 'bash', toolArgs: { command } });
      return [true, false].map((user) => answer(repo, 'copilot', '', { user, input, env: { TMPDIR: repo.base } }));
    };
    expect([both('acme ship', 1), both('acme ship', 2)].flat()).toEqual(['ask', 'nothing', 'ask', 'nothing']);
    expect(both(PURGE, 3)).toEqual(['deny', 'deny']);
  });

  test('on a second machine with the same dotfiles, it is in force once installed, and asks once', () => {
    const repo = apply(apply(makeRepo(), ...NAMES, ...RULES), ...NAMES, '--hooks', '--global');
    const install = (...names) => {
      fs.rmSync(repo.path(STATE), { recursive: true });
      apply(repo, ...names, '--hooks', '--global');
    };
    install(...NAMES);
    repo.write('../home/.gemini/trustedFolders.json', { [repo.base]: 'TRUST_FOLDER' });
    const doctor = repo.run('doctor', { cwd: repo.worktree('../sibling') });
    expect(doctor.status, doctor.text).toBe(0);

    const file = `../home/${CLIS.copilot[1]}`;
    loseNode(repo, file);
    install('copilot');
    const input = JSON.stringify({
      timestamp: 1,
      cwd: repo.root,
      toolName: 'bash',
      toolArgs: { command: 'acme ship' },
    });
    const options = { input, env: { ...repo.env, TMPDIR: repo.base }, encoding: 'utf8' };
    const replies = repo.json(file).hooks.preToolUse.map(({ bash }) => spawnSync('sh', ['-c', bash], options).stdout);
    expect(replies).toEqual([expect.stringContaining('"ask"'), '']);
  });

  test.runIf(process.getuid?.() === 0)('for another user, as in a container, it fails closed', () => {
    const repo = apply(makeRepo(), ...NAMES, ...RULES);
    for (const path of ['..', CLIS.opencode[0]]) fs.chmodSync(repo.path(path), 0o755);
    expect(answers(repo, 'ls', { uid: 65534 })).toEqual(FAILED);
    fs.chmodSync(repo.path('.git/setup-cli'), 0o700);
    expect(answers(repo, 'ls', { uid: 65534 })).toEqual(FAILED);
  });

  test('global rules hold outside a repository, and with Node gone they ask', () => {
    const repo = apply(makeRepo(), 'claude', ...RULES, '--global');
    expect(answer(repo, 'claude', PURGE, { user: true, cwd: '..' })).toBe('deny');
    loseNode(repo, '../home/.claude/settings.json');
    expect(answer(repo, 'claude', 'ls', { user: true, cwd: '..', env: { PATH: '/none' } })).toBe('ask');
  });

  test("with no rules anywhere, the user's hook does nothing even with Node gone", () => {
    const repo = apply(makeRepo(), 'codex', '--hooks', '--global');
    loseNode(repo, '../home/.codex/hooks.json');
    expect(answer(repo, 'codex', PURGE, { user: true, env: { PATH: '/none' } })).toBe('nothing');
  });

  test('after a move, no program is run out of a committed bare repository', () => {
    const repo = apply(makeRepo(), 'claude', ...RULES);
    repo.git('init', '-q', '--bare', 'bare');
    repo.write('bare/setup-cli/record.json', {});
    repo.write('bare/setup-cli/hook.cjs', 'process.exit(64)');
    move(repo);
    expect(answer(repo, 'claude', PURGE, { cwd: 'bare' })).toBe('deny');
  });
});

test("it keeps the user's hooks, trusts Codex's at its own index, and is undone exactly", () => {
  const repo = makeRepo();
  const own = { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'true' }] }] } };
  for (const file of [LOCAL, '../home/.codex/hooks.json']) repo.write(file, own);
  repo.write('../home/.codex/config.toml', 'model = "x"');
  const before = repo.tree();
  apply(apply(repo, ...NAMES, ...RULES), ...NAMES, '--hooks', '--global');
  expect(repo.json(LOCAL).hooks.PreToolUse).toEqual([
    ...own.hooks.PreToolUse,
    expect.objectContaining({ matcher: '*' }),
  ]);
  expect(repo.read('../home/.codex/config.toml')).toMatch(/hooks\.json:pre_tool_use:1:0"\]\ntrusted_hash = "sha256:/);
  apply(apply(repo, ...NAMES, '--undo'), ...NAMES, '--undo', '--global');
  expect(repo.tree()).toEqual(before);
});
