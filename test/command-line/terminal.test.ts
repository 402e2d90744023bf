import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HELPERS, LOCAL, makeRepo, RECORD } from '../support/repo.ts';
import { hasTerminal, runOnTerminal } from '../support/terminal.ts';

const ENTER = '\r';

describe.runIf(hasTerminal)('consent', () => {
  test.each([
    ['y', `y${ENTER}`, 0],
    ['YES', `YES${ENTER}`, 0],
    ['Enter alone', ENTER, 2],
    ['n', `n${ENTER}`, 2],
    ['pasted text', `yarn install${ENTER}`, 2],
    ['y, then Ctrl-C', 'y\x03', 2],
    ['Ctrl-D', '\x04', 2],
    ['F1', `\x1bOP${ENTER}`, 2],
  ])('%s', async (_, keys, status) => {
    const repo = makeRepo(HELPERS);
    const terminal = runOnTerminal(repo, 'claude --allowlist');
    await terminal.sees('[y/N]');
    expect([terminal.text().includes('+ Bash(.git-paw/scripts/broker.sh *)'), repo.exists(LOCAL)]).toEqual([
      true,
      false,
    ]);
    terminal.type(keys);
    expect([await terminal.exit, repo.exists(LOCAL), repo.exists(RECORD)]).toEqual([
      status,
      status === 0,
      status === 0,
    ]);
    expect(terminal.text()).not.toContain('    at ');
  });

  test('a pipe cannot give it', () => {
    const repo = makeRepo(HELPERS);
    expect([repo.run('claude --allowlist', { input: 'y\n' }).status, repo.exists(LOCAL)]).toEqual([2, false]);
  });

  test('a change while the prompt is open is kept, and nothing is written', async () => {
    const repo = makeRepo(HELPERS);
    const terminal = runOnTerminal(repo, 'claude --allowlist');
    await terminal.sees('[y/N]');
    repo.write(LOCAL, { permissions: { allow: ['Bash(make *)'] } });
    const changed = repo.tree();
    terminal.type(`y${ENTER}`);
    expect([await terminal.exit, repo.tree()]).toEqual([1, changed]);
    expect(terminal.text()).toMatch(/changed\s+after\s+the\s+plan/);
  });
});

test.runIf(hasTerminal)('colour follows the terminal and NO_COLOR', async () => {
  const repo = makeRepo(HELPERS);
  const coloured = async (env) => {
    const terminal = runOnTerminal(repo, 'claude --allowlist --dry-run', env);
    await terminal.exit;
    return terminal.raw().includes('\x1b');
  };
  expect([await coloured({}), await coloured({ NO_COLOR: '1' })]).toEqual([true, false]);
  expect(repo.run('claude --allowlist --dry-run').stdout).not.toContain('\x1b');
});

describe('the wizard', () => {
  test.runIf(hasTerminal)('ticks a good set-up for the CLIs that are here, and is done in three answers', async () => {
    const repo = makeRepo({ ...HELPERS, 'Cargo.toml': '', '.claude/settings.json': '{}', 'opencode.json': '{}' });
    const terminal = runOnTerminal(repo, '');
    await terminal.sees('◯   --preset rust');
    expect(terminal.text()).not.toContain('--preset python');
    terminal.type(ENTER);
    await terminal.sees('[y/N]');
    expect(terminal.text()).toMatch(
      /git setup-cli claude .*opencode.* --allowlist --preset guardrails --preset secrets --learn\n/,
    );
    terminal.type(`y${ENTER}`);
    await terminal.sees('~/.config/opencode');
    expect(readdirSync(repo.home)).toEqual([]);
    await terminal.sees('[y/N]', terminal.text().indexOf('~/.config/opencode'));
    terminal.type(`y${ENTER}`);
    expect(await terminal.exit).toBe(0);
    expect(repo.json(RECORD).items.map(({ id }) => id)).toEqual(
      expect.arrayContaining(['allowlist', 'preset:secrets', 'hooks']),
    );
    expect(repo.exists('../home/.local/state/git-setup-cli/record.json')).toBe(true);
  });

  test.runIf(hasTerminal)('says where to run in a worktree, before it asks anything', async () => {
    const repo = makeRepo();
    const terminal = runOnTerminal({ ...repo, root: repo.worktree('../sibling') }, '');
    expect([await terminal.exit, terminal.text().includes('What should')]).toEqual([1, false]);
    expect(terminal.text()).toContain(repo.root);
  });

  test('prints usage without a terminal', () => {
    expect(makeRepo().run('')).toMatchObject({ status: 2, stderr: expect.stringContaining('usage: git setup-cli') });
  });
});
