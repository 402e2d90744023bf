import { expect, test } from 'vitest';
import { cli } from '../../../src/clis/qwen/index.ts';
import { missed, policyOf, project } from '../support.ts';

const SETTINGS = '.qwen/settings.json';
const USER = '/home/me/.qwen/settings.json';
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
  ['deny edit(infra)', ['Edit(/infra)', 'Edit(/infra/**)']],
  ['deny edit(**)', ['Edit(/**)']],
  ['deny read(a (b)/**)', ['Read(//repo/a \\(b\\)/**)']],
  ['deny read(a$b/**)', ['Read(/a[$]b/**)']],
  ['deny read(~/.ssh/**)', ['Read(~/.ssh/**)']],
  ['deny read(//**/*.pem)', ['Read(//**/*.pem)', 'Read(//**/*.pem/**)']],
  ['deny fetch(*.a.test)', ['WebFetch(domain:a.test)']],
  ['allow fetch(a.test)', []],
  ['ask mcp__a__b', ['mcp__a__b']],
])('%s', (text, values) => {
  const translation = project(cli).translate([text]);
  expect([valuesOf(translation), missed(translation).length]).toEqual([values, values.length > 0 ? 0 : 1]);
});

test.each([
  [{ root: '/a[1]' }, 'deny edit(x/**)', ['Edit(//a\\[1\\]/x/**)']],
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
])('faults in %s: %j', (file, text, codes) => expect(project(cli, { [file]: text }).faults()).toEqual(codes));

const TRUST_ON = { [USER]: { security: { folderTrust: { enabled: true } } } };
test.each([
  [{}, []],
  [TRUST_ON, ['not-trusted']],
  [{ ...TRUST_ON, '/home/me/.qwen/trustedFolders.json': { '/repo': 'TRUST_FOLDER' } }, []],
  [{ [USER]: { tools: { approvalMode: 'yolo' } } }, ['rule-void']],
  [{ [USER]: { tools: { approvalMode: 'auto-edit' } } }, []],
])('doctor, after a change to %j', async (files, codes) => {
  const repo = project(cli);
  repo.apply(policyOf(['ask shell(a:*)']));
  Object.assign(repo.files, files);
  expect(await repo.audit()).toEqual(codes);
});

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
  const { env, files } = repo.launch(['deny edit(a/**)'], { cwd: '/tree', checkout: '/tree' });
  expect(JSON.parse(files[env.QWEN_CODE_SYSTEM_DEFAULTS_PATH])).toEqual({
    ui: {},
    permissions: { allow: [], ask: [], deny: ['Bash(x)', 'Edit(//tree/a/**)', 'Edit(//repo/a/**)'] },
  });
});
