import { expect, test } from 'vitest';
import { cli } from '../../../src/clis/qwen/index.ts';
import { missed, policyOf, project } from '../support.ts';

const SETTINGS = '.qwen/settings.json';
const USER = '/home/me/.qwen/settings.json';
const TREES = '.qwen/worktrees/*';
const valuesOf = ({ entries }) => entries.flatMap(({ path, value }) => (path[0] === 'permissions' ? value : []));
const shell = (...patterns) => patterns.map((pattern) => `run_shell_command(${pattern})`);

test.each([
  ['deny shell(git push:*)', shell('git push *')],
  ['deny shell(X=1 git commit -m "a b")', shell('git commit -m a b')],
  ['deny shell(npm run db:* --force)', shell('npm run db* --force')],
  ['allow shell(make:*)', shell('make *', 'make *(*', 'make *`*', 'make *>*', 'make *glob*')],
  ['allow shell(make test)', []],
  ['allow shell(git * main*)', []],
  ['deny shell(echo $HOME)', []],
  ['allow edit(docs/**)', ['Edit(/docs/**)']],
  ['deny edit(infra)', ['Edit(/infra)', 'Edit(/infra/**)', `Edit(/${TREES}/infra)`, `Edit(/${TREES}/infra/**)`]],
  ['deny edit(**)', ['Edit(/**)']],
  ['deny read(**/a (b)/**)', ['Read(//repo/**/a \\(b\\)/**)']],
  ['deny read(**/a$b/**)', ['Read(/**/a[$]b/**)']],
  ['deny read(~/.ssh/**)', ['Read(~/.ssh/**)']],
  ['deny read(//**/*.pem)', ['Read(//**/*.pem)', 'Read(//**/*.pem/**)']],
  ['deny fetch(*.a.test)', ['WebFetch(domain:a.test)']],
  ['allow fetch(a.test)', []],
  ['ask mcp__a__b', ['mcp__a__b']],
  ['deny mcp__a.b', ['mcp__a.b']],
  ['deny mcp__a._b', ['mcp__a._b__*']],
  ['allow mcp__a._b', []],
])('%s', (text, values) => {
  const [outcome] = cli.write(policyOf([text]), project(cli).snapshot()).outcomes;
  expect([valuesOf(outcome), outcome.status]).toEqual([values, values.length > 0 ? 'native' : 'dropped']);
});

test.each([
  [{ root: '/a[1]' }, 'deny edit(**/x/**)', ['Edit(//a\\[1\\]/**/x/**)']],
  [{ root: 'C:\\repo', platform: 'win32' }, 'deny read(//**/x/**)', ['Read(/**/x/**)']],
  [{ root: 'C:\\repo', platform: 'win32' }, 'deny read(//d/x/**)', []],
])('in %j, %s', (place, text, values) => expect(valuesOf(project(cli, {}, place).translate([text]))).toEqual(values));

test.each([
  [undefined, 4],
  [{ model: { name: 'x' } }, 4],
  [{ $version: 3 }, 3],
  [{ excludeTools: ['run_shell_command'] }, undefined],
])('an older file is left for Qwen Code to convert: %j', (settings, version) => {
  const repo = project(cli, settings && { [SETTINGS]: settings });
  repo.apply(policyOf(['deny shell(a)']));
  expect(JSON.parse(repo.files[SETTINGS]).$version).toBe(version);
});

test.each([
  ['plan', []],
  ['acceptEdits', ['mode acceptEdits']],
])('the mode %s in the file', (mode, reported) =>
  expect(missed(project(cli).translate([], { mode }))).toEqual(reported),
);

test.each([
  [SETTINGS, '\uFEFF// a comment\n{}', []],
  [SETTINGS, '{\n"a": 1,\n}', ['file-invalid:2']],
  [USER, '{', ['file-invalid:1']],
  [SETTINGS, '{"tools": {"approvalMode": "bypass"}}', ['file-invalid:1']],
  [SETTINGS, '{"permissions": {"deny": [\n{"tool": "Bash"}]}}', ['file-invalid:2']],
])('faults in %s: %j', (file, text, codes) => expect(project(cli, { [file]: text }).faults()).toEqual(codes));

test.each([
  ['deny shell(git push:*)', 'native', shell('git push *')],
  ['deny read(**/.env)', 'native', ['Read(//**/.env)', 'Read(//**/.env/**)']],
  ['deny read(~/.ssh/**)', 'native', ['Read(~/.ssh/**)']],
  ['deny edit(infra/**)', 'partial', ['Edit(/infra/**)', `Edit(/${TREES}/infra/**)`]],
  ['deny edit(a (b)/**)', 'native', ['Edit(//**/a \\(b\\)/**)']],
  ['allow edit(docs/**)', 'dropped', []],
  ['allow edit(**/*.md)', 'dropped', []],
])('for every repository, %s is %s', (text, status, values) => {
  const snapshot = project(cli).snapshot({ scope: 'global', env: { QWEN_HOME: '~/q' } });
  const [outcome] = cli.write(policyOf([text]), snapshot).outcomes;
  expect([outcome.status, valuesOf(outcome)]).toEqual([status, values]);
  expect(outcome.entries.filter(({ file }) => file !== '~/q/settings.json')).toEqual([]);
});

test('what is written reads back at its address, holds in a subagent worktree, and leaves doctor quiet', async () => {
  const repo = project(cli, { 'infra/a': '' });
  const { record } = repo.apply(
    policyOf(['deny edit(infra)', 'ask read(.env)', 'allow shell(foo:*)', 'deny fetch(a.test)']),
  );
  const config = cli.read(repo.snapshot());
  const written = record.after.entries.filter(({ path }) => path[0] === 'permissions');
  const keys = (entries) => entries.map(({ kind, path, value }) => `${kind} ${path} ${value}`).sort();
  expect(keys(config.rules.map(({ address }) => address))).toEqual(keys(written));
  expect(config.rules.filter(({ dead, skipped }) => dead || skipped)).toEqual([]);
  expect(cli.decide(config, { tool: 'write', input: '.qwen/worktrees/w/infra/b' }).verdict).toBe('deny');
  expect(await repo.audit()).toEqual([]);
});

test.each([
  ['allow shell(npm test:*)', undefined, 1],
  ['allow shell(npm test:*)', 'default', 0],
  ['allow shell(pytest:*)', undefined, 0],
])('the plan says when auto mode sets aside %s (mode %s)', (text, mode, notes) =>
  expect(project(cli).translate([text], { mode }).notes).toHaveLength(notes),
);

const RULES = ['ask shell(a)', 'ask edit(a)', 'deny read(a)'];
test.each([
  [{ mode: 'custom', directories: ['/a'] }, '--include-directories /a --approval-mode default', []],
  [{ mode: 'acceptEdits' }, '--approval-mode auto-edit', ['ask edit(a)']],
  [{ mode: 'bypassPermissions' }, '--approval-mode yolo', RULES.slice(0, 2)],
  [{ args: ['-y'] }, '-y', RULES.slice(0, 2)],
  [{ args: ['--bare'] }, '--bare', RULES],
])('run with %j', (request, args, dropped) => {
  const launch = project(cli).launch(RULES, request);
  expect([launch.args.join(' '), missed(launch)]).toEqual([args, dropped]);
});

test("run keeps the system's defaults, and covers both checkouts from a worktree", () => {
  const repo = project(cli, { '/etc/qwen-code/system-defaults.json': { ui: {}, permissions: { deny: ['Bash(x)'] } } });
  const { env, files } = repo.launch(['deny edit(**/a/**)'], { cwd: '/tree', checkout: '/tree' });
  expect(JSON.parse(files[env.QWEN_CODE_SYSTEM_DEFAULTS_PATH])).toEqual({
    ui: {},
    permissions: { allow: [], ask: [], deny: ['Bash(x)', 'Edit(//tree/**/a/**)', 'Edit(//repo/**/a/**)'] },
  });
});
