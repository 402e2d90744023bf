import { expect, test } from 'vitest';
import { cleanups } from '../../../src/analysis/audit/cleanups.ts';
import { cli } from '../../../src/clis/claude/index.ts';
import { snapshotOf } from '../../support/memory.ts';
import { LOCAL, makeRepo } from '../../support/repo.ts';
import { hasTerminal, runOnTerminal } from '../../support/terminal.ts';
import { rules } from './support.ts';

const three = (command) => ['a', 'b', 'c'].map((name) => `${command} src/${name}`);

test.each([
  [['npm test', 'cargo build --release', 'git add *'], []],
  [['kill 48213'], ['one-off 1']],
  [['git commit -m "Fix the login"'], ['one-off 1']],
  [
    ['cat /tmp/out.log', 'git show 3f2a9c1d'],
    ['one-off 1', 'one-off 1'],
  ],
  [['node *'], ['blanket 1']],
  [three('cargo test'), ['family 3 cargo test *']],
  [three('uv run pytest'), ['family 3 uv run pytest *']],
  [three('cargo test').slice(1), []],
  [three('git commit -m'), ['family 3 git commit *']],
  [three('tracker close'), ['family 3 tracker close *']],
  ...['npm run deploy', 'git config', 'git rebase', 'pnpm add', 'make test'].map((command) => [three(command), []]),
  ...['rm', 'git push origin', 'python3', 'bash ci.sh', 'npx', 'sudo ls'].map((command) => [three(command), []]),
])('%j gets %j', (commands, expected) => {
  const allow = commands.map((command) => `Bash(${command})`);
  const found = cleanups(cli, snapshotOf({ [LOCAL]: rules({ allow }) }));
  const offered = found.map(({ kind, removals, add }) => `${kind} ${removals.length} ${add?.pattern ?? ''}`.trim());
  expect(offered).toEqual(expected);
});

test.runIf(hasTerminal)(
  'on a terminal a ticked family gives way to its prefix, and --yes alone leaves it',
  async () => {
    const repo = makeRepo();
    const allow = [...three('cargo test'), 'kill 48213'].map((command) => `Bash(${command})`);
    repo.write(LOCAL, rules({ allow }));
    const before = repo.read(LOCAL);
    repo.run('claude --prune --yes');
    expect(repo.read(LOCAL)).toBe(before);
    const terminal = runOnTerminal(repo, 'claude --prune');
    await terminal.sees('kill 48213');
    terminal.type(' \r');
    await terminal.sees('[y/N]');
    terminal.type('y\r');
    expect(await terminal.exit).toBe(0);
    expect(repo.json(LOCAL).permissions.allow).toEqual(['Bash(kill 48213)', 'Bash(cargo test *)']);
    await terminal.sees("--prune --allow 'shell(cargo test *)' --undo");
    repo.run(['claude', '--prune', '--allow', 'shell(cargo test *)', '--undo', '--yes']);
    expect(repo.read(LOCAL)).toBe(before);
  },
);
