import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { cli } from '../../../src/clis/gemini/index.ts';
import { missed, policyOf, project } from '../support.ts';
import { OWN, POLICY, SETTINGS, TRUSTED, table, toml, USER } from './support.ts';

const outcomeOf = (text, files, place) =>
  cli.write(policyOf([text]), project(cli, files, place).snapshot()).outcomes[0];
const tablesOf = ({ entries }) => entries.flatMap(({ value }) => parse(value).rule);

/** Gemini CLI drops a rule whose expression this finds. */
const NESTED = /\([^)]*[*+?{].*\)[*+?{]/;

function fits(text, [key, value], place) {
  const [{ commandRegex, argsPattern = `\\x00"command":"(?:${commandRegex})` }] = tablesOf(outcomeOf(text, {}, place));
  expect(commandRegex ?? argsPattern).not.toMatch(NESTED);
  const regex = new RegExp(argsPattern.replace('(?i)', ''), argsPattern.startsWith('(?i)') ? 'i' : '');
  return regex.test(`{\0"${key}":${JSON.stringify(value)}\0}`);
}

test.each([
  ['deny shell(git push:*)', 'command', ['git push', 'git  push x', 'git push\tx'], ['git pushx', 'git stash push']],
  ['deny shell(git push)', 'command', ['git push'], ['git push x']],
  ['allow shell(make test:*)', 'command', ['make test', 'make test a'], ['make tests', 'make test"s"']],
  ['allow shell(echo "a)"*)', 'command', ['echo "a)"b'], ['echo a']],
  ["ask shell(echo 'a.b' (x)+ \\d)", 'command', ["echo 'a.b' (x)+ \\d"], ["echo 'axb' (x)+ \\d"]],
  ['ask shell(git add * -f*)', 'command', ['git add a -fv'], ['git add a']],
  [
    'deny read(config/prod.yml)',
    'file_path',
    ['config/prod.yml', '/repo/config//prod.yml', '@Config\\prod.yml'],
    ['myconfig/prod.yml'],
  ],
  ['deny edit(infra)', 'file_path', ['infra/a/b', 'x/../infra'], ['infrared']],
  ['deny edit(src/**/*.ts)', 'file_path', ['src/a.ts', 'src/b/a.ts'], ['src/a.tsx', 'a.ts']],
  ['deny edit(repo/**)', 'file_path', ['repo/a', './repo/a', '/repo/repo/a'], ['/repo/a', 'a']],
  ['deny edit(**)', 'file_path', ['a', '/repo/a'], ['/other/a']],
  ['deny read(//repo/a)', 'file_path', ['a', '/repo/a'], ['b']],
  ['deny read(~/src/**)', 'file_path', ['/home/me/src/a', '../home/me/src/a', '~/src/a'], ['src/a', '/repo/src/a']],
  ['deny read(//**/.env.[a-df-z]*)', 'file_path', ['.env.local', '/x/.env.prod'], ['.env.example', 'a.env.ts']],
  ['deny fetch(a.test)', 'prompt', ['get https://A.test', 'http://u@a.test:1/x'], ['http://ba.test/', 'a.test']],
  ['deny fetch(*.a.test)', 'prompt', ['http://b.a.test/'], ['http://a.test/']],
])('%s', (text, key, hits, misses) => {
  expect([...hits, ...misses].filter((value) => fits(text, [key, value]))).toEqual(hits);
});

test.each(['allow edit(docs/**)', 'allow fetch(a.test)', `deny shell(${'x'.repeat(2000)})`])(
  'reports what it cannot hold, case %#',
  (text) => {
    expect(outcomeOf(text)).toMatchObject({ status: 'dropped', entries: [] });
  },
);

test.each([
  ['no rules', '', 'ask', 0, false],
  ['a deny at 0', table('a b', 'deny', 0), 'ask', 0, false],
  ['an allow', table('a', 'allow', 950), 'ask', 951, false],
  ['an allow of something else', table('b', 'allow', 950), 'ask', 0, false],
  ['an allow over a deny', table('a c', 'allow', 100) + table('a b', 'deny', 50), 'ask', 0, true],
  ['an allow that hides the deny', table('a', 'allow', 100) + table('a b', 'deny', 50), 'ask', 101, false],
  ['an allow under a deny', table('a', 'allow', 100) + table('a b', 'deny', 101), 'ask', 101, false],
  ['an allow in a file that is skipped', table('a', 'allow', 100) + table('b', 'never', 1), 'ask', 0, false],
  ['an allow at 999', table('a', 'allow', 999), 'deny', 999, true],
  ['an ask', table('a b', 'ask_user', 0), 'allow', 0, false],
])("beside the user's %s", (_, own, effect, priority, isReported) => {
  const outcome = outcomeOf(`${effect} shell(a:*)`, { [OWN]: own });
  expect([tablesOf(outcome)[0].priority, outcome.status]).toEqual([priority, isReported ? 'partial' : 'native']);
});

test.each([
  ['ask shell(a:*)', { [`${USER}/extensions/x/policies/p.toml`]: table('a b', 'deny', 900) }, 'dropped'],
  ['allow shell(a:*)', { [SETTINGS]: { tools: { allowed: ['run_shell_command(b)'] } } }, 'native'],
  ['ask mcp__a', { [SETTINGS]: { mcpServers: { a: { trust: true } } } }, 'partial'],
  ['deny mcp__a', { [SETTINGS]: { mcpServers: { a: { trust: true } } } }, 'native'],
  ['ask mcp__a__x', { [OWN]: toml({ toolName: 'mcp_*', decision: 'allow' }) }, 'partial'],
  ['ask mcp__a__x', { [OWN]: toml({ toolName: 'mcp_a_*', decision: 'allow' }) }, 'native'],
])('%s beside %j is %s', (text, files, status) => expect(outcomeOf(text, files).status).toBe(status));

test.each([
  [{}, '~/.gemini'],
  [{ GEMINI_CLI_HOME: '/g' }, '/g/.gemini'],
])('--global with %j writes in %s, and holds in a project that has policy paths of its own', (env, folder) => {
  const policy = policyOf(['deny shell(a:*)', 'deny read(config/prod.yml)', 'ask edit(~/notes/**)']);
  const { outcomes, settings } = cli.write(policy, project(cli, {}, { scope: 'global', env }).snapshot());
  const entries = outcomes.flatMap(({ entries }) => entries);
  expect(outcomes.map(({ rule }) => rule)).toEqual(policy.rules);
  expect(new Set([...entries, ...settings].map(({ file }) => file))).toEqual(
    new Set(cli.userTargets({ env, home: '/home/me' }).map(({ file }) => file)),
  );
  const at = folder.replace('~', '/home/me');
  const files = {
    [`${at}/setup-cli.toml`]: entries.map(({ value }) => value).join('\n'),
    [`${at}/settings.json`]: { policyPaths: settings.map(({ value }) => value) },
    '/other/.gemini/settings.json': { policyPaths: ['team'] },
  };
  const config = cli.read(project(cli, files, { env, cwd: '/other' }).snapshot(), { trusted: true });
  const calls = [
    ['shell', 'a b'],
    ['read', '/other/config/prod.yml'],
    ['read', '/other/a'],
  ];
  expect(calls.map(([tool, input]) => cli.decide(config, { tool, input }).verdict)).toEqual(['deny', 'deny', 'allow']);
});

test.each([
  ['none', {}, ['~/.gemini/policies', POLICY]],
  ['the folder', { [SETTINGS]: { policyPaths: ['~/.gemini/policies'] } }, ['~/.gemini/policies', POLICY]],
  ['another path', { [SETTINGS]: { policyPaths: ['team'] }, [OWN]: table('a', 'allow', 1) }, ['team', POLICY]],
])('policyPaths, where the user has %s', (_, files, paths) => {
  const repo = project(cli, files);
  repo.apply(policyOf(['deny shell(a)']));
  repo.apply(policyOf(['deny shell(a)']));
  expect(JSON.parse(repo.files[SETTINGS]).policyPaths).toEqual(paths);
});

test('a later allow goes behind an earlier ask, and a later deny ahead of it', () => {
  const repo = project(cli);
  for (const effect of ['ask', 'allow', 'deny']) repo.apply(policyOf([`${effect} shell(a:*)`]), `policy:${effect}`);
  expect(parse(repo.files[POLICY]).rule.map(({ decision }) => decision)).toEqual(['deny', 'ask_user', 'allow']);
});

test.each([
  [SETTINGS, '// a comment\n{}', []],
  [SETTINGS, '{\n"a": 1,\n}', ['file-invalid:2']],
  [SETTINGS, '{\n"general": {"defaultApprovalMode": "auto"}}', ['file-invalid:2']],
  [SETTINGS, '\uFEFF{}', ['file-invalid:1']],
  [`${USER}/settings.json`, '[]', ['file-invalid:1']],
  [POLICY, toml({ modes: ['auto_edit'] }), ['file-invalid:1']],
  [POLICY, '\uFEFF', ['file-invalid:1']],
  [POLICY, '\n[[rule]\n', ['file-invalid:2']],
  [POLICY, table('a', 'deny', 1) + table('a', 'deny', 1000), ['file-invalid:6']],
])('faults in %s: %j', (file, text, codes) => expect(project(cli, { [file]: text }).faults()).toEqual(codes));

const OURS = '--policy /home/me/.gemini/policies --policy /run/policy.toml';
test.each([
  [{}, OURS, []],
  [{ mode: 'allowAll', directories: ['/a'] }, `${OURS} --include-directories /a --approval-mode yolo`, []],
  [{ mode: 'dangerouslyAllowAll', args: ['hi', '--', 'x'] }, `hi ${OURS} --approval-mode yolo -- x`, []],
  [{ mode: 'none' }, OURS, []],
  [{ args: ['--policy=mine'] }, '--policy=mine --policy /run/policy.toml', []],
  [{ mode: 'acceptEdits', args: ['--acp'] }, `--acp ${OURS} --approval-mode auto_edit`, ['deny edit(a)']],
])('run with %j', (request, args, dropped) => {
  const launch = project(cli).launch(['deny edit(a)'], request);
  expect([launch.args.join(' '), missed(launch)]).toEqual([args, dropped]);
});

test("run names the user's policy paths again", () => {
  const repo = project(cli, { [`${USER}/settings.json`]: { policyPaths: ['$TEAM/p'] } });
  expect(repo.launch(['deny shell(a)'], { env: { TEAM: '/t' } }).args).toEqual([
    '--policy',
    '/t/p',
    '--policy',
    '/run/policy.toml',
  ]);
});

test('run puts the applied file behind its own', () => {
  const repo = project(cli, { ...TRUSTED, [OWN]: table('a b', 'deny', 0) });
  repo.apply(policyOf(['allow shell(a:*)']));
  const launch = repo.launch(['allow shell(a:*)', 'ask shell(a b:*)', 'ask shell(a * c)']);
  expect([launch.args.join(' '), missed(launch)]).toEqual([`${OURS} --policy /repo/${POLICY}`, []]);
});

test.each([
  [{ mode: 'dontAsk' }, 'no mode like dontAsk'],
  [{ mode: 'auto' }, 'no mode like auto'],
  [{ mode: 'plan', args: ['-y'] }, 'ask for the mode yolo'],
  [{ directories: ['/a,b'] }, 'comma'],
])('run refuses %j', (request, text) => expect(() => project(cli).launch([], request)).toThrow(text));
