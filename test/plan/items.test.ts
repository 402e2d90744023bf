import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { PRESETS } from '../../src/policy/presets.ts';
import { HELPERS, LOCAL, makeRepo, RECORD } from '../support/repo.ts';

const rules = (repo) => repo.json(LOCAL).permissions;
const verdict = (repo, args, cwd) => repo.run(['explain', '--json', ...args], { cwd }).json().verdict;
function withPolicy(body, files = {}, options = {}) {
  const repo = makeRepo({ 'sub/a.txt': '', ...files }, options);
  repo.write('policy.json', { version: 1, ...body });
  return repo;
}
const POLICY = 'claude --policy policy.json --yes';

describe('presets', () => {
  test.each(Object.keys(PRESETS))('%s passes doctor --strict, is listed by -h, and fits 80 columns', (name) => {
    const repo = makeRepo();
    const plan = repo.run(`claude --preset ${name} --yes`).stdout.split('\n');
    expect(plan.filter((line) => line.length > 80)).toEqual([]);
    expect(repo.findings()).toEqual([]);
    expect(repo.run('-h').stdout).toContain(`\n  ${name} `);
    expect(PRESETS[name].rules().filter(({ reason }) => !reason)).toEqual([]);
  });

  test('they do what their tables say, all at once', () => {
    const repo = makeRepo(HELPERS);
    const plan = repo.run([
      'claude',
      '--allowlist',
      ...Object.keys(PRESETS).flatMap((name) => ['--preset', name]),
      '--yes',
    ]);
    expect(plan.text).toContain('An agent can run any code through these commands');
    expect(repo.findings()).toEqual([]);
    for (const [call, expected] of [
      [['git push origin main'], 'deny'],
      [['git commit -m x'], 'allow'],
      [['git add -f dist'], 'ask'],
      [['cargo test --all'], 'allow'],
      [['python -m pytest'], 'allow'],
      [['python -c 1'], 'ask'],
      [['git switch -c topic'], 'allow'],
      [['git commit --no-verify -m x'], 'ask'],
      [['--mode', 'bypassPermissions', 'git -C sub push'], 'deny'],
      [['--mode', 'bypassPermissions', 'git stash push --all'], 'ask'],
      [['--mode', 'bypassPermissions', 'git stash push -m wip'], 'allow'],
      [['--read', 'sub/.env.production'], 'deny'],
      [['--read', '.env.example'], 'allow'],
    ]) {
      expect([call, verdict(repo, call)]).toEqual([call, expected]);
    }
  });
});

describe('--except', () => {
  test.each(['git push', 'Bash(git push *)', 'shell(git push:*)'])(
    '%s leaves the row out, and is remembered',
    (row) => {
      const repo = makeRepo();
      repo.run(['claude', '--preset', 'guardrails', '--except', row, '--yes']);
      expect(repo.read(LOCAL)).not.toContain('git push');
      expect([verdict(repo, ['git push']), verdict(repo, ['npm publish'])]).toEqual(['ask', 'deny']);
      expect(repo.findings()).toEqual([]);
      expect(repo.run('claude --preset guardrails').text).toContain('nothing to do');
    },
  );

  test('a released spelling lifts only its own command', () => {
    const repo = makeRepo();
    repo.run(['claude', '--preset', 'guardrails', '--except', 'npm publish', '--except', 'git checkout', '--yes']);
    const calls = ['npm publish', 'cargo publish', 'git checkout -- a', 'git reset HEAD~1 --hard'];
    expect(calls.map((call) => verdict(repo, [call]))).toEqual(['ask', 'deny', 'ask', 'deny']);
  });

  test.each([
    [{ presets: ['guardrails'], ask: ['shell(git push:*)'] }, []],
    [{ ask: ['shell(git push:*)'] }, ['--preset', 'guardrails']],
  ])("it lifts the preset's row, and not the user's own rule in %j", (body, more) => {
    const repo = withPolicy(body);
    for (const except of [['--except', 'git push'], []]) repo.run([...POLICY.split(' '), ...more, ...except]);
    expect([rules(repo).ask.includes('Bash(git push *)'), rules(repo).deny.includes('Bash(git push *)')]).toEqual([
      true,
      false,
    ]);
  });

  test('it asks which is meant of two rules of the user', () => {
    const repo = withPolicy({ ask: ['shell(acme:*)'], deny: ['shell(acme)'] });
    expect(repo.run(`${POLICY} --except acme`)).toMatchObject({
      status: 2,
      text: expect.stringContaining('names both'),
    });
    repo.run([...POLICY.split(' '), '--except', 'deny shell(acme)']);
    expect([rules(repo).ask[0], rules(repo).deny]).toEqual(['Bash(acme *)', undefined]);
  });

  test('it takes out a row that was applied', () => {
    const repo = makeRepo();
    repo.run('claude --preset guardrails --yes');
    repo.run('claude --preset guardrails --except sudo --yes');
    expect(rules(repo).deny).not.toContain('Bash(sudo *)');
  });

  test.each([
    ['--allowlist', 'Edit(**/.git-paw/scripts/**)', /protection/],
    ['--allowlist', '*sweep.sh tell*', /protection/],
    ['--preset=guardrails', 'git setup-cli *--yes*', /protection/],
    ['--preset=git-local', 'git add -f*', /protection/],
    ['--preset=guardrails', 'git puhs', /Did you mean "git push"/],
  ])('%s refuses %s', (item, row, message) => {
    const repo = makeRepo();
    expect(repo.run(['claude', item, '--except', row, '--yes'])).toMatchObject({
      status: 2,
      text: expect.stringMatching(message),
    });
    expect(repo.exists(LOCAL)).toBe(false);
  });
});

describe('--policy', () => {
  test('its paths hold from a subfolder and a worktree, and nowhere else', () => {
    const repo = withPolicy({ allow: ['edit(docs/**)'], deny: ['read(config/prod.yml)'] }, {}, { name: 'a[1] (é)' });
    const nested = repo.worktree('.git-paw/worktrees/w');
    repo.run(POLICY);
    for (const cwd of ['.', 'sub']) {
      expect(verdict(repo, ['--read', repo.path('config/prod.yml')], cwd)).toBe('deny');
      expect(verdict(repo, ['--write', repo.path('docs/a.md')], cwd)).toBe('allow');
    }
    expect(verdict(repo, ['--read', '../config/prod.yml'], `${nested}/sub`)).toBe('deny');
    expect(verdict(repo, ['--write', 'docs/a.md'], 'sub')).toBe('ask');
    expect(verdict(repo, ['--write', repo.path('../a1 (é)/docs/a.md')])).toBe('ask');
  });

  test('a change is out-of-date, and applying again makes the difference', () => {
    const repo = withPolicy({ allow: ['shell(make a:*)', 'shell(make b)'] });
    repo.run('claude --policy ../policy.json --yes', { cwd: 'sub' });
    repo.write('policy.json', { version: 1, allow: ['shell(make b)', 'fetch(docs.example.com)'] });
    expect(repo.findings()).toEqual(['out-of-date']);
    repo.run(POLICY);
    expect([rules(repo).allow, repo.findings()]).toEqual([['Bash(make b)', 'WebFetch(domain:docs.example.com)'], []]);
  });

  test('after a move, doctor fails, applying again mends it, and undo needs no file', () => {
    const repo = withPolicy({ deny: ['edit(infra/**)'] });
    repo.run(POLICY);
    const moved = rules(repo).deny.map((rule) => rule.replace('/repo/', '/repo2/'));
    renameSync(repo.root, `${repo.root}2`);
    repo.root += '2';
    expect([repo.findings(), repo.run('doctor').status]).toEqual([['out-of-date', 'root-moved'], 1]);
    repo.run(POLICY);
    expect([rules(repo).deny.sort(), repo.findings()]).toEqual([moved.sort(), []]);
    expect(verdict(repo, ['--write', '../infra/x'], 'sub')).toBe('deny');
    rmSync(repo.path('policy.json'));
    repo.run(`${POLICY} --undo`);
    expect([repo.exists('.claude'), repo.exists(RECORD)]).toEqual([false, false]);
  });

  test('undoing it keeps what a preset still wants', () => {
    const repo = withPolicy({ presets: ['guardrails'], deny: ['shell(terraform apply:*)'] });
    repo.run(`${POLICY} --preset guardrails`);
    repo.run(`${POLICY} --undo`);
    expect([rules(repo).deny.includes('Bash(sudo *)'), repo.read(LOCAL).includes('terraform apply')]).toEqual([
      true,
      false,
    ]);
  });

  test('a script grant brings its edit deny and its digest; one with a wildcard is not made', () => {
    const repo = withPolicy({ allow: ['shell(./tools/ci.sh:*)', 'shell(./bin/*)'] }, { 'tools/ci.sh': 'echo' });
    expect(repo.run(`${POLICY} --json`).json().notEnforced).toMatchObject([{ rule: 'allow shell(./bin/*)' }]);
    expect(rules(repo)).toMatchObject({
      allow: ['Bash(./tools/ci.sh *)'],
      deny: ['Edit(**/tools/ci.sh)', 'Edit(//**/tools/ci.sh)'],
    });
    expect(repo.findings()).toEqual([]);
    repo.write('tools/ci.sh', 'echo changed');
    expect(repo.findings()).toEqual(['helper-changed']);
  });

  test('blanket grants, outside folders and beaten allows stand out', () => {
    const allow = ['shell(node:*)', { rule: 'shell(git push origin)', reason: 'deploys' }];
    const repo = withPolicy({ allow, deny: ['shell(git push:*)'], directories: ['../specs'] });
    mkdirSync(repo.path('../specs'));
    const { text } = repo.run('claude --policy policy.json --dry-run');
    expect(text).toMatch(/run git push origin deploys.*deny shell\(git push \*\) always beats it/);
    expect(text).toMatch(
      /Look closely ! Blanket grant: shell\(node \*\).* ! The extra folder .*specs is outside this repository/,
    );
  });
});

describe('--add-dir', () => {
  test('it stores the real path, shows the link, and undoes after the folder has gone', () => {
    const repo = makeRepo();
    mkdirSync(repo.path('../specs'));
    symlinkSync(repo.path('../specs'), repo.path('../link'), 'junction');
    expect(repo.run('claude --add-dir ../link --yes').text).toContain('link is a link to it');
    expect(rules(repo)).toEqual({ additionalDirectories: [repo.path('../specs')] });
    rmSync(repo.path('../specs'), { recursive: true });
    repo.run('claude --add-dir ../specs --undo --yes');
    expect(repo.exists(LOCAL)).toBe(false);
  });

  test.each([
    ['missing', /does not exist/],
    ['/', /home folder/],
    ['~', /is your home folder/],
    ['..', /holds your home/],
  ])('it refuses %s', (folder, message) =>
    expect(makeRepo().run(`claude --add-dir ${folder} --yes`)).toMatchObject({
      status: 1,
      text: expect.stringMatching(message),
    }),
  );
});

describe('--mode', () => {
  test("it says what the mode does, and undo brings back the user's value", () => {
    const repo = makeRepo();
    repo.write(LOCAL, '{"permissions":{"defaultMode" : "\\u0070lan"}}');
    const before = repo.tree();
    repo.run('claude --mode acceptEdits --yes');
    expect(repo.run('claude --mode dontAsk --yes').text).toContain('refuses');
    expect(rules(repo).defaultMode).toBe('dontAsk');
    repo.run('claude --mode --undo --yes');
    expect(repo.tree()).toEqual(before);
  });

  test('undo leaves a mode that the user has set since', () => {
    const repo = makeRepo();
    repo.run('claude --mode plan --yes');
    repo.write(LOCAL, { permissions: { defaultMode: 'acceptEdits' } });
    repo.run('claude --undo --yes');
    expect(rules(repo).defaultMode).toBe('acceptEdits');
  });

  test.each([
    ['--mode plan', 'acceptEdits'],
    ['--policy policy.json', 'plan'],
  ])("it stacks on a policy's mode, and undoing %s leaves %s", (item, mode) => {
    const repo = withPolicy({ mode: 'acceptEdits' });
    repo.write(LOCAL, { permissions: { defaultMode: 'default' } });
    const before = repo.tree();
    expect(repo.run(`${POLICY} --mode plan`).status).toBe(2);
    repo.run(POLICY);
    repo.run('claude --mode plan --yes');
    expect(repo.findings()).toEqual([]);
    repo.run(`claude ${item} --undo --yes`);
    expect(rules(repo).defaultMode).toBe(mode);
    repo.run('claude --undo --yes');
    expect(repo.tree()).toEqual(before);
  });

  test('one undo takes back a whole stack', () => {
    const repo = withPolicy({ mode: 'acceptEdits' });
    const before = repo.tree();
    for (const args of [POLICY, 'claude --mode plan --yes', 'claude --undo --yes'])
      expect(repo.run(args).status).toBe(0);
    expect(repo.tree()).toEqual(before);
  });
});

test.each([
  ['a whole-disk grant', { allow: ['read'] }, {}, '', 'Blanket grant: read covers any file'],
  [
    'an allow of the user that covers a withheld call',
    {},
    { allow: ['Bash(.git-paw/scripts/sweep.sh *)'] },
    '--allowlist',
    'Your own Bash(',
  ],
])('%s stands out in the plan', (_, policy, permissions, flags, words) => {
  const repo = withPolicy(policy, HELPERS);
  repo.write(LOCAL, { permissions });
  expect(repo.run(`${POLICY} ${flags} --dry-run`).text).toContain(`Look closely ! ${words}`);
});

describe('the hook', () => {
  const hasHook = (repo) => repo.exists(LOCAL) && repo.json(LOCAL).hooks !== undefined;

  test.each([
    ['--allowlist', true],
    ['--deny acme', true],
    ['--ask acme', true],
    ['--preset node', false],
    ['--allowlist --no-hooks', false],
  ])('%s brings it: %s', (item, expected) => {
    const repo = makeRepo(HELPERS);
    repo.run(`claude ${item} --yes`);
    expect(hasHook(repo)).toBe(expected);
  });

  test('it goes with the last item that needs it, and the plan says so', () => {
    const repo = makeRepo(HELPERS);
    repo.run('claude --allowlist --deny acme --preset node --yes');
    repo.run('claude --allowlist --undo --yes');
    expect(hasHook(repo)).toBe(true);
    expect(repo.run('claude --deny acme --undo --yes').text).toContain('Also taken back - hook');
    expect(hasHook(repo)).toBe(false);
  });

  test('without it the unclear spellings ask, and --hooks and its undo switch between the two', () => {
    const repo = makeRepo();
    const state = () => [hasHook(repo), rules(repo).ask.includes('Bash(git checkout *)')];
    repo.run('claude --preset guardrails --no-hooks --yes');
    expect([state(), repo.run('sync --yes').stdout]).toEqual([[false, true], 'There is nothing to do.\n']);
    repo.run('claude --hooks --yes');
    expect(state()).toEqual([true, false]);
    repo.run('claude --hooks --undo --yes');
    expect(state()).toEqual([false, true]);
  });

  test.each([
    ['claude', { '.claude/settings.json': { disableAllHooks: true } }, 'disableAllHooks'],
    ['codex', { '.codex/hooks.json': {} }, 'is tracked'],
  ])("where it would not run in %s, apply goes on and the plan's first lines say why", (cli, files, why) => {
    const { status, text } = makeRepo(files).run(`${cli} --deny acme --yes`);
    expect([status, text.split(' Deny ')[0]]).toEqual([0, expect.stringContaining(why)]);
  });

  test('a Qwen shell allow is written only with it', () => {
    const written = (flags) =>
      JSON.stringify(makeRepo().run(`qwen --preset rust --dry-run --json ${flags}`).json().files);
    expect([written(''), written('--no-hooks')].map((text) => text.includes('cargo test'))).toEqual([true, false]);
  });
});

test('the plan for two presets on six CLIs opens with where they hold, and fits 120 lines', () => {
  const args = 'claude codex copilot gemini opencode qwen --preset guardrails --preset secrets --dry-run';
  const lines = makeRepo().run(args).stdout.split('\n');
  expect([lines[0], lines.length <= 120]).toEqual(['Where the rules hold', true]);
  expect(makeRepo().run(`${args} --verbose`).stdout).toContain('Bash(git push *)');
});

test("one script grant does not stop a policy's other rules", () => {
  const repo = withPolicy({ allow: ['shell(./ci.sh)'], deny: ['shell(acme:*)'] }, { 'ci.sh': '' });
  const { applied, notEnforced } = repo.run('gemini --policy policy.json --yes --json').json();
  expect([applied, notEnforced.map(({ rule }) => rule)]).toEqual([true, ['allow shell(./ci.sh)']]);
});

test('a folder that does not exist is listed, and the rest is applied', () => {
  const repo = withPolicy({ deny: ['shell(acme:*)'], directories: ['../gone'] });
  expect(repo.run(`${POLICY} --json`).json()).toMatchObject({
    applied: true,
    notEnforced: [{ rule: 'directory ../gone' }],
  });
});

test('the file that we write is a policy only for other CLIs', () => {
  const repo = makeRepo();
  repo.write(LOCAL, { permissions: { deny: ['Bash(sudo *)'] } });
  expect(['claude', 'codex'].map((cli) => repo.run(`${cli} --policy ${LOCAL} --yes`).status)).toEqual([2, 0]);
});

test('doctor fails once a file with our entries is tracked', () => {
  const repo = makeRepo();
  repo.run('qwen --preset guardrails --yes');
  repo.git('add', '-f', '.qwen');
  expect(repo.findings()).toContain('file-tracked');
  repo.git('rm', '--cached', '.qwen/settings.json');
  expect(repo.findings()).toEqual([]);
});

test('doctor names a rule of yours that beats an allow of ours, even where one of ours does too', () => {
  const repo = makeRepo({ 'team.yaml': 'version: 1\nallow: [shell(make test)]\ndeny: ["shell(make:*)"]\n' });
  repo.run('claude --policy team.yaml --yes');
  expect(repo.findings()).toEqual([]);
  repo.write('../home/.claude/settings.json', { permissions: { ask: ['Bash(make test *)'] } });
  expect(repo.findings()).toEqual(['rule-shadowed']);
});
