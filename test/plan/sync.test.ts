import { rmSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { after, carriedOut, filesOf, snapshotOf } from '../../scripts/fuzz/memory.ts';
import { loadCli } from '../../src/clis/index.ts';
import { proposeSync } from '../../src/plan/items/sync.ts';
import { HELPERS, LOCAL, makeRepo, RECORD } from '../support/repo.ts';

const TEAM = '.setup-cli.yaml';
const TOKEN = ['ghp', 'A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8'].join('_');
const MINE = { allow: ['Bash(make *)'], deny: ['Bash(dropit *)'] };
const permissions = (repo) => repo.json(LOCAL).permissions;
const policy = (body) => JSON.stringify({ version: 1, ...body });
const waiting = (repo, args = 'sync --yes') =>
  repo
    .run(`${args} --json`)
    .json()
    .waiting.map(({ change }) => change);

function applied(args = 'claude --deny acme', mine = MINE) {
  const repo = makeRepo(HELPERS);
  repo.write(LOCAL, { permissions: mine });
  expect(repo.run(`${args} --yes`).status).toBe(0);
  return repo;
}

test('with nothing to do it prints one line, and writes nothing', () => {
  for (const repo of [makeRepo(), applied('claude codex gemini --preset guardrails --preset node')]) {
    const before = repo.tree();
    expect(repo.run('sync --yes')).toMatchObject({ status: 0, stdout: 'There is nothing to do.\n', stderr: '' });
    expect(repo.tree()).toEqual(before);
  }
});

test('with no CLI to apply it to, an item that is named fails, and the team policy alone does not', () => {
  const repo = makeRepo({ [TEAM]: policy({ deny: ['shell(acme:*)'] }) });
  expect(repo.run('sync --yes').status).toBe(0);
  const { status, stderr } = repo.run(`sync --yes --strict --policy ${TEAM}`);
  expect([status, stderr]).toEqual([1, expect.stringContaining('no agent CLI is on PATH')]);
});

test('it restores every item for every CLI after git clean', () => {
  const repo = makeRepo(HELPERS);
  repo.run('claude codex copilot gemini opencode qwen --preset guardrails --preset node --yes');
  repo.run('claude --allowlist --mode plan --yes');
  const rules = () => Object.values(permissions(repo)).flat().sort();
  const [files, before] = [Object.keys(repo.tree()), rules()];
  repo.git('clean', '-fdxq');
  expect(repo.run('sync').status).toBe(2);
  expect(repo.run('sync --yes').status).toBe(0);
  expect([Object.keys(repo.tree()), rules()]).toEqual([files, before]);
});

describe("the user's own rules", () => {
  test('are kept privately, without tokens', () => {
    const repo = applied('claude --deny acme', { allow: ['Bash(make *)', `Bash(GH_TOKEN=${TOKEN} gh *)`] });
    expect(repo.read(RECORD)).toContain('Bash(make *)');
    expect(repo.read(RECORD)).not.toContain(TOKEN);
    if (process.platform !== 'win32') expect(statSync(repo.path(RECORD)).mode & 0o777).toBe(0o600);
  });

  test('come back after a branch has tracked the file: a deny with --yes, an allow only when named', () => {
    const repo = makeRepo();
    repo.git('switch', '-qc', 'other');
    repo.commit({ [LOCAL]: '{}' });
    repo.git('switch', '-q', 'main');
    repo.write(LOCAL, { permissions: MINE });
    repo.run('claude --deny acme --yes');
    for (const branch of ['other', 'main']) repo.git('switch', '-q', branch);
    const lost = () =>
      repo
        .run('doctor --json')
        .json()
        .checks.flatMap(({ code, name }) => (code === 'rules-lost' ? name : []));
    expect(lost()).toEqual(['Bash(make *)', 'Bash(dropit *)']);
    expect(waiting(repo)).toEqual(['put back your own Bash(make *)']);
    expect([permissions(repo).allow, permissions(repo).deny[0], lost()]).toEqual([
      undefined,
      'Bash(dropit *)',
      ['Bash(make *)'],
    ]);
    expect(repo.run('sync --dry-run --json').json().files[0].add).toMatchObject([{ value: 'Bash(make *)' }]);
    repo.run(['claude', '--allow', 'make *', '--yes']);
    expect(lost()).toEqual([]);
  });

  test.each([[[false]], [[true, false]]])(
    'come back in their old order and before ours (unattended: %j)',
    async (syncs) => {
      const file = '/repo/.opencode/opencode.jsonc';
      const permission = { '*': 'allow', bash: { 'a *': 'allow', 'a b *': 'deny', 'a b c': 'allow' }, 'ed*': 'ask' };
      let files = await after(filesOf({ [file]: JSON.stringify({ permission }) }), ['opencode'], { deny: ['acme'] });
      const rules = () => JSON.stringify(JSON.parse(files.get(file)).permission);
      const before = rules();
      files.delete(file);
      for (const unattended of syncs) {
        const { plan } = await proposeSync([await loadCli('opencode')], { unattended }, snapshotOf(files));
        files = carriedOut(files, plan);
      }
      expect(rules()).toBe(before);
    },
  );

  test('include the lists under tools', () => {
    const repo = makeRepo();
    repo.write('.gemini/settings.json', { tools: { exclude: ['web_fetch'], allowed: ['glob'] } });
    repo.run('gemini --deny acme --yes');
    repo.git('clean', '-fdxq');
    expect([waiting(repo), repo.json('.gemini/settings.json').tools]).toEqual([
      ['put back your own glob'],
      { exclude: ['web_fetch'] },
    ]);
  });

  test('are not lost when the user deletes one', () => {
    const repo = applied();
    repo.write(LOCAL, { ...repo.json(LOCAL), permissions: { ...permissions(repo), allow: [] } });
    expect([repo.findings(), waiting(repo)]).toEqual([[], []]);
  });

  test.each(['claude --deny other', 'claude --undo'])('outlive %s on the replaced file', (args) => {
    const repo = applied();
    rmSync(repo.path(LOCAL));
    expect(repo.run(`${args} --yes`).text).toContain('2 rules of yours went');
    repo.run('sync --yes');
    expect(permissions(repo).deny).toContain('Bash(dropit *)');
  });

  test('are let go by --prune, which can be undone', () => {
    const repo = applied();
    rmSync(repo.path(LOCAL));
    repo.run('sync --yes');
    repo.run('claude --prune --yes');
    expect(repo.findings()).toEqual([]);
    repo.run('claude --prune --undo --yes');
    expect(permissions(repo).allow).toEqual(MINE.allow);
  });
});

test('undo works once the file is tracked, and leaves that file alone', () => {
  const repo = makeRepo();
  repo.run('claude gemini --deny acme --yes');
  repo.git('add', '-f', LOCAL);
  const text = repo.read(LOCAL);
  expect(repo.run('claude gemini --undo --yes')).toMatchObject({
    status: 0,
    text: expect.stringContaining('git tracks the file now'),
  });
  expect([repo.read(LOCAL), repo.exists('.gemini'), repo.exists('.git/setup-cli')]).toEqual([text, false, false]);
});

describe('sync --yes after a pull', () => {
  const BEFORE = {
    allow: ['shell(make a:*)', 'shell(make b:*)'],
    ask: ['shell(acme list:*)'],
    deny: ['shell(acme purge:*)'],
  };
  function pulled(body, before = BEFORE) {
    const repo = makeRepo({ [TEAM]: policy({ clis: ['claude'], ...before }), 'ci.sh': '', 'sub/a': '' });
    repo.run(`claude --policy ${TEAM} --yes`);
    repo.write(TEAM, policy({ clis: ['claude'], ...before, ...body }));
    return repo;
  }

  test.each([
    [{ allow: [...BEFORE.allow, 'shell(curl:*)'] }, 'add allow shell(curl *)'],
    [{ allow: [...BEFORE.allow, 'shell(./ci.sh)'] }, 'add allow shell(./ci.sh)'],
    [{ deny: [] }, 'drop deny shell(acme purge *)'],
    [{ deny: ['shell(acme purge all:*)'] }, 'drop deny shell(acme purge *)'],
    [{ deny: [], ask: [...BEFORE.ask, 'shell(acme purge:*)'] }, 'drop deny shell(acme purge *)'],
    [{ ask: [] }, 'drop ask shell(acme list *)'],
    [{ mode: 'acceptEdits' }, 'set the mode acceptEdits'],
    [{ directories: ['sub'] }, expect.stringContaining('add the folder')],
  ])('holds back %j', (body, change) => {
    const repo = pulled(body);
    const before = permissions(repo);
    expect(waiting(repo)).toEqual([change]);
    const { allow, ask, deny, ...rest } = permissions(repo);
    expect([allow, ask, deny, rest]).toEqual([
      before.allow,
      expect.arrayContaining(before.ask),
      expect.arrayContaining(before.deny),
      {},
    ]);
    expect([waiting(repo), repo.findings()]).toEqual([[change], ['out-of-date']]);
    expect(waiting(repo, `sync --yes --policy ${TEAM}`)).toEqual([]);
    expect(repo.findings()).not.toContain('out-of-date');
  });

  test.each([undefined, 'bypassPermissions'])('keeps acceptEdits where the mode becomes %s', (mode) => {
    const repo = pulled({ mode }, { mode: 'acceptEdits' });
    expect([waiting(repo).length, permissions(repo).defaultMode]).toEqual([1, 'acceptEdits']);
  });

  test('drops a grant, but not the ask that narrowed it', () => {
    const repo = pulled({ presets: [] }, { presets: ['git-local'], allow: ['shell(git:*)'] });
    expect(waiting(repo)).toContain('drop ask shell(git add -f*)');
    expect([permissions(repo).allow, permissions(repo).ask]).toEqual([
      ['Bash(git *)'],
      expect.arrayContaining(['Bash(git add -f*)']),
    ]);
  });

  test('with an item named, gives it to no further CLI', () => {
    const repo = applied('claude --preset node');
    repo.run('codex --deny acme --yes');
    expect(repo.run('sync --preset node --yes').stdout).toBe('There is nothing to do.\n');
  });

  test("writes no exact ask that Claude Code would put before the user's deny", () => {
    const repo = makeRepo({ [TEAM]: policy({ clis: ['claude'], ask: ['shell(acme purge)', 'shell(other)'] }) });
    repo.write('../home/.claude/settings.json', { permissions: { deny: ['Bash(acme *)'] } });
    repo.run('sync --yes');
    expect(permissions(repo).ask).toContain('Bash(other)');
    expect([repo.run('explain --json acme purge').json().verdict, repo.findings()]).toEqual(['deny', []]);
  });

  test('takes all that tightens', () => {
    const repo = pulled({ allow: ['shell(make a:*)'], ask: [], deny: ['shell(acme:*)'] });
    expect([waiting(repo), repo.findings()]).toEqual([[], []]);
    expect(permissions(repo)).toMatchObject({
      allow: ['Bash(make a *)'],
      deny: expect.arrayContaining(['Bash(acme *)']),
    });
  });

  test.each(['git push', 'npm publish', 'action(sudo)'])("holds back the file's new exception %s", (row) => {
    const repo = pulled({ except: [row] }, { presets: ['guardrails'] });
    const before = permissions(repo).deny;
    expect(waiting(repo)).toEqual([expect.stringMatching(/^drop deny action/)]);
    expect(permissions(repo).deny).toEqual(before);
  });

  test('gives no consent to a new version of a script', () => {
    const repo = applied('claude --allowlist');
    const { scripts } = repo.json(RECORD);
    repo.write('.git-paw/scripts/broker.sh', 'changed');
    expect(waiting(repo)).toEqual(['run the new version of .git-paw/scripts/broker.sh']);
    expect(repo.json(RECORD).scripts).toEqual(scripts);
  });

  test('still restores the rules of a file that now has a mistake, and exits 1', () => {
    const repo = pulled({ denny: [] });
    rmSync(repo.path(LOCAL));
    expect(repo.run('sync --yes')).toMatchObject({ status: 1, stderr: expect.stringContaining('denny') });
    expect(permissions(repo).deny).toContain('Bash(acme purge *)');
  });

  test('does not let one refused CLI hold up the others', () => {
    const repo = makeRepo({ [TEAM]: policy({ clis: ['claude', 'qwen'], ...BEFORE }), '.qwen/settings.json': '{}' });
    expect(repo.run('sync --yes')).toMatchObject({ status: 1, stderr: expect.stringContaining('tracked') });
    expect(permissions(repo).deny).toContain('Bash(acme purge *)');
  });

  test('writes nothing in a linked worktree, and does not fail there', () => {
    const repo = pulled({ deny: ['shell(acme:*)'] });
    const cwd = repo.worktree('../sibling');
    const before = repo.tree();
    expect(repo.run('sync --yes', { cwd })).toMatchObject({
      status: 0,
      text: expect.stringContaining('git -C ../repo setup-cli sync'),
    });
    expect(repo.tree()).toEqual(before);
  });
});

describe('the team policy on a fresh clone', () => {
  const body = { presets: ['guardrails'], allow: ['shell(make:*)'] };

  test('is taken up for the CLIs that it names, all but its allows', () => {
    const repo = makeRepo({ [TEAM]: policy({ clis: ['claude', 'codex'], ...body }) });
    expect(repo.findings()).toEqual(['out-of-date', 'out-of-date']);
    expect(new Set(waiting(repo))).toEqual(new Set(['add allow shell(make *)']));
    expect([permissions(repo).allow, repo.exists('.codex'), repo.exists('.gemini')]).toEqual([undefined, true, false]);
  });

  test.skipIf(process.platform === 'win32')('is for the installed CLIs by default', () => {
    const repo = makeRepo({ [TEAM]: policy(body) });
    repo.run('sync --yes', repo.withOnPath('qwen'));
    expect(new Set(repo.json(RECORD).items.map(({ cli }) => cli))).toEqual(new Set(['qwen']));
  });

  test('gives its asks and denies to run, which says so', () => {
    const repo = makeRepo({ [TEAM]: policy({ deny: ['shell(acme:*)'], allow: ['shell(make:*)'] }) });
    const { files, notes } = repo.run('run claude --json').json();
    expect(JSON.stringify(files)).toContain('Bash(acme *)');
    expect(JSON.stringify(files)).not.toContain('make');
    expect(notes.join()).toContain('This run adds its new asks and denies: deny shell(acme *)');
  });
});
