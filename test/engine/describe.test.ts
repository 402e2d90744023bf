import { expect, test } from 'vitest';
import { actionsGrantedBy, actionsOfExamples } from '../../src/engine/actions/granted.ts';
import { blanketReason } from '../../src/engine/blanket.ts';
import { shapeOf } from '../../src/engine/effects/pattern.ts';
import { commandsUnder, describeCommand } from '../../src/engine/programs/describe.ts';
import { knownPrograms, rowOf } from '../../src/engine/programs/table.ts';

test.each([
  ['', 'gh pr view', '12 --json title'],
  ['', 'git -C a stash list', ''],
  ['', 'npm run build', '-- --watch'],
  ['', 'pnpm --filter api test', 'a.ts'],
  ['', 'cargo test', 'parser'],
  ['', 'just check', 'a'],
  ['', 'aws ec2 describe-instances', '--region a'],
  ['', 'cat', 'notes'],
  ['', 'acme', '--level high'],
  ['', 'node tools/a.js', 'b'],
  ['uv run --with rich', 'pytest', '-q tests/a.py'],
  ['python -m', 'pytest', '-q'],
  ['mise exec --', 'go test', './...'],
  ['rtk', 'git status', '-s'],
  ['timeout 5 env A=1 bundle exec', 'rspec', 'spec/a.rb'],
])('[%s] [%s] [%s]', (...parts) => {
  const { launcher, command, rest } = describeCommand(parts.join(' ').trim().split(' '));
  expect([launcher, command, rest].map((words) => words.join(' '))).toEqual(parts);
});

test.each([
  ['gh pr view 1', true],
  ['rtk git log', true],
  ['git log --output=a', false],
  ['git -c core.pager=x log', false],
  ['gh pr create', false],
  ['acme list', false],
])('whether %s only reads', (line, reads) => expect(describeCommand(line.split(' ')).onlyReads).toBe(reads));

test('the siblings of a reader only read, with any arguments', () => {
  expect(describeCommand(['gh', 'pr', 'view']).siblings).toEqual(
    expect.arrayContaining(['gh pr checks', 'gh run list']),
  );
  expect(describeCommand(['git', 'status']).siblings.filter((name) => /^git (log|grep|reflog)$/.test(name))).toEqual(
    [],
  );
  expect(describeCommand(['gh', 'pr', 'merge']).siblings).toEqual([]);
});

const actions = (pattern) => [...new Set(actionsGrantedBy(pattern).map(({ action }) => action))].sort().join(' ');

test.each([
  ['rm *', 'erase-history remove-wide'],
  ['rm -rf ~/*', 'remove-wide'],
  ['git push --force *', 'push'],
  ['git push origin main', 'push'],
  ['git pu*', 'push'],
  // The first star also takes `a reflog expire`.
  ['git -C * push *', 'discard erase-history push'],
  ['git *', 'discard drop erase-history push'],
  ['git checkout *', 'discard'],
  ['git branch *', 'drop'],
  ['rtk git stash *', 'drop'],
  ['gh api *', 'destroy merge publish'],
  ['gh api repos/*', 'destroy'],
  ['gh pr *', 'merge'],
  ['npm*', 'publish'],
  ['uv run twine *', 'publish'],
  ['kubectl -n prod *', 'destroy'],
  ['aws ec2 *', 'destroy'],
  ['sudo apt install *', 'sudo'],
])('%s hands over %s', (pattern, expected) => expect(actions(pattern)).toBe(expected));

test.each([
  ...['git status *', 'git commit *', 'git add *', 'git stash list *', 'git log*', 'npm test *', 'npm run *', 'ls *'],
  ...[
    'rm -rf dist',
    'rm -rf build/*',
    'rm -rf /tmp/*',
    'find *',
    'cp *',
    'gh pr view *',
    'aws s3 ls *',
    'cargo test *',
  ],
  ...['kubectl get *', 'git push --dry-run', 'make *', 'constructor *'],
])('%s hands over nothing', (pattern) => expect(actions(pattern)).toBe(''));

test("a pattern's shape hides no action or blanket grant that its own words hand over", () => {
  const starts = [
    'git',
    'git -c alias.a=push',
    'npm run',
    'npx',
    'aws ec2',
    'redis-cli',
    'rm -rf',
    'dd',
    'find',
    'acme',
  ];
  const more = ['python', 'python manage.py', 'uv run', 'pnpm', 'rake', 'docker compose', 'tar cf', 'env A=1', 'cp a'];
  const words = ['a', 'a/b.c', 'push', 'flush', 'flushall', 'delete-vpc', 'db:drop', 'git-push', 'of=/dev/sda', '.git'];
  const patterns = [...starts, ...more].flatMap((start) =>
    words.flatMap((word) => ['', ' *', ' a --force', ' -delete'].map((end) => `${start} ${word}${end}`)),
  );
  expect(patterns.filter((pattern) => actionsGrantedBy(pattern).length !== actionsOfExamples(pattern).length)).toEqual(
    [],
  );
  const isBlanket = (pattern) => blanketReason({ effect: 'allow', tool: 'shell', pattern }) !== undefined;
  const ends = [' *', ' a*', ' a *', ' a/b.py *', ' a.test *', ' -c *', ' --x=a *', ' -m a *', ' a -- *', ' help *'];
  const everyCommand = knownPrograms().flatMap((name) => commandsUnder(rowOf(name), [name]));
  const open = everyCommand.flatMap(({ path }) => ends.map((end) => path.join(' ') + end));
  expect([...patterns, ...open].filter((pattern) => isBlanket(pattern) && !isBlanket(shapeOf(pattern)))).toEqual([]);
});

test('a number at the end makes a version of a program, but not of a subcommand', () => {
  expect(['python3.12 mine', 'make task12'].map(shapeOf)).toEqual(['python3.12 _', '_ _']);
});
