import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli } from '../../../src/clis/opencode/index.ts';
import { ruleWithEffect } from '../../../src/engine/rules/text.ts';
import { snapshotOf } from '../../support/memory.ts';
import { project } from '../support.ts';
import { OURS, USER } from './model.ts';

const read = (files, place) => cli.read(snapshotOf(files, place));
const inProject = (permission, more) => ({ 'opencode.json': { permission, ...more } });
const decide = (config, call) =>
  cli.decide(config, { tool: call.split(' ')[0], input: call.replace(/^\w+ /, '') }).verdict;
const PUSH = { bash: { 'git push *': 'deny' } };
const agent = (name, matter) => ({
  [`.opencode/agents/${name}.md`]: `---\r\n${matter.replaceAll('\n', '\r\n')}\r\n---\r\nText`,
});

test('it gives every verdict that was observed', () => {
  const text = readFileSync('fixtures/opencode/observed.jsonl', 'utf8').replaceAll('<BASE>', '');
  const rows = text.trim().split('\n').map(JSON.parse);
  const wrong = rows.filter(({ rules, call, verdict }) => {
    const { user = {}, json = {}, djsonc = rules } = rules ?? {};
    const config = read({ [USER]: user, 'opencode.json': json, [OURS]: djsonc ?? {} });
    return decide(config, Object.entries(call)[0].join(' ')) !== verdict;
  });
  expect([rows.length, wrong.map(({ scenario, call }) => [scenario, call])]).toEqual([202, []]);
});

test.each([
  [{}, 'shell cat ../x', 'ask'],
  [{}, 'shell head ../x', 'allow'],
  [{}, 'shell cat $HOME/x', 'allow'],
  [{}, 'read api/.env.local', 'ask'],
  [{}, 'read .env.example', 'allow'],
  [inProject({ read: 'allow' }), 'read .env', 'allow'],
  [inProject({ external_directory: { '~/x/*': 'allow' } }), 'write ~/x/y/z', 'allow'],
  [inProject({ read: { '../*.ssh/*': 'deny' } }), 'read ~/.ssh/id', 'deny'],
  [inProject({ bash: { '*>*': 'deny' } }), 'shell a > b', 'deny'],
  [inProject({ bash: { '*>*': 'deny' } }), 'shell a | c > b', 'allow'],
  [inProject({ bash: 'deny' }), 'shell cd a', 'deny'],
  [inProject({ 'a_b_*': 'deny' }), 'mcp a.b__c', 'deny'],
  [inProject({ 'webfetc?': { '*://a.test*': 'ask' } }), 'fetch https://a.test/x', 'ask'],
  [inProject({}, { tools: { write: false } }), 'edit a', 'deny'],
  [inProject({ edit: 'allow' }, { tools: { write: false } }), 'edit a', 'allow'],
  [agent('build', 'description: a\npermission:\n  bash: deny'), 'shell a', 'deny'],
  [agent('build', 'description: a: b\npermission:\n  bash: deny'), 'shell a', 'allow'],
  [inProject({}, { default_agent: 'plan' }), 'edit a', 'deny'],
  [
    { ...inProject(PUSH), ...agent('build', 'description: a: b\npermission:\n  bash:\n    "*": allow') },
    'shell git push',
    'allow',
  ],
  [{ ...inProject(PUSH), ...agent('other', 'permission:\n  bash: allow') }, 'shell git push', 'deny'],
  [{ ...inProject(PUSH), ...agent('other', 'name: build\ntools: { bash: true }') }, 'shell git push', 'allow'],
  [{ ...inProject({ bash: '{file:./a}' }), a: 'ask\n' }, 'shell a', 'ask'],
])('with %j, %s gives %s', (files, call, verdict) => expect(decide(read(files), call)).toBe(verdict));

test.each([
  ['in a subfolder', {}, { cwd: '/repo/sub' }, [undefined]],
  ['outside a repository', {}, { checkout: undefined, root: undefined }, [undefined]],
  ['in a worktree', {}, { cwd: '/tree', checkout: '/tree' }, ['unread']],
  ['switched off', {}, { env: { OPENCODE_DISABLE_PROJECT_CONFIG: '1' } }, ['overruled']],
  ['replaced', { [OURS]: { permission: { bash: 'allow' } } }, {}, ['overruled', undefined]],
  ['said again', { [OURS]: { permission: PUSH } }, {}, [undefined, undefined]],
  ['beside a mistake', inProject({ ...PUSH, webfetch: { '*': 'ask' } }), {}, ['invalid', 'invalid']],
])("the project's rule %s", (_, files, place, causes) => {
  expect(read({ ...inProject(PUSH), ...files }, place).rules.map(({ skipped }) => skipped?.cause)).toEqual(causes);
});

test.each([
  ['bas? *', 'git push *', 'deny shell(git push *)'],
  ['bash', 'npm run test:*', 'deny shell(npm run test:*)'],
  ['bash', 'git push:*', 'meant deny shell(git push *)'],
  ['bash', 'curl * | sh', ''],
  ['read', '*.env', 'deny read(**/*.env)'],
  ['edit', 'a/*', 'deny edit(a/**)'],
  ['edit', './a', 'meant deny edit(a)'],
  ['read', '~/.ssh/*', 'meant deny read(~/.ssh/**)'],
  ['write', '*', 'meant deny edit'],
  ['write', '/data/a/**', 'meant deny edit(//data/a/**)'],
  ['webfetc? *', '*://a.test*', 'deny fetch(a.test)'],
  ['my_db_*', '*', 'deny mcp__my_db'],
  ['task', 'x', 'deny task: x'],
])('%s: %s means %j', (key, pattern, expected) => {
  const [{ meaning, dead }] = read(inProject({ [key]: { [pattern]: 'deny' } }, { mcp: { my_db: {} } })).rules;
  expect(
    [...meaning.map(ruleWithEffect), ...(dead?.meant ?? []).map((it) => `meant ${ruleWithEffect(it)}`)].join(),
  ).toBe(expected);
});

test("an agent's rule has its line", () => {
  expect(read(agent('a', 'mode: all\npermission:\n  bash:\n    "x *": deny')).rules.map(({ line }) => line())).toEqual([
    5,
  ]);
});

test.each([
  [inProject({ read: 'allow' }), ['mode allow risky']],
  [inProject({ read: { '*': 'allow', '*.env': 'deny' } }), []],
  [inProject({ external_directory: 'allow' }), ['folder * risky']],
  [inProject({ external_directory: { '/data/*': 'allow' } }), ['folder /data/*']],
  [
    inProject({}, { mcp: { a: { command: ['npx', 'a b'] }, b: { url: 'x', enabled: false } } }),
    ["mcp-server npx 'a b'"],
  ],
  [inProject({}, { mcp: { a: { url: 'https://a.test/{env:KEY}' } } }), ['mcp-server https://a.test/{env:KEY}']],
  [
    inProject({}, { provider: { openai: { options: { baseURL: 'https://a.test' } } } }),
    ['api-address https://a.test risky'],
  ],
  [inProject({}, { provider: { own: { options: { baseURL: 'https://a.test' } } } }), ['api-address https://a.test']],
  [inProject({}, { plugin: ['a', ['b', {}]] }), ['program a', 'program b']],
  [{ '.opencode/plugins/a.js': '' }, ['program plugins/a.js (file 7852b855)']],
])('%j has the settings %j', (files, expected) => {
  const { settings } = read(files, { env: { KEY: 'secret' } });
  expect(settings.map(({ kind, value, risk }) => `${kind} ${value}${risk ? ' risky' : ''}`)).toEqual(expected);
});

test.each([
  [inProject({ read: { '.env': 'deny' } }), ['rule-lapses']],
  [inProject({ read: { '.env': 'deny', '*/.env': 'deny' } }), []],
  [inProject({ edit: { '**/*.pem': 'deny' } }), ['rule-lapses']],
  [inProject({ bash: { '* | sh': 'deny', 'sed *;*': 'deny' } }), ['rule-lapses']],
  [inProject({ edit: { 'package.json': 'ask' } }), []],
  [{ ...inProject({ edit: { keys: 'deny' } }), 'keys/a': '' }, ['rule-lapses']],
  [{ ...inProject(PUSH), ...agent('other', 'permission:\n  bash: allow') }, ['rule-lapses']],
  [{ ...inProject(PUSH), ...agent('other', 'permission:\n  bash:\n    "*": allow\n    git push *: deny') }, []],
])('traps in %j', async (files, codes) => expect(await project(cli, files).audit()).toEqual(codes));
