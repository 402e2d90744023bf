import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findMainCheckout } from '../../src/host/git.ts';
import { needs } from '../support/needs.ts';
import { HELPERS, LOCAL, makeRepo, RECORD } from '../support/repo.ts';

/** Applies, checks that git does not see the file, and undoes. */
function roundTrip(repo, options = {}, top = '.') {
  const before = repo.tree();
  const applied = repo.run('claude --allowlist --yes', options);
  expect(applied.stderr).toBe('');
  expect(repo.json(`${top}/${LOCAL}`).permissions.allow).toHaveLength(12);
  expect(repo.findings('', options)).toEqual([]);
  const during = repo.tree();
  expect(repo.run('claude --undo --yes', options).status).toBe(0);
  expect(repo.tree()).toEqual(before);
  return {
    text: applied.text,
    excluded: Object.keys(during).filter(
      (path) => during[path].includes(`\n/${LOCAL}\n`) || during[path].endsWith(` /${LOCAL}\n`),
    ),
  };
}
const at = (...paths) => paths.map((path) => expect.stringMatching(new RegExp(`^${path.replaceAll('/', '.')}$`)));

test.each(['my répo (1)', ...(process.platform === 'win32' ? [] : ['a\nb', "it's $x "])])(
  'a folder named %j',
  (name) => {
    expect(roundTrip(makeRepo(HELPERS, { name })).excluded).toHaveLength(1);
  },
);

test('a symlinked parent folder', () => {
  const repo = makeRepo(HELPERS, { name: 'real/repo' });
  symlinkSync(repo.path('..'), repo.path('../../link'), 'junction');
  expect(roundTrip(repo, { cwd: '../../link/repo' }).excluded).not.toEqual([]);
});

test('no commit yet, and no info folder', () => {
  const repo = makeRepo();
  rmSync(repo.path('.git'), { recursive: true });
  repo.git('init', '--template=');
  expect(roundTrip(repo).excluded).toEqual(at('repo/.git/info/exclude'));
});

test('a submodule', () => {
  const repo = makeRepo();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', makeRepo(HELPERS).root, 'lib');
  expect(roundTrip(repo, { cwd: 'lib' }, 'lib').excluded).toEqual(at('repo/.git/modules/lib/info/exclude'));
});

test('--separate-git-dir', () => {
  const repo = makeRepo(HELPERS);
  repo.git('init', '--separate-git-dir', '../store');
  expect(roundTrip(repo).excluded).toEqual(at('store/info/exclude'));
});

test('GIT_DIR and GIT_WORK_TREE', () => {
  const repo = makeRepo(HELPERS);
  repo.git('init', '../other');
  const env = { GIT_DIR: repo.path('.git'), GIT_WORK_TREE: repo.root };
  expect(roundTrip(repo, { cwd: '../other', env }).excluded).toEqual(at('repo/.git/info/exclude'));
  repo.commit({ [LOCAL]: '{}' });
  expect(repo.run('claude --allowlist --yes', { cwd: '../other', env }).text).toContain('is tracked');
});

test.each([
  ['a global ignore file', '../home/.config/git/ignore', {}],
  [
    'core.excludesFile from the environment',
    '../ignore',
    { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.excludesFile' },
  ],
  ['a .gitignore', '.gitignore', {}],
])('%s needs no exclude line', (_, file, env) => {
  const repo = makeRepo(HELPERS);
  repo.write(file, '**/.claude/settings.local.json\n');
  expect(roundTrip(repo, { env: { ...env, GIT_CONFIG_VALUE_0: repo.path(file) } }).excluded).toEqual([]);
});

test('a "!" line that would beat the exclude line is named', () => {
  const { text, excluded } = roundTrip(makeRepo({ ...HELPERS, '.gitignore': 'dist\n!*.json\n' }));
  expect([text.includes('the "!" line at .gitignore:2'), excluded]).toEqual([true, []]);
});

test('a deleted worktree', () => {
  const repo = makeRepo(HELPERS);
  rmSync(repo.worktree('../gone'), { recursive: true });
  expect(roundTrip(repo).excluded).toHaveLength(1);
});

test("git's own switches in the environment cannot hide a tracked file", () => {
  const repo = makeRepo({ [LOCAL]: '{}' });
  const env = {
    GIT_LITERAL_PATHSPECS: '1',
    GIT_EDITOR: 'true',
    GIT_PAGER: 'less',
    GIT_SSH_COMMAND: 'ssh',
    EDITOR: 'vi',
  };
  expect(repo.run('claude --allowlist --yes', { env }).text).toContain('is tracked');
});

test.each(['bare.git', 'project/.git'])('doctor and explain work in a worktree of the bare repository %s', (folder) => {
  const repo = makeRepo(HELPERS);
  repo.git('clone', '--bare', '.', `../${folder}`);
  const cwd = repo.path('../tree');
  repo.git('-C', `../${folder}`, 'worktree', 'add', '--detach', cwd);
  expect([repo.findings('', { cwd }), repo.run('explain --expect allow ls', { cwd }).status]).toEqual([[], 0]);
});

test('a damaged index is named', () => {
  const repo = makeRepo(HELPERS);
  repo.write('.git/index', 'broken');
  const { status, text } = repo.run('doctor');
  expect([status, text]).toEqual([1, expect.stringMatching(/cannot list the tracked files: fatal: .*index/)]);
});

test('options given to git itself are taken', () => {
  const env = { GIT_CONFIG_PARAMETERS: "'core.pager'='less' 'my.key'='1'" };
  expect(makeRepo().run('doctor', { env })).toMatchObject({ status: 0, stderr: '' });
});

describe("none of the repository's code runs", () => {
  const COMMANDS = ['doctor', 'explain ls', 'claude --allowlist --dry-run', 'run claude --print'];
  /** Whether a stub that `setting` names is run by our commands, and then by plain git. */
  function runsStub(repo, setting) {
    repo.write('../stub.sh', `#!/bin/sh\necho > "${repo.path('../ran')}"\nexit 1\n`);
    repo.git('config', setting, repo.path('../stub.sh').replaceAll('\\', '/'));
    for (const command of COMMANDS) repo.run(command);
    const byUs = repo.exists('../ran');
    spawnSync('git', ['ls-files'], { cwd: repo.root, env: repo.env });
    return [byUs, repo.exists('../ran')];
  }

  test('a file-system monitor', () => expect(runsStub(makeRepo(HELPERS), 'core.fsmonitor')).toEqual([false, true]));

  test("a partial clone's transport", () => {
    const repo = makeRepo({ 'away/file': '', top: '' });
    repo.git('sparse-checkout', 'set', '--cone', '--sparse-index', 'other');
    const tree = repo.git('rev-parse', 'HEAD:away').trim();
    repo.git('remote', 'add', 'origin', repo.base);
    repo.git('config', 'remote.origin.promisor', 'true');
    repo.git('config', 'protocol.file.allow', 'always');
    rmSync(repo.path(`.git/objects/${tree.slice(0, 2)}/${tree.slice(2)}`));
    expect(runsStub(repo, 'remote.origin.uploadpack')).toEqual([false, true]);
  });
});

test.each([
  ['a plain clone', ['clone', '.', '../x'], 'x/.git', 'x'],
  ['a bare repository', ['clone', '--bare', '.', '../x.git'], 'x.git', undefined],
  ['proj/.bare', ['clone', '--bare', '.', '../proj/.bare'], 'proj/.bare', undefined],
  ['a bare proj/.git', ['clone', '--bare', '.', '../proj/.git'], 'proj/.git', undefined],
  ['a separate git folder', ['clone', '--separate-git-dir', '../store', '.', '../x'], 'store', undefined],
  [
    'a submodule',
    ['-c', 'protocol.file.allow=always', 'submodule', 'add', './', 'lib'],
    'repo/.git/modules/lib',
    'repo/lib',
  ],
])('the main checkout of %s', async (_, command, commonDir, main) => {
  const repo = makeRepo(HELPERS);
  repo.git(...command);
  expect(findMainCheckout(repo.path(`../${commonDir}`))).toBe(main && repo.path(`../${main}`));
});

test.each(['doctor', 'explain ls', 'claude --allowlist --yes'])("%s passes on git's safe.directory advice", (args) => {
  const repo = makeRepo();
  const { status, text } = repo.run(args, { env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' } });
  expect([status, text]).toEqual([1, expect.stringContaining('git config --global --add safe.directory ')]);
});

test("as root, all that is made in another user's repository is that user's", () => {
  needs('root', 'chown');
  const repo = makeRepo(HELPERS);
  rmSync(repo.path('.git/info'), { recursive: true });
  spawnSync('chown', ['-R', '1234:4321', repo.base]);
  expect(repo.run('claude codex --preset guardrails --yes', { env: { SUDO_UID: '1234' } }).status).toBe(0);
  const ownerOf = (path) => lstatSync(join(repo.base, path));
  expect(Object.keys(repo.tree()).filter((path) => ownerOf(path).uid !== 1234 || ownerOf(path).gid !== 4321)).toEqual(
    [],
  );
});

test.runIf(process.platform !== 'win32').each([
  ['775', '600'],
  ['2775', '640'],
  ['777', '644'],
])('in a checkout with mode %s, a new settings file gets %s, and the record stays private', (checkout, settings) => {
  const repo = makeRepo();
  chmodSync(repo.root, checkout);
  repo.run('claude --deny acme --yes');
  const modes = [LOCAL, RECORD].map((file) => (lstatSync(repo.path(file)).mode & 0o777).toString(8));
  expect(modes).toEqual([settings, '600']);
});

test('a credential is found in each tracked file that a CLI reads, whatever its name', () => {
  const key = ['k7Qm2x9Zp', 'W4tLb8Rn3Vc6Yd'].join('');
  const hook = { version: 1, hooks: { sessionStart: [{ type: 'command', bash: `acme --token ${key}` }] } };
  const files = {
    '.github/hooks/a[1].json': hook,
    'ci/hooks/b.json': hook,
    '.codex/rules/team.rules': `# API_KEY=${key}\n`,
    '.gemini/policies/team.toml': `# API_KEY=${key}\n`,
    '.opencode/agents/a.md': `---\npermission:\n  edit: deny\n---\nAPI_KEY=${key}\n`,
    '.qwen/agents/a.md': `---\nmcpServers:\n  a:\n    env:\n      API_KEY: ${key}\n---\n`,
    '.claude/settings.json': { env: { API_KEY: key } },
  };
  const repo = makeRepo({ ...files, '.github/copilot/settings.json': { hookDirectories: ['ci/hooks'] } });
  repo.write('.github/hooks/untracked.json', hook);
  const { checks } = repo.run('doctor --json').json();
  const found = checks.filter(({ detail }) => detail.includes('in a tracked file')).map(({ file }) => file);
  expect(new Set(found)).toEqual(new Set(Object.keys(files).map((file) => repo.path(file))));
});
