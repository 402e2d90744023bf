import { expect, test } from 'vitest';
import { cleanups } from '../../../src/analysis/audit/cleanups.ts';
import { cli } from '../../../src/clis/claude/index.ts';
import { snapshotOf } from '../../support/memory.ts';
import { LOCAL } from '../../support/repo.ts';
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
  ...['rm', 'git push origin', 'python3', 'bash ci.sh', 'npx', 'sudo ls'].map((command) => [three(command), []]),
])('%j gets %j', (commands, expected) => {
  const allow = commands.map((command) => `Bash(${command})`);
  const found = cleanups(cli, snapshotOf({ [LOCAL]: rules({ allow }) }));
  const offered = found.map(({ kind, removals, add }) => `${kind} ${removals.length} ${add?.pattern ?? ''}`.trim());
  expect(offered).toEqual(expected);
});
