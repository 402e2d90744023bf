import { chmodSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HELPERS, LOCAL, makeRepo, RECORD } from '../support/repo.ts';

const S = '.git-paw/scripts';
const SWEEP = 'snapshot capture status worktrees-status inbox detect-stuck stuck-eval status-publish learn events';
const TABLE = {
  allow: [
    `Bash(${S}/broker.sh *)`,
    `Bash(${S}/docs-fetch.sh find *)`,
    ...SWEEP.split(' ').map((x) => `Bash(${S}/sweep.sh ${x} *)`),
  ],
  ask: [
    `Bash(${S}/sweep.sh approve *)`,
    'Edit(**/.git-paw/config.toml)',
    'Bash(*sweep.sh approve*)',
    'Bash(*sweep.sh tell*)',
    'Bash(mv *.git-paw*)',
    'Bash(git mv *.git-paw*)',
    'Bash(git setup-cli *--yes*)',
    'Bash(git * setup-cli *--yes*)',
    'Bash(git-setup-cli *--yes*)',
  ].flatMap((rule) => (rule.startsWith('Bash') ? [rule, rule.replace('Bash', 'PowerShell')] : rule)),
  deny: ['Edit(**/.git-paw/scripts/**)', 'Edit(//**/.git-paw/scripts/**)', 'Edit(//**/.git-paw/config.toml)'],
};
const APPLY = 'claude --allowlist --yes';
const posix = process.platform !== 'win32';

test('it writes the fixed table, out of sight of git, from any subfolder', () => {
  const repo = makeRepo({ ...HELPERS, 'sub/a.txt': '' });
  expect(repo.run(APPLY, { cwd: 'sub' }).status).toBe(0);
  expect(repo.json(LOCAL)).toEqual({ permissions: TABLE, hooks: { PreToolUse: [expect.anything()] } });
  expect(repo.read('.git/info/exclude').endsWith('\n/.claude/settings.local.json\n')).toBe(true);
  expect(repo.git('status', '--porcelain')).toBe('');
  if (posix) expect([LOCAL, RECORD].map((file) => statSync(repo.path(file)).mode & 0o777)).toEqual([0o600, 0o600]);
});

test('no grant covers a withheld subcommand', () => {
  const repo = makeRepo(HELPERS);
  repo.run(APPLY);
  const sweep = 'approve tell verified feedback-gate conflict-ack answer advanced-main classify'.split(' ');
  const verdict = (command) => repo.run(['explain', '--json', `${S}/${command} x`]).json().verdict;
  expect(verdict('sweep.sh status')).toBe('allow');
  for (const command of ['docs-fetch.sh get', ...sweep.map((name) => `sweep.sh ${name}`)])
    expect(verdict(command)).toBe('ask');
});

describe('the plan', () => {
  test('fits 80 columns, gives reasons, and writes nothing in a dry run', () => {
    const repo = makeRepo(HELPERS);
    const before = repo.tree();
    const { status, stdout, text } = repo.run('claude --allowlist --dry-run --yes');
    expect(status).toBe(0);
    expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([]);
    expect(text).toContain('docs-fetch.sh get reads any URL or file');
    expect(text).toContain(`+ ${TABLE.allow[0]}`);
    expect(repo.tree()).toEqual(before);
  });

  test('says when there are no helpers', () => {
    expect(makeRepo().run('claude --allowlist --dry-run').text).toContain('no such helpers');
  });

  test('is one document with --json, also when nothing is written', () => {
    const repo = makeRepo(HELPERS);
    const refused = repo.run('claude --allowlist --json');
    expect([refused.status, refused.json().applied]).toEqual([2, false]);
    const { applied, files, notEnforced } = repo.run(`${APPLY} --json`).json();
    expect([applied, notEnforced]).toEqual([true, []]);
    expect(files.filter(({ path }) => !path.includes('/hook.')).map(({ path, action }) => [path, action])).toEqual([
      [LOCAL, 'create'],
      ['.git/info/exclude', 'modify'],
    ]);
    expect(files[0].add[0]).toMatchObject({ key: 'permissions.allow', value: TABLE.allow[0] });
    expect(repo.run('nope --allowlist --json').json().error.message).toContain('unknown CLI');
  });
});

describe('what the user holds', () => {
  test('is neither doubled nor recorded, in any equal spelling', () => {
    const repo = makeRepo(HELPERS);
    repo.write(LOCAL, { permissions: { allow: [`Bash(${S}/broker.sh:*)`] } });
    expect(repo.run(APPLY).text).toContain('You already hold');
    expect(repo.json(LOCAL).permissions.allow).toEqual([`Bash(${S}/broker.sh:*)`, ...TABLE.allow.slice(1)]);
    expect(repo.json(RECORD).entries.map(({ value }) => value)).not.toContain(TABLE.allow[0]);
  });

  test('leaves nothing to do, and nothing to ask, if it is the whole table', () => {
    const repo = makeRepo(HELPERS);
    repo.write(LOCAL, { permissions: TABLE });
    const before = repo.tree();
    expect(repo.run('claude --allowlist --no-hooks')).toMatchObject({
      status: 0,
      text: expect.stringContaining('nothing to do'),
    });
    expect(repo.tree()).toEqual(before);
  });

  test.runIf(posix)('keeps its mode, and bytes that are not UTF-8', () => {
    const repo = makeRepo(HELPERS);
    repo.write(LOCAL, Buffer.from('{"note":"caf\xe9"}', 'latin1'));
    chmodSync(repo.path(LOCAL), 0o444);
    repo.run(APPLY);
    expect(repo.tree()[`repo/${LOCAL}`]).toMatch(/^100444 \{"note":"caf\xe9","permissions"/);
  });
});

describe('running it again', () => {
  test('has nothing to do', () => {
    const repo = makeRepo(HELPERS);
    repo.run(APPLY);
    const before = repo.tree();
    expect(repo.run('claude --allowlist')).toMatchObject({ status: 0, text: expect.stringContaining('nothing to do') });
    expect(repo.tree()).toEqual(before);
  });

  test('restores a missing entry', () => {
    const repo = makeRepo(HELPERS);
    repo.run(APPLY);
    repo.write(LOCAL, { ...repo.json(LOCAL), permissions: { ...TABLE, allow: TABLE.allow.slice(0, -1) } });
    expect(repo.findings()).toEqual(['entry-missing']);
    repo.run(APPLY);
    expect([repo.json(LOCAL).permissions, repo.findings()]).toEqual([TABLE, []]);
  });

  test('brings an older table up to date', () => {
    const repo = makeRepo(HELPERS);
    const before = repo.tree();
    repo.run(APPLY);
    for (const file of [LOCAL, RECORD])
      repo.write(file, repo.read(file).replaceAll('sweep.sh events', 'sweep.sh retired'));
    expect(repo.run('doctor').text).toContain('write 1 more entry and remove 1 entry');
    repo.run(APPLY);
    expect([repo.json(LOCAL).permissions, repo.findings()]).toEqual([TABLE, []]);
    repo.run('claude --undo --yes');
    expect(repo.tree()).toEqual(before);
  });

  test('asks consent for a helper version that is new in any worktree', () => {
    const repo = makeRepo(HELPERS);
    const worktree = repo.worktree('../sibling');
    repo.run(APPLY);
    repo.write(`${worktree}/${S}/broker.sh`, 'echo changed');
    expect(repo.findings('', { cwd: worktree })).toEqual(['helper-changed']);
    expect(repo.run('claude --allowlist').status).toBe(2);
    expect(repo.run(APPLY).text).toMatch(/sha256:\w+ \S*sibling\S*broker.sh/);
    expect(repo.findings()).toEqual([]);
    expect(repo.json(RECORD).scripts[`${S}/broker.sh`]).toHaveLength(2);
  });
});

describe('doctor', () => {
  const state = (repo) =>
    repo
      .run('doctor --json')
      .json()
      .checks.find(({ name }) => name === '--allowlist');

  test('judges by the settings file, not by the record', () => {
    const repo = makeRepo(HELPERS);
    expect(state(repo)).toMatchObject({
      code: 'not-applied',
      status: 'ok',
      detail: expect.stringContaining('2.1.358'),
    });
    repo.write(LOCAL, { permissions: TABLE });
    expect(state(repo).code).toBe('applied');
    repo.write(LOCAL, {});
    repo.run(APPLY);
    repo.write(LOCAL, {});
    expect(state(repo).code).toBe('not-applied');
  });

  test("finds git-paw's own table out of date, and exits 1 for that only with --strict", () => {
    const repo = makeRepo(HELPERS);
    repo.write(LOCAL, {
      permissions: { allow: TABLE.allow, ask: TABLE.ask.slice(0, 2), deny: TABLE.deny.slice(0, 1) },
    });
    const before = repo.tree();
    expect(repo.findings()).toEqual(['out-of-date']);
    const { files } = repo.run('claude --allowlist --no-hooks --dry-run --json').json();
    const more = files.find(({ path }) => path.endsWith('settings.local.json')).add.length;
    expect(repo.run('doctor')).toMatchObject({ status: 0, text: expect.stringContaining(`${more} more entries`) });
    expect(repo.run('doctor --strict').status).toBe(1);
    expect(repo.tree()).toEqual(before);
    repo.run(APPLY);
    expect(repo.run('doctor --strict').status).toBe(0);
  });

  test('fails on a lost protection, until it is applied again', () => {
    const repo = makeRepo(HELPERS);
    repo.run(APPLY);
    repo.write(LOCAL, { ...repo.json(LOCAL), permissions: { ...TABLE, deny: [] } });
    expect(repo.findings()).toContain('protection-missing');
    expect(repo.run('doctor').status).toBe(1);
    repo.run(APPLY);
    expect(repo.findings()).toEqual([]);
  });

  test('notices that git no longer ignores the file', () => {
    const repo = makeRepo(HELPERS);
    repo.run(APPLY);
    repo.write('.git/info/exclude', '');
    expect(repo.findings()).toEqual(['entry-missing']);
    repo.run(APPLY);
    expect(repo.findings()).toEqual([]);
  });

  test("suggests git-paw-skills for git-paw 0.20's layout", () => {
    const repo = makeRepo({ '.git-paw/skills/coordination/scripts/broker.sh': '' });
    expect(repo.run('doctor').text).toContain('git setup-cli claude --preset git-paw-skills');
    expect(makeRepo(HELPERS).run('doctor').text).not.toContain('--preset git-paw-skills');
  });
});

test('a remedy works as it is printed, from a worktree too', () => {
  const repo = makeRepo(HELPERS);
  const cwd = repo.worktree('.git-paw/worktrees/a');
  repo.run(APPLY);
  repo.write(`${cwd}/${S}/sweep.sh`, 'changed');
  const { remedy } = repo.run('doctor --json', { cwd }).json().checks[0];
  const [, folder, args] = /`git -C (\S+) setup-cli (.*)`/.exec(remedy);
  repo.run(`${args} --yes`, { cwd: `${cwd}/${folder.replaceAll("'", '')}` });
  expect(repo.findings('', { cwd })).toEqual([]);
});
