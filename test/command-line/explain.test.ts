import { expect, test } from 'vitest';
import { commandsIn, splitWords } from '../../src/command-line/commands/explain-calls.ts';
import { claude, codex, policy, qwen } from '../analysis/diff/support.ts';
import { LOCAL, makeRepo } from '../support/repo.ts';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

function repoWith(files) {
  const repo = makeRepo();
  for (const [file, content] of Object.entries(files)) repo.write(file, content);
  return repo;
}

test.each([
  [['codex', 'git push'], undefined, 'codex', 'git push'],
  [['codex', 'git', 'log', '-5'], 3, 'codex', 'git log -5'],
  [['codex exec x'], undefined, undefined, 'codex exec x'],
  [['codex', 'exec', 'x'], 3, undefined, 'codex exec x'],
  [['claude', 'codex'], undefined, 'claude', 'codex'],
  [['make', 'a b'], undefined, undefined, "make 'a b'"],
])('the words %j, with %j after --, name %s and %j', (words, literal, name, line) =>
  expect(splitWords(words, literal)).toEqual({ name, line }),
);

test.each([
  [Buffer.from('\ufeffa\r\n\r\n  \nb c'), false, ['a', 'b c']],
  [Buffer.from('\ufeffa\r\nb\r\n', 'utf16le'), false, ['a', 'b']],
  [Buffer.from('a\nb\0c\0'), true, ['a\nb', 'c']],
])('input %# holds its commands', (bytes, atNul, commands) => expect(commandsIn(bytes, atNul)).toEqual(commands));

test.each([
  [['--expect', 'allow', 'ls'], 0, 'allow: Claude Code'],
  [['--expect', 'deny', 'ls'], 1, 'Expected deny, but the verdict is allow'],
  [['--mode', 'acceptEdits', '--edit', 'a'], 0, 'acceptEdits (from --mode)'],
  [['--mcp', 'mcp__db__query'], 0, '--allow mcp__db__query --global'],
  [['npm', 'test', '--', '-x'], 2, 'in quotes'],
  [['codex'], 2, 'explain -- codex'],
  [['gemni', 'git push'], 2, 'Did you mean "gemini"'],
  [['warp', 'ls'], 2, 'plan-only'],
  [['ls', '--stdin'], 2, 'more than one'],
  [['--stdin'], 2, 'no command'],
  [['--fetch', 'a.test'], 2, 'not a URL'],
  [['--mcp', 'db'], 2, 'SERVER__TOOL'],
])('explain %j exits %i outside a repository', (args, status, words) => {
  const repo = makeRepo();
  const result = repo.run(['explain', ...args], { cwd: repo.home });
  expect(result.text).toContain(words);
  expect(result.status).toBe(status);
});

test('each part has its rule, file and line, from a worktree too', () => {
  const repo = repoWith(claude(['+Bash(make *)', '-Bash(git push *)'], {}, LOCAL));
  const cwd = repo.worktree('../w');
  expect(repo.run(['explain', '--json', 'make a | head && git push'], { cwd }).json()).toMatchObject({
    verdict: 'deny',
    parts: [
      { text: 'make a', verdict: 'allow', rule: 'Bash(make *)', file: repo.path(LOCAL), line: 4 },
      { text: 'head', verdict: 'allow', rule: null, file: null, line: null },
      { text: 'git push', verdict: 'deny', rule: 'Bash(git push *)', file: repo.path(LOCAL), line: 8 },
    ],
  });
});

test('all has a row for each CLI that is on PATH or has settings, and --expect holds for each', () => {
  const repo = repoWith({ ...qwen(['-Bash(acme *)']), ...codex([['acme', 'forbidden']]) });
  const args = ['explain', 'all', '--trusted', '--expect', 'deny', '--json', 'cd . && acme list | tail -5'];
  const result = repo.run(args, repo.withOnPath('opencode'));
  expect(result.json().results.map(({ cli, verdict }) => `${cli} ${verdict}`)).toEqual([
    'codex deny',
    'opencode allow',
    'qwen deny',
  ]);
  expect([result.status, result.stderr]).toEqual([1, expect.stringContaining('allow in opencode')]);
});

test('--stdin gives one result for each command, in order', () => {
  const repo = repoWith(claude(['-Bash(rm *)']));
  const { results } = repo.run('explain --stdin -z --json', { input: 'ls\0make\nrm a\0make\0' }).json();
  expect(results.map(({ text, verdict }) => [text, verdict])).toEqual([
    ['ls', 'allow'],
    ['make\nrm a', 'deny'],
    ['make', 'ask'],
  ]);
});

test('a word that is too long for a file name stops no CLI from answering', () => {
  const word = 'a'.repeat(300);
  const input = [`cat ${word}`, `cd /${word} && ls`, `git commit -m ./${word}`].join('\n');
  const repo = repoWith(qwen(['-Read(./secret)']));
  const installed = repo.withOnPath('claude', 'codex', 'copilot', 'gemini', 'opencode');
  expect(repo.run('explain all --stdin --json', { input, ...installed }).json().results).toHaveLength(18);
});

test('the printed command ends the prompt, and list names its item', () => {
  const repo = makeRepo();
  expect(repo.run(['explain', 'cargo check fast']).stdout).toContain(
    "\n  git setup-cli claude --allow 'cargo check *'\n",
  );
  repo.run(['claude', '--allow', 'cargo check *', '--yes']);
  expect(repo.run(['explain', '--expect', 'allow', 'cargo check all']).status).toBe(0);
  expect(repo.run('list --json').json().rules).toContainEqual(
    expect.objectContaining({
      cli: 'claude',
      effect: 'allow',
      scope: 'local',
      file: repo.path(LOCAL),
      line: 4,
      item: 'allow:shell(cargo check *)',
      inForce: true,
    }),
  );
  expect(repo.run('list claude').text).toContain("4 allow Bash(cargo check *) --allow 'shell(cargo check *)'");
});

test('--policy judges all six in a fresh clone with a tracked target, and writes nothing', () => {
  const repo = makeRepo({
    ...policy('clis: [claude, codex, copilot, gemini, opencode, qwen]\npresets: [guardrails]'),
    ...qwen([]),
  });
  const before = repo.tree();
  const result = repo.run(['explain', 'all', '--policy', '.setup-cli.yaml', '--expect', 'deny', '--json', 'git push']);
  expect([result.status, result.json().results.length]).toEqual([0, 6]);
  expect(result.json().notes).toEqual([expect.stringContaining('Git tracks .qwen/settings.json')]);
  expect(repo.tree()).toEqual(before);
});

test.each([
  ['presets: [guardrails, secrets, node]\nallow: [shell(make test:*)]', {}],
  ['presets: [guardrails]', { ...qwen([]), ...claude(['+Bash(make test)']) }],
])('doctor --strict --policy passes on a fresh clone with %j and %j', (text, files) => {
  const repo = makeRepo({ ...policy(`clis: [claude, codex, copilot, gemini, opencode, qwen]\n${text}`), ...files });
  const { status, stdout } = repo.run('doctor --strict --policy .setup-cli.yaml');
  expect(status, stdout).toBe(0);
});

test('doctor --policy fails a policy that grants too much, in SARIF too', () => {
  const result = makeRepo(policy('allow: [shell(bash:*)]')).run('doctor --strict --sarif --policy .setup-cli.yaml');
  expect([result.status, result.json().runs[0].results[0].ruleId]).toEqual([1, 'blanket-grant']);
});

test("--policy takes a worktree's own version of the file", () => {
  const repo = makeRepo(policy('deny: []'));
  const cwd = repo.worktree('../w');
  repo.write('../w/.setup-cli.yaml', 'version: 1\ndeny: [shell(acme:*)]\n');
  expect(repo.run('explain --policy .setup-cli.yaml --expect deny acme', { cwd }).status).toBe(0);
});

// Windows cannot pass so long an argument.
test.skipIf(process.platform === 'win32')('a command over the limit is refused', () =>
  expect(makeRepo().run(['explain', 'a'.repeat(65 * 1024)])).toMatchObject({
    status: 1,
    text: expect.stringContaining('64 KiB'),
  }),
);

test('no output shows a secret or a control character', () => {
  const line = `make \x1b[2J ${TOKEN} a`;
  const repo = repoWith(claude([`+Bash(make \x1b[2J ${TOKEN} *)`], {}, LOCAL));
  for (const args of [
    ['explain', line],
    ['explain', '--json', line],
    ['explain', '--stdin'],
    ['list'],
    ['list', '--json'],
  ]) {
    const { stdout } = repo.run(args, { input: line });
    expect(stdout).toContain('Bash(make');
    expect([TOKEN, '\x1b'].filter((text) => stdout.includes(text))).toEqual([]);
  }
});
