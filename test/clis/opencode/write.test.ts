import { expect, test } from 'vitest';
import { PRESETS } from '../../../src/policy/presets.ts';
import { missed, policyOf, project } from '../support.ts';
import { cli, judge, LATER, OURS, USER } from './model.ts';

const patternsOf = ({ entries }) => entries.flatMap(({ path }) => (path[0] === 'permission' ? path[2] : []));
const own = (permission) => ({ [USER]: { permission } });

test.each([
  ['deny shell(~/x {env:A})', ['?/x ?env:A}']],
  ['allow shell(ls a?)', []],
  ['deny edit(**/a)', ['a', 'a/*', '*/a', '*/a/*']],
  [
    'deny edit(a/**/[b-c]*)',
    ['', '.*/worktrees/*/'].flatMap((top) => ['a/b*', 'a/c*', 'a/*/b*', 'a/*/c*'].map((path) => top + path)),
  ],
  ['deny read(~/.ssh/**)', ['../*.ssh', '../*.ssh/*']],
  ['allow edit(docs/**)', ['docs/*']],
  ['allow edit(docs/**/*.md)', ['docs/*.md']],
  ['allow edit(docs/*.md)', []],
  ['deny fetch(a.test)', ['*://a.test*', '*@a.test*']],
  ['allow fetch(a.test)', ['https://a.test', 'https://a.test/*', 'http://a.test', 'http://a.test/*']],
  ['allow fetch(*.a.test)', []],
  ['allow mcp__a', []],
])('%s', (text, patterns) => {
  const translation = project(cli).translate([text]);
  expect([patternsOf(translation), missed(translation).length]).toEqual([patterns, patterns.length > 0 ? 0 : 1]);
});

test('the secrets preset denies the variants of .env, and leaves the examples', () => {
  const repo = project(cli);
  repo.apply({ rules: PRESETS.secrets.rules(), directories: [] });
  const denied = ['.env', 'a/.env.local', '.env.test', '.env.staging', 'a/b.pem', '../home/me/.ssh/id'];
  const paths = [...denied, '.env.example', 'a/.env.sample', '.env.template', 'app.env.ts'];
  expect(paths.filter((path) => judge(repo.files)(['read', path]) === 'deny')).toEqual(denied);
});

test.each([
  [{ bash: 'ask' }, 'deny shell(a:*)', { a: 'deny', b: 'ask' }, false],
  [{ bash: 'ask' }, 'allow shell(a:*)', { a: 'ask' }, true],
  [{ bash: 'deny' }, 'ask shell(a:*)', { a: 'deny' }, false],
  [{ bash: { 'a b': 'deny' } }, 'ask shell(a:*)', { a: 'ask', 'a b': 'deny' }, false],
  [{ bash: { 'a b *': 'deny', 'a b c': 'allow' } }, 'ask shell(a:*)', { 'a b': 'deny', 'a b c': 'allow' }, true],
  [{ bash: { 'a b *': 'ask', 'a *': 'allow' }, '*': 'allow' }, 'deny shell(a b:*)', { 'a b': 'deny' }, false],
])("beside the user's %j, %s", (permission, text, verdicts, isReported) => {
  const repo = project(cli, own(permission));
  expect(missed(repo.apply(policyOf([text]))).length > 0).toBe(isReported);
  for (const command in verdicts) expect(judge(repo.files)(['bash', command])).toBe(verdicts[command]);
});

test('a "bash": "ask" that the user writes later is not replaced', () => {
  const repo = project(cli);
  repo.apply(policyOf(['deny shell(a)']));
  expect(judge({ ...repo.files, ...own({ bash: 'ask' }) })(['bash', 'b'])).toBe('ask');
});

test.each([
  [OURS, '\uFEFF// a comment\n{"a": 1,}', []],
  ['opencode.json', '{\n"permission": {"bash": "never"}}', ['file-invalid:2']],
  [USER, '{"permissions": []}', ['file-invalid:1']],
  [USER, '{"permission": {"bas?": {}}}', ['rule-void:1']],
  [OURS, '{"permission": {"bas? *": {}}}', ['rule-void:1']],
])('faults in %s: %j', (file, text, codes) => expect(project(cli, { [file]: text }).faults()).toEqual(codes));

test('sorting the keys is a fault', () => {
  const repo = project(cli);
  repo.apply(policyOf(['allow shell(a:*)', 'deny shell(a b)']));
  const { permission } = JSON.parse(repo.files[OURS]);
  repo.files[OURS] = { permission: Object.fromEntries(Object.entries(permission).reverse()) };
  expect(repo.faults()).toEqual(['rule-void:6']);
});

test.each([
  [{}, []],
  [own({ '*': 'allow' }), []],
  [own({ bash: { 'a x': 'deny' } }), ['rule-void']],
  [{ [LATER]: { permission: { bash: { 'b *': 'allow' } } } }, ['rule-void']],
  [{ [USER]: { agent: { build: { permission: { bash: { b: 'ask' } } } } } }, ['rule-void']],
  [
    { '.opencode/agent/x.md': '---\r\ndescription: a: b\r\npermission:\r\n  bash:\r\n    b: allow\r\n---\r\n' },
    ['rule-void'],
  ],
])('doctor, after a change to %j', async (files, codes) => {
  const repo = project(cli);
  repo.apply(policyOf(['ask shell(a:*)', 'deny shell(b:*)']));
  Object.assign(repo.files, files);
  expect(await repo.audit()).toEqual(codes);
});

test.each([
  [
    'custom',
    { bash: { mine: 'allow', no: 'deny' } },
    { a: 'allow', 'a > x': 'ask', b: 'ask', mine: 'allow', no: 'deny' },
  ],
  ['default', 'allow', { a: 'allow', b: 'ask' }],
  ['allowAll', { bash: { no: 'ask' } }, { no: 'ask' }],
])('run --mode %s beside %j', (mode, permission, verdicts) => {
  const { env } = project(cli, own(permission)).launch(['allow shell(a:*)'], { mode });
  for (const command in verdicts) expect(judge(own(permission), env)(['bash', command])).toBe(verdicts[command]);
});

test.each([
  [{ mode: 'dangerouslyAllowAll', args: ['run'] }, ['run', '--auto'], []],
  [{ mode: 'bypassPermissions' }, [], []],
  [{ args: ['--auto'] }, ['--auto'], ['ask shell(a)']],
  [{ directories: ['/a*'] }, [], ['directory /a*']],
])('run with %j', (request, args, dropped) => {
  const launch = project(cli).launch(['ask shell(a)'], request);
  expect([launch.args, missed(launch)]).toEqual([args, dropped]);
});

test("run keeps the rules in the user's own variable", () => {
  const { env } = project(cli).launch(['ask shell(a:*)'], {
    env: { OPENCODE_PERMISSION: '{"bash":{"a b":"deny"},"edit":"deny"}' },
  });
  expect(
    [
      ['bash', 'a b'],
      ['edit', 'x'],
    ].map(judge({}, env)),
  ).toEqual(['deny', 'deny']);
});

test('an allow that would weaken a deny in part is not passed in part', () => {
  const repo = project(cli, own({ 'webfetc*': { 'http://*': 'deny' } }));
  const [launch, applied] = [repo.launch(['allow fetch(a.test)']), repo.translate(['allow fetch(a.test)'])];
  expect([missed(launch), launch.env]).toEqual([['allow fetch(a.test)'], {}]);
  expect([missed(applied), applied.entries]).toEqual([['allow fetch(a.test)'], []]);
});

test('the plan sees a Markdown agent that allows bash', () => {
  const files = { '.opencode/agent/build.md': '---\npermission:\n  bash:\n    "*": allow\n---\n' };
  expect(missed(project(cli, files).translate(['deny shell(a:*)']))).toEqual(['deny shell(a *)']);
});

test("a path rule holds in an agent's own worktree", () => {
  const repo = project(cli);
  repo.apply(policyOf(['deny edit(keys/**)']));
  const paths = ['.claude/worktrees/a/keys/b', '.qwen/worktrees/a/keys/b', 'src/keys/b'];
  expect(paths.map((path) => judge(repo.files)(['edit', path]))).toEqual(['deny', 'deny', undefined]);
});

test("--global keeps the user's rules, holds in any checkout, and is not weakened by a repository's apply", () => {
  const user = project(cli, own({ bash: { 'a mine': 'deny' } }), { scope: 'global' });
  const { outcomes } = cli.write(
    policyOf(['ask shell(a:*)', 'deny shell(b c:*)', 'deny read(~/.ssh/**)']),
    user.snapshot(),
  );
  const permission = {};
  for (const { file, path, value } of outcomes.flatMap(({ entries }) => entries)) {
    expect(file).toBe('~/.config/opencode/opencode.jsonc');
    permission[path[1]] = { ...permission[path[1]], [path[2]]: value };
  }
  const repo = project(cli, { ...user.files, [`${USER}c`]: { permission } });
  repo.apply(policyOf(['allow shell(b:*)', 'allow shell(d:*)', 'deny shell(d e:*)']));
  const config = cli.read(repo.snapshot());
  const verdicts = { a: 'ask', 'a mine': 'deny', 'b c': 'deny', 'd e': 'deny' };
  for (const input in verdicts) expect(cli.decide(config, { tool: 'shell', input }).verdict).toBe(verdicts[input]);
  expect(cli.decide(config, { tool: 'read', input: '~/.ssh/id' }).verdict).toBe('deny');
  expect(repo.faults()).toEqual([]);
});

test.each([
  [{ edit: 'ask' }, 'native'],
  [{ bash: { b: 'deny' } }, 'dropped'],
])("a global allow beside the user's %j is %s, as a project's rules may come first", (permission, status) => {
  const snapshot = project(cli, own(permission), { scope: 'global' }).snapshot();
  expect(cli.write(policyOf(['allow shell(a:*)']), snapshot).outcomes).toMatchObject([{ status }]);
});
