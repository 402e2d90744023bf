import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HELPERS, LOCAL, makeRepo } from '../support/repo.ts';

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

describe.skipIf(process.platform === 'win32')('finding the repository', () => {
  /** Puts a git first on PATH that logs each subcommand, after running `prelude`. */
  function spyOnGit(repo, prelude = '') {
    const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    repo.write('../bin/git.sh', `#!/bin/sh\n${prelude}\necho "$1" >> ${repo.base}/log\nexec ${real} "$@"\n`);
    symlinkSync('git.sh', repo.path('../bin/git'));
    return { env: { PATH: `${repo.path('../bin')}:${repo.env.PATH}` } };
  }

  test.each([
    ['takes no process of its own', '', ['ls-files']],
    ['works with a git that traces nothing', 'unset GIT_TRACE_SETUP', ['ls-files', 'rev-parse']],
  ])('%s', (_, prelude, calls) => {
    const repo = makeRepo({ ...HELPERS, 'sub/file': '' });
    repo.run('claude --allowlist --yes');
    expect(repo.run('doctor', { ...spyOnGit(repo, prelude), cwd: 'sub' }).text).toMatch(/ applied --allowlist/);
    expect(repo.read('../log').trim().split('\n')).toEqual(calls);
  });

  test("is not misled by a folder whose name looks like git's trace", () => {
    const lines = ['git_dir: .git', 'git_common_dir: .git', 'worktree: /', 'cwd: /'];
    const name = `x\n${lines.map((line) => `setup: ${line}\n`).join('')}y`;
    const repo = makeRepo({ ...HELPERS, [`${name}/file`]: '' });
    roundTrip(repo, { cwd: name, env: { GIT_DIR: repo.path('.git'), GIT_WORK_TREE: repo.root } });
  });

  test("a damaged index is named without git's trace", () => {
    const repo = makeRepo(HELPERS);
    repo.write('.git/index', 'broken');
    const { status, text } = repo.run('doctor');
    expect([status, text]).toEqual([1, expect.stringMatching(/cannot list the tracked files: fatal: .*index/)]);
  });

  test('leaves no trace switch for a CLI that `run` starts', () => {
    const repo = makeRepo();
    repo.write('../bin/claude.sh', '#!/bin/sh\nenv\n');
    symlinkSync('claude.sh', repo.path('../bin/claude'));
    const { stdout } = repo.run('run claude', { env: { PATH: `${repo.path('../bin')}:${repo.env.PATH}` } });
    expect(stdout).toContain('HOME=');
    expect(stdout).not.toContain('GIT_TRACE');
  });
});
