import { expect, test } from 'vitest';
import { targetsOf } from '../../../src/clis/cli.ts';
import { DIALECTS } from '../../../src/clis/hook-dialects.ts';
import { loadCli } from '../../../src/clis/index.ts';
import { snapshotOf } from '../../support/memory.ts';
import { each, judged } from './support.ts';

const RULES = ['deny shell(acme *)'];

test('our own command asks in every form that can consent', () => {
  const repo = judged(RULES);
  repo.git('config', 'alias.sc', 'setup-cli');
  repo.check({
    ask: [
      ...['git setup-cli claude --undo --yes', 'git setup-cli sync --yes', 'git setup-cli', 'git setup-cli run claude'],
      ...['git -C . setup-cli all --undo', 'git-setup-cli claude --yes', 'npx -y git-setup-cli@latest sync --yes'],
      ...['node dist/git-setup-cli.cjs sync --yes', 'git sc sync --yes', 'git -c alias.x=setup-cli x sync --yes'],
      ...[`script -qc 'git setup-cli sync' /dev/null`, `expect -c 'spawn git setup-cli sync; send "y\\r"'`],
      ...['git setup-cli sync --dry-run --yes', 'git setup-cli claude --deny --dry-run', 'git setup-cli $X'],
      ...['git setup-cli run claude -- -h', 'git setup-cli sync --dry-run $X', 'pnpm dlx git-setup-cli sync --yes'],
    ],
    nothing: [
      ...['git setup-cli doctor', 'git setup-cli list --json', 'git setup-cli diff main', 'git setup-cli -h'],
      ...[`git setup-cli explain 'git setup-cli sync --yes'`, 'git setup-cli claude --allowlist --dry-run'],
      ...['npx git-setup-cli doctor', 'git sc doctor', 'git commit -m "git setup-cli --yes"', 'git log -- setup-cli'],
      ...['cat dist/git-setup-cli.cjs', 'git setup-cli explain "$X"'],
    ],
  });
});

test('a change to what holds the rules asks', () => {
  const repo = judged(RULES, { files: { '.claude/settings.json': '{}', '.claude/agents/a.md': '' } });
  repo.worktree('../sibling');
  repo.write('.git/setup-cli/record.json', {});
  repo.check({
    ask: [
      ...each('write', '.git/setup-cli/a', '.claude/settings.local.json', '.CLAUDE/settings.json'),
      ...each('write', '~/.claude/settings.json', '~/.local/state/git-setup-cli/a', '../sibling/.claude/settings.json'),
      ...[
        'rm -r .claude',
        'cp -r ../sibling/.claude .',
        'mv ../sibling/.claude .',
        'mv .claude x',
        'rm -rf .git/setup-cli',
        'cd .git && echo > setup-cli/record.json',
      ],
      ...['sed -i s/a/b/ .claude/settings.json', 'git clean -fdx', 'git stash --all', 'chmod 0 .git/setup-cli'],
      ...['find .git -name record.json -delete', `find . -name '*.json' -delete`, 'rsync -a x/ .claude/'],
      ...['git restore -s other .claude', 'chown nobody .git'],
      ...['claude --bare -p x', 'npx @anthropic-ai/claude-code --safe-mode', 'CLAUDE_CODE_SIMPLE=1 claude'],
      `claude --settings '{"disableAllHooks":true}'`,
    ],
    nothing: [
      ...each('write', '.claude/agents/a.md', 'test/fixtures/.claude/settings.json', '.gemini/settings.json'),
      ...['cat .git/setup-cli/record.json', 'rm -r .claude/agents', 'git clean -fd', 'git clean -ndx', 'git stash -u'],
      ...[
        'git clean -fdx dist',
        `find . -name '*.pyc' -delete`,
        'chmod 755 .',
        'claude -p "what is --bare"',
        'git init --bare x',
        'tar xf a.tar',
        'cp -r ../sibling/. .',
        'cp -r a .claude/agents',
        'mkdir -p .claude',
      ],
    ],
  });
  expect(repo.answer('touch .claude/settings.json', { start: 'sub', cwd: 'sub' })?.effect).toBe('ask');
});

test.each([
  ['codex', ['.codex/config.toml', '.codex/rules/a.rules', '~/.codex/hooks.json'], 'codex -c features.hooks=false'],
  ['codex', ['.codex/hooks.json', '~/.codex/config.toml'], 'codex exec --disable hooks x'],
  ['copilot', ['.github/hooks/git-setup-cli.json', '.claude/settings.json'], 'COPILOT_HOME=x copilot'],
  ['gemini', ['.gemini/settings.json', '.gemini/setup-cli.toml', '~/.gemini/trustedFolders.json'], 'gemini --acp'],
  ['opencode', ['.opencode/opencode.jsonc', '.opencode/plugins/a.js', 'opencode.json'], 'opencode run --pure x'],
  ['qwen', ['.qwen/settings.json', '~/.qwen/settings.json'], 'qwen --safe-mode'],
])('%s: %s', (cli, files, line) => {
  const effect = cli === 'copilot' || cli === 'qwen' ? 'ask' : 'deny';
  judged(RULES).check({ [effect]: [...each('write', ...files), line], nothing: [`${cli} --version`] }, { cli });
});

test.each(Object.keys(DIALECTS))('every file that we write for %s is guarded', async (name) => {
  const [cli, repo] = [await loadCli(name), judged(RULES)];
  const place = snapshotOf({}, { scope: 'global', home: repo.home, cwd: repo.root });
  const files = [...targetsOf(cli), ...targetsOf(cli, place)].map(({ file }) => file.replace('<git>', '.git'));
  expect(each('write', ...files).filter((call) => !repo.answer(call, { cli: name }))).toEqual([]);
});

test('a checkout under /dev/shm is guarded like any other', () => {
  const { disk } = snapshotOf({ '/dev/shm/repo/.git/HEAD': '' });
  const where = { start: '/dev/shm/repo', cwd: '/dev/shm/repo', disk };
  const answer = (line) => judged(RULES).answer(line, where)?.effect;
  expect(['echo >.claude/settings.local.json', 'echo >/dev/tty1'].map(answer)).toEqual(['ask', undefined]);
});
