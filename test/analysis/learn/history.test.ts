import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Tally } from '../../../src/analysis/learn/tally.ts';
import { loadHistoryReaders } from '../../../src/clis/index.ts';
import { openDisk } from '../../../src/host/disk.ts';
import { readHistory } from '../../../src/host/history.ts';
import { snapshotOf } from '../../support/memory.ts';
import { tempFolder } from '../../support/repo.ts';

const readers = await loadHistoryReaders();

const sample = (cli) => fs.readFileSync(`fixtures/history/${cli}.jsonl`, 'utf8');

function outcomesIn(cli) {
  const calls = new Map();
  // Copilot's file joins two sessions, which use the same ids.
  let run = 0;
  const session = {
    folder: '/project/repo',
    add: (id, call) => calls.set(`${run} ${id}`, call),
    find: (id) => calls.get(`${run} ${id}`),
  };
  const { marks, read } = readers[cli];
  for (const line of sample(cli)
    .split('\n')
    .filter((text) => marks.test(text))) {
    const record = JSON.parse(line);
    if (record.type === 'session.start') run++;
    read(cli === 'opencode' ? record.data : record, session);
  }
  return [...calls.values()]
    .map(({ input, outcome, escalated }) => `${input}: ${outcome}${escalated ? '!' : ''}`)
    .join(', ');
}

test.each([
  [
    'claude',
    'foo x: unprompted, bar yes: approved, bar no: declined, baz x: refused, foo HDENY: refused, ls: unprompted',
  ],
  ['codex', 'foo x: ran, foo HDENY 2>&1: refused, qux yes: ran, qux no: declined, baz x: refused, foo esc: ran!'],
  ['copilot', 'bar yes: approved, bar no: declined, foo HDENY: refused, foo x: unprompted, bar x: refused'],
  ['gemini', 'foo x: ran, foo HASK: ran, bar x: ran, foo HDENY: refused, baz x: refused, bar no: declined'],
  ['opencode', 'foo x: ran, bar yes: ran, bar no: declined, baz x: refused, foo HDENY: refused'],
  ['qwen', 'foo x: unprompted, bar x: approved, foo HDENY: refused, baz x: refused, bar no: declined'],
])("%s's own records", (cli, expected) => expect(outcomesIn(cli)).toBe(expected));

/** Reads histories in a new home, whose `app` is the repository. `@` in a file stands for that home. */
function historyIn(files, env = {}) {
  const home = tempFolder();
  const filled = (text) => text.replaceAll('@', home.replaceAll('\\', '/'));
  for (const [file, text] of Object.entries({ 'app/.git/HEAD': '', ...files })) {
    fs.mkdirSync(dirname(join(home, file)), { recursive: true });
    fs.writeFileSync(join(home, file), filled(text));
  }
  const root = join(home, 'app');
  const place = { home, root, cwd: root, worktrees: [root], commonDir: join(root, '.git'), disk: openDisk() };
  return readHistory(readers, snapshotOf({}, { ...place, env: JSON.parse(filled(JSON.stringify(env))) }));
}

const call = (cwd, command, id = command) =>
  `${JSON.stringify({ cwd, message: { content: [{ type: 'tool_use', id, name: 'Bash', input: { command } }] } })}\n`;
const inputs = ({ habits }) => habits.map(({ input }) => input).sort();

test.each([
  ['claude', 'a/projects/p/s/subagents/b.jsonl', { CLAUDE_CONFIG_DIR: '@/a' }],
  ['codex', 'a/sessions/2027/01/02/b.jsonl', { CODEX_HOME: '@/a' }],
  ['copilot', 'a/session-state/s/events.jsonl', { COPILOT_HOME: '@/a' }],
  ['gemini', 'a/.gemini/tmp/p/chats/b.jsonl', { GEMINI_CLI_HOME: '@/a' }],
  ['qwen', 'a/projects/p/chats/b.jsonl', { QWEN_HOME: '@/a' }],
])('%s is found through its variable', (cli, file, env) => {
  const text = sample(cli).replaceAll('@', '').replaceAll('/project/repo', '@/app');
  const { calls, damaged, declined } = historyIn({ [file]: text, 'a/.gemini/tmp/p/.project_root': '@/app\n' }, env);
  expect([Object.keys(calls), damaged, declined.length]).toEqual([[cli], 0, 1]);
});

test('subfolders and worktrees count, also deleted ones, and no other repository does', () => {
  const history = historyIn({
    'app/.git/worktrees/a/gitdir': '@/listed/.git\n',
    'app/vendor/lib/.git/HEAD': '',
    '.claude/projects/a/1.jsonl': call('@/app/gone', 'sub') + call('@/app/vendor/lib', 'nested'),
    '.claude/projects/b/1.jsonl': call('@/app-two', 'sibling'),
    '.claude/projects/c/1.jsonl': call('@/listed', 'listed'),
    '.claude/projects/d/1.jsonl': call('@/app', 'git worktree add -b x ../removed'),
    '.claude/projects/e/1.jsonl': call('@/removed', 'removed'),
    '.claude/projects/f/1.jsonl': call('@', 'above') + call('@/app', 'entered'),
  });
  expect(inputs(history)).toEqual(['entered', 'git worktree add -b x ../removed', 'listed', 'removed', 'sub']);
});

test('damaged and unknown records are counted, and a huge line is passed over', () => {
  const lines = [
    `\ufeff${call('@/app', 'é').replace('\n', '\r\n')}`,
    'not json\n\n',
    call('@/app', { odd: 1 }, 'a'),
    `{"image":"${'x'.repeat(10 * 2 ** 20)}"}\n`,
    call('@/app', 'b'),
    call('@/app', 'cut').slice(0, -9),
  ];
  const history = historyIn({ '.claude/projects/a/1.jsonl': lines.join('') });
  expect([inputs(history), history.damaged]).toEqual([['b', 'é'], 3]);
});

test('an older Claude Code record tells of a decline only in words', () => {
  const result = { type: 'tool_result', tool_use_id: 'a', is_error: true, content: "The user doesn't want to proceed" };
  const text = call('@/app', 'a') + JSON.stringify({ message: { content: [result] } });
  expect(historyIn({ '.claude/projects/a/1.jsonl': text }).declined).toEqual([{ tool: 'shell', input: 'a' }]);
});

test('a call whose answer is damaged is not learned from', () => {
  const cut = '{"message":{"content":[{"type":"tool_result","tool_use_id":"a"}]},"permissionDecision":{"deci';
  expect(historyIn({ '.claude/projects/a/1.jsonl': call('@/app', 'a') + cut })).toMatchObject({
    habits: [],
    damaged: 1,
  });
});

test('a call that ran with prompts off is not taken for one that may have been approved', () => {
  const mode = (permissionMode) => `${JSON.stringify({ permissionMode, message: { content: 'go on' } })}\n`;
  const text = mode('bypassPermissions') + call('@/app', 'a') + mode('default') + call('@/app', 'b');
  const { habits } = historyIn({ '.claude/projects/a/1.jsonl': text });
  expect(Object.fromEntries(habits.map(({ input, unprompted }) => [input, unprompted]))).toEqual({ a: 1, b: 0 });
});

test("OpenCode's database is read, or said to be skipped", () => {
  const sqlite = process.getBuiltinModule('node:sqlite');
  const data = tempFolder();
  fs.mkdirSync(join(data, 'opencode'));
  fs.writeFileSync(join(data, 'opencode/opencode.db'), '');
  if (sqlite) {
    const database = new sqlite.DatabaseSync(join(data, 'opencode/opencode.db'));
    database.exec('create table session (id, directory); create table part (session_id, data)');
    database.prepare('insert into session values (1, ?)').run(data);
    for (const line of sample('opencode').trim().split('\n'))
      database.prepare('insert into part values (1, ?)').run(JSON.stringify(JSON.parse(line).data));
    database.close();
  }
  const { calls, unread } = readHistory(
    readers,
    snapshotOf({}, { root: data, worktrees: [data], env: { XDG_DATA_HOME: data } }),
  );
  expect([calls, unread]).toEqual(sqlite ? [{ opencode: 5 }, []] : [{}, [expect.stringContaining('node:sqlite')]]);
});

test('a folder too long for any disk is in no checkout', () => {
  const tally = new Tally(snapshotOf({}), ['/repo']);
  expect([2000, 50_000].map((depth) => tally.topOf(`/repo${'/a'.repeat(depth)}`))).toEqual(['/repo', undefined]);
});
