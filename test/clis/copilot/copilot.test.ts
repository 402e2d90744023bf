import { describe, expect, test } from 'vitest';
import { grantOf } from '../../../src/clis/copilot/allows.ts';
import { makeRepo } from '../../support/repo.ts';

const CONFIG = '../home/.copilot/config.json';
const POLICY = { version: 1, allow: ['shell(foo:*)'], deny: ['shell(foo deny:*)', 'read(**/.env)'] };
const APPLY = 'copilot --policy policy.json --yes';
const OFF = { disableAllHooks: true };

function applied() {
  const repo = makeRepo({ 'policy.json': POLICY });
  repo.write(CONFIG, { trustedFolders: [repo.base] });
  expect(repo.run(APPLY).status).toBe(0);
  return repo;
}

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
    const repo = applied();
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
