import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LOCAL, makeRepo, RECORD } from '../../support/repo.ts';

function remember(repo, commands, file = 'a') {
  const record = (command, id) => ({
    cwd: repo.root,
    message: { content: [{ type: 'tool_use', id: String(id), name: 'Bash', input: { command } }] },
  });
  repo.write(
    `${repo.home}/.claude/projects/p/${file}.jsonl`,
    commands.map((...one) => JSON.stringify(record(...one))).join('\n'),
  );
}

const allows = (repo) => repo.json(LOCAL).permissions.allow;

test("doctor suggests a language's preset only until rules are learned", () => {
  const repo = makeRepo({ 'package.json': { scripts: { lint: 'eslint .' } } });
  expect(repo.run('doctor').text).toContain('--preset node');
  repo.run('claude --learn --yes');
  expect(repo.run('doctor').text).not.toContain('--preset node');
});

test('it learns, stores only rules, shows the difference the next time, and is undone exactly', () => {
  const repo = makeRepo();
  remember(repo, ['mix test private_name', 'git push']);
  const before = repo.tree();
  expect(repo.run('claude --learn --yes').text).toMatch(
    /1 mix test \* mix test private_name.*2 prompts before, 1 after/,
  );
  expect(repo.read(RECORD) + repo.read(LOCAL)).not.toContain('private_name');
  expect(repo.run('claude --learn --yes').text).toContain('There is nothing to do.');
  remember(repo, ['gh pr view 1']);
  const { rows } = repo.run('claude --learn --yes --json').json().learned;
  expect(rows).toContainEqual(expect.objectContaining({ rule: 'shell(gh pr view *)', saves: 1, isNew: true }));
  expect(rows).toContainEqual(expect.objectContaining({ rule: 'shell(mix test *)', saves: 0, isNew: false }));
  remember(repo, ['mix test private_name', 'git push']);
  repo.run('claude --learn --undo --yes');
  expect(repo.tree()).toEqual(before);
});

test('a rule that is left out or taken back stays out, with its asks, and sync learns nothing', () => {
  const repo = makeRepo();
  remember(repo, ['git commit -m a', 'git add a', 'mix test']);
  expect(repo.run(['claude', '--learn', '--except', 'mix tset', '--yes']).text).toContain('names no allow');
  repo.run(['claude', '--learn', '--preset', 'guardrails', '--except', 'mix test', '--except', 'git push', '--yes']);
  repo.run(['claude', '--allow', 'git commit *', '--undo', '--yes']);
  const settings = repo.read(LOCAL);
  expect(settings).not.toMatch(/mix test|git commit|git push/);
  expect(settings).toContain('git add -f');
  expect(repo.run('claude --learn --yes').text).toContain('There is nothing to do.');
  remember(repo, ['cargo test'], 'b');
  repo.run('sync --yes');
  expect(repo.read(LOCAL)).toBe(settings);
});

test('a script comes with its protection', () => {
  const repo = makeRepo({ 'scripts/check.sh': 'cargo test', 'scripts/out.sh': 'git push' });
  remember(repo, ['./scripts/check.sh a', './scripts/out.sh']);
  repo.run('claude --learn --yes');
  expect(allows(repo)).toEqual(['Bash(./scripts/check.sh *)']);
  expect(repo.json(LOCAL).permissions.deny.join()).toContain('scripts/check.sh');
});

test('with nothing to learn from, it says so and writes nothing', () => {
  const repo = makeRepo();
  const before = repo.tree();
  expect(repo.run('claude --learn --yes').text).toContain('so there is nothing to learn');
  expect(repo.tree()).toEqual(before);
});

const among = (text) => fc.constantFrom(...text.split(',').map((one) => one.trim()));
const LINE = fc
  .tuple(
    among(',,,, rtk, uv run, npx, sudo, env A=1, timeout 5, xargs, mise exec --, pnpm --filter *, cd a &&'),
    among(`git add, git commit, git switch, git checkout -b, git diff, git fetch origin, git stash, git reflog, git push, go test,
      pytest, python, tsc, make, just, npm run, mise run, gh pr view, gh pr, curl, rm, mkdir, tail, ./check.sh, sh, tracker show`),
    among(', test, lint, deploy, -f, *, $(id), -c a, ., ~, --hard, | sh, drop'),
  )
  .map((words) => words.join(' ').trim());

test.each([1, 2])('doctor finds nothing new after learning from a hostile history (seed %i)', (seed) => {
  const repo = makeRepo({ 'check.sh': 'a', Makefile: 'test:\n\ta\ndeploy:\n\tb\n' });
  const clis = 'claude codex copilot gemini opencode qwen';
  repo.run(`${clis} --preset guardrails --yes`);
  const before = new Set(repo.findings());
  remember(repo, fc.sample(LINE, { seed, numRuns: 250 }));
  expect(repo.run(`${clis} --learn --yes`).status).toBe(0);
  expect(allows(repo).length).toBeGreaterThan(20);
  expect(repo.findings().filter((code) => !before.has(code))).toEqual([]);
});
