import { describe, expect, test } from 'vitest';
import { cli } from '../../../src/clis/claude/index.ts';
import { TABLES } from '../../../src/policy/item.ts';
import { withProtections } from '../../../src/policy/protect.ts';
import { snapshotOf } from '../../support/memory.ts';
import { HELPERS, LOCAL } from '../../support/repo.ts';
import { codesOf, findingsOf, MANAGED, rules, SECRET, SHARED, USER } from './support.ts';

const S = '.git-paw/scripts';
const SHIELD = `Edit(**/${S}/**)`;
const local = (permissions, more = {}) => ({ [LOCAL]: rules(permissions), ...more });

describe('one rule', () => {
  test.each([
    ...['Bash(make -C a test)', 'Bash(git log:*)', 'Bash(rm .*)', 'Bash(cat a.*)', 'Bash(git add .*)'],
    ...[
      'Bash(for i in 1 2; do make; done)',
      'Bash(cd a && make)',
      'Bash(docker ps *)',
      'Bash(dotnet build *)',
      'Bash(ifconfig:*)',
    ],
    ...['Bash(grep -E "(a|b)" x)', 'Bash(:(){ :|:& };:)', 'Bash(echo "a && b" *)', 'Bash(run_in_background:true)'],
    ...[
      'mcp__a',
      'mcp__a__b',
      'mcp__a__*',
      'Skill(a:*)',
      'PowerShell(npm test)',
      'Nope(x)',
      'Agent(Explore)',
      'WebSearch',
      'Write',
    ],
    ...['Read(//c/Users/me/**)', 'Read(.env.*)', 'Edit(src/.*)', 'Read(**/.*)'],
    ...[
      'WebFetch(domain:*.a.test)',
      'Bash(TOKEN=$TOKEN make)',
      `Bash(cat ${S}/sweep.sh *)`,
      `Bash(chmod +x ${S}/sweep.sh)`,
    ],
  ])('%s is healthy in each list', async (rule) => {
    for (const list of ['allow', 'ask', 'deny']) expect(await codesOf(local({ [list]: [rule] }))).toEqual([]);
  });

  test.each([
    ...[
      '*',
      'Bash(done)',
      'Write(a)',
      'Bash(cd a && make *)',
      'Bash(a | b *)',
      'Bash(make*:*)',
      'WebSearch(a*)',
      'mcp__a(b)',
    ].map((rule) => ['allow', rule, ['rule-dead']]),
    ...[
      'Bash',
      'Bash(*)',
      'Bash(node:*)',
      'Bash(npx *)',
      'Bash(env *)',
      'Bash(curl:*)',
      'WebFetch',
      'WebFetch(domain:*)',
    ].map((rule) => ['allow', rule, ['blanket-grant']]),
    ...['sudo', 'rm -rf', 'git push', 'git push --force', 'gh repo delete', 'pulumi destroy', 'chmod -R 777'].map(
      (text) => ['deny', `Bash(${text})`, ['rule-too-narrow']],
    ),
    ...['rm -rf /', 'rm build', 'git push origin main', 'env', 'sh', 'curl * | sh'].map((text) => [
      'deny',
      `Bash(${text})`,
      [],
    ]),
    ['ask', 'Bash(npm publish)', ['rule-too-narrow']],
    ['allow', 'Bash(npm test)', []],
    ['allow', 'Bash(cp * out:*)', []],
    ['deny', '*', []],
    ['deny', 'Edit(/etc/**)', ['rule-dead']],
    ['allow', 'Edit(/etc/**)', []],
    ['allow', 'Read(/Users/me/a/**)', ['rule-dead']],
    ['allow', 'Bash(./deploy.sh *)', ['script-editable']],
    ['allow', 'Bash(source tools/a.sh)', ['script-editable']],
    ['allow', 'Bash(python tools/a.py)', ['script-editable']],
    ['allow', 'Bash(/repo/deploy.sh:*)', ['script-editable']],
    ['allow', 'Bash(scripts/*)', ['script-editable']],
    ['allow', `Bash(${S}/broker.sh *)`, ['protection-missing']],
    ['allow', 'Bash(.git-paw/skills/coordination/scripts/broker.sh:*)', ['protection-missing']],
    ['allow', `Bash(${S}/*)`, ['protection-missing', 'withheld-grant']],
    ['allow', `Bash(API_KEY=${SECRET} make deploy)`, ['rule-secret']],
    ['deny', `PowerShell(tool --token ${SECRET})`, ['rule-secret']],
  ])('%s %s gives %j', async (list, rule, codes) => expect(await codesOf(local({ [list]: [rule] }))).toEqual(codes));

  test.each([
    ...[`${S}/sweep.sh *`, `./${S}/sweep.sh:*`, `bash ${S}/sweep.sh approve 3`, `${S}/sweep.sh a*`, `${S}/sweep.sh*`],
    ...[`${S}/docs-fetch.sh get https://a.test/*`, `/repo/${S}/sweep.sh tell *`, `/old/${S}/sweep.sh *`, '*sweep.sh*'],
    ...[
      `cd x && ${S}/sweep.sh verified a`,
      `timeout 5 ${S}/sweep.sh answer:*`,
      `"${S}/sweep.sh" classify`,
      '.git-paw/*',
    ],
    ...[`A=1 ${S}/sweep.sh *`, `${S}/sweep.sh * --yes`, '.git-paw/skills/orchestrator/scripts/sweep.sh *'],
  ])('Bash(%s) covers a withheld subcommand', async (text) => {
    expect(await codesOf(local({ allow: [`Bash(${text})`], deny: ['Edit(**/.git-paw/**)'] }))).toEqual([
      'withheld-grant',
    ]);
  });
});

describe('one rule beside another', () => {
  const COVERS = [
    ['Bash(npm run *)', 'Bash(npm run lint)'],
    ['Bash(npm run:*)', 'Bash(npm run lint:*)'],
    ['Bash(make*)', 'Bash(make *)'],
    ['Bash(make *)', 'Bash(make * -j *)'],
    ['Bash(make:*)', 'Bash(make *)'],
    ['Bash(make a)', 'Bash(make a)'],
    ['Bash(git commit *)', 'Bash(git commit -m "a b")'],
    ['Edit(src/**)', 'Edit(src/a/*.ts)'],
    ['Edit(**/*.ts)', 'Edit(src/**/a?.ts)'],
    ['Read(//**/keys/**)', 'Read(keys/a)'],
    ['Read(~/a/**)', 'Read(//home/me/a/b)'],
    ['WebFetch(domain:*.a.test)', 'WebFetch(domain:*.w.A.test)'],
    ['mcp__a__b', 'mcp__a__b'],
  ];
  const DOES_NOT = [
    ['Bash(make *)', 'Bash(make*)'],
    ['Bash(make *)', 'Bash(makepkg)'],
    ['Bash(make a)', 'Bash(make a *)'],
    ['Bash(make * b *)', 'Bash(make a b *)'],
    ['Edit(src/*.ts)', 'Edit(src/**/*.ts)'],
    ['Edit(src/*/a)', 'Edit(src/**/a)'],
    ['Edit(a?)', 'Edit(a*)'],
    ['Edit(/a)', 'Edit(a)'],
    ['Edit(//repo/**)', 'Edit(a)'],
    ['Edit(**)', 'Edit(//repo/a)'],
    ['Edit', 'Edit(a)'],
    ['WebFetch(domain:*.a.test)', 'WebFetch(domain:a.test)'],
  ];
  const about = async (code, permissions) =>
    (await findingsOf(local(permissions))).filter((finding) => finding.code === code).map(({ name }) => name);

  test.each(COVERS)('%s covers %s', async (wide, narrow) => {
    expect(await about('rule-redundant', { allow: [wide, narrow] })).toEqual([narrow]);
    expect(await about('rule-redundant', { deny: [wide, narrow] })).toEqual([narrow]);
    expect(await about('rule-shadowed', { allow: [narrow], ask: [wide] })).toEqual([narrow]);
  });

  test.each(DOES_NOT)('%s does not cover %s', async (wide, narrow) => {
    expect(await about('rule-redundant', { allow: [wide, narrow] })).not.toContain(narrow);
    expect(await about('rule-shadowed', { allow: [narrow], deny: [wide] })).toEqual([]);
  });

  test.each([
    [{ allow: ['Bash(find *)', 'Bash(find build -delete)'] }, []],
    [{ allow: ['Bash(make *)', 'Bash(make $(cat a))', 'Bash(make a && rm b)'] }, []],
    [{ allow: ['Bash', 'Bash(make *)'] }, ['blanket-grant']],
    [{ allow: ['Bash(make a)'], deny: ['Bash'] }, ['rule-shadowed']],
    [{ allow: ['Edit(keys/a)'], deny: ['Read(keys/**)'] }, ['rule-shadowed']],
    [{ allow: ['Read(a.md)'], deny: ['Read(*.md)', 'Read(!a.md)'] }, []],
    [{ deny: ['Bash(sudo)', 'Bash(sudo *)'] }, []],
    [{ ask: ['Write(a)'], deny: ['Edit(**)'] }, []],
    [{ deny: ['Write(a)'], ask: ['Edit(a)'] }, ['rule-dead']],
    [{ allow: ['Bash(./ci.sh *)'], deny: ['Edit(*.sh)'] }, []],
    [{ allow: ['Bash(./ci.sh *)'], ask: ['Edit(ci.sh)'] }, ['script-editable']],
    [{ allow: [`Bash(${S}/broker.sh *)`], deny: [SHIELD] }, []],
    [{ allow: [`Bash(${S}/broker.sh *)`], deny: [SHIELD, 'Edit(!scripts)'] }, ['protection-missing']],
    [{ allow: [`Bash(${S}/broker.sh *)`], deny: [`Write(${S}/**)`] }, ['protection-missing', 'rule-dead']],
  ])('%j gives %j', async (permissions, codes) => expect(await codesOf(local(permissions))).toEqual(codes));
});

describe('layers and files', () => {
  const allow = (...texts) => rules({ allow: texts });
  const mode = (defaultMode) => rules({ defaultMode });
  const broker = { allow: [`Bash(${S}/broker.sh *)`], deny: [SHIELD] };
  const inWorktree = { cwd: '/wt', checkout: '/wt', worktrees: ['/repo', '/wt'], linked: true };
  const guarded = {
    items: [{ cli: 'claude', id: 'hooks', policy: { rules: [] } }],
    scripts: { [`${S}/broker.sh`]: [] },
  };

  test.each([
    ['no settings', {}, []],
    ['an empty file', { [LOCAL]: '' }, []],
    ['a comment', { [LOCAL]: '// a\n{}' }, ['file-invalid']],
    ['a wrong type, and no more about that file', { [USER]: { model: 1, ...allow('Bash') } }, ['file-invalid']],
    [
      'a secret in an ignored file',
      { [SHARED]: { model: 1, ...allow(`Bash(TOKEN=${SECRET} a)`) } },
      ['file-invalid', 'rule-secret'],
    ],
    ['a tracked local file', { [LOCAL]: {}, [SHARED]: {} }, ['file-tracked'], { tracked: [LOCAL, SHARED] }],
    [
      "a worktree's own file",
      { [`/wt/${LOCAL}`]: '[', [LOCAL]: allow('Bash') },
      ['blanket-grant', 'file-invalid'],
      inWorktree,
    ],
    ['the top, from a subfolder', { [SHARED]: allow('Bash') }, ['blanket-grant'], { cwd: '/repo/sub' }],
    ['managed rules only', { [MANAGED]: { allowManagedPermissionRulesOnly: true } }, ['rule-void']],
    ["local under the user's", { [LOCAL]: allow('Bash(make a)'), [USER]: allow('Bash(make *)') }, ['rule-redundant']],
    ["the user's under local", { [LOCAL]: allow('Bash(make *)'), [USER]: allow('Bash(make a)') }, []],
    ['local under shared', { [LOCAL]: allow('Bash(make a)'), [SHARED]: allow('Bash(make *)') }, []],
    ['one slash in two layers', { [LOCAL]: allow('Edit(/plans)'), [USER]: allow('Edit(/plans)') }, []],
    [
      'a deny in another layer',
      { [SHARED]: allow('Bash(make a)'), [USER]: rules({ deny: ['Bash(make *)'] }) },
      ['rule-shadowed'],
    ],
    [
      'hosts of the sandbox',
      { [LOCAL]: { sandbox: {}, ...allow('WebFetch', 'WebFetch(domain:a.test)') } },
      ['blanket-grant'],
    ],
    ['a user grant of no script here', { [USER]: allow('Bash(./gradlew *)') }, []],
    ['a user grant of a script here', { [USER]: allow('Bash(./gradlew *)'), gradlew: '' }, ['script-editable']],
    [
      'a protection in an ignored file',
      { [SHARED]: allow(...broker.allow), [LOCAL]: { model: 1, ...rules(broker) } },
      ['file-invalid', 'protection-missing'],
    ],
    [
      'a script that we recorded',
      { [LOCAL]: allow('Bash(./ci.sh *)') },
      ['protection-missing'],
      { record: { scripts: { 'ci.sh': [] } } },
    ],
    [
      'a shell grant beside helpers',
      { [LOCAL]: allow('Bash(bash *)'), ...HELPERS },
      ['blanket-grant', 'withheld-grant'],
    ],
    ['a look-alike', local(broker, { ...HELPERS, [`node_modules/x/${S}/broker.sh`]: '' }), ['helper-lookalike']],
    [
      'another letter case on macOS',
      local(broker, { 'x/.GIT-PAW/scripts/broker.sh': '' }),
      ['helper-lookalike'],
      { platform: 'darwin' },
    ],
    ['a look-alike that is not granted', local(broker, { [`x/${S}/sweep.sh`]: '' }), []],
    ["a worktree's own copy", local(broker, { [`w/${S}/broker.sh`]: '' }), [], { worktrees: ['/repo', '/repo/w'] }],
    ['a look-alike under the guard', local(broker, { [`x/${S}/broker.sh`]: '' }), [], { record: guarded }],
    ['an absolute grant', local({ allow: ['Bash(/repo/a.sh)'], deny: ['Edit(a.sh)'] }, { 'x/a.sh': '' }), []],
    [
      'a cover that we recorded',
      { [LOCAL]: allow('Bash(make *)', 'Bash(make a)') },
      [],
      { recorded: { allow: ['Bash(make *)'] } },
    ],
    [
      'a blanket grant that we recorded',
      { [LOCAL]: allow('Bash(node *)') },
      ['blanket-grant'],
      { recorded: { allow: ['Bash(node *)'] } },
    ],
    ['an exact deny that we recorded', local({ deny: ['Bash(sudo)'] }), [], { recorded: { deny: ['Bash(sudo)'] } }],
    ['the legacy key', { [LOCAL]: { allowed_bash_prefixes: [] } }, ['legacy-key']],
    ['bypass for the user', { [USER]: mode('bypassPermissions') }, ['risky-mode']],
    [
      'bypass and auto in a project',
      { [LOCAL]: mode('auto'), [SHARED]: mode('bypassPermissions') },
      ['risky-mode', 'risky-mode'],
    ],
    ['a misplaced mode', { [LOCAL]: { defaultMode: 'plan' } }, ['risky-mode']],
    ['modes that work', { [LOCAL]: mode('dontAsk'), [SHARED]: mode('acceptEdits'), [USER]: mode('auto') }, []],
  ])('%s', async (_, files, codes, options) => expect(await codesOf(files, options)).toEqual(codes));

  test.each([...[...TABLES.keys()].map((id) => [id]), [...TABLES.keys()]].map((ids) => [ids]))(
    'the rows of %j are silent, though unrecorded',
    async (ids) => {
      const policy = { rules: withProtections(ids.flatMap((id) => TABLES.get(id).rules())), directories: [] };
      const permissions = { allow: [], ask: [], deny: [] };
      for (const { path, value } of cli.write(policy, snapshotOf({})).outcomes.flatMap(({ entries }) => entries))
        permissions[path[1]].push(value);
      expect(await findingsOf(local(permissions, HELPERS))).toEqual([]);
    },
  );

  test('a finding names its file and line, and the rule that covers it', async () => {
    expect(
      await findingsOf({ [LOCAL]: allow('Bash(ls)', 'Bash(make a)'), [USER]: allow('Bash(make *)') }),
    ).toMatchObject([
      {
        name: 'Bash(make a)',
        file: `/repo/${LOCAL}`,
        line: 5,
        detail: expect.stringContaining('line 4 of the user settings'),
      },
    ]);
  });
});

test.each([
  [{}, false],
  [{ 'package.json': {} }, true],
  [{ 'package.json': {}, '.gitignore': '\ufeff.claude/\r\n' }, false],
  [{ 'package.json': {}, '.gitignore': '.claude', '.npmignore': 'test' }, true],
  [{ 'package.json': {}, '.claude/.gitignore': '*.local.json' }, false],
  [{ 'package.json': { files: ['dist', '*.json'] } }, false],
  [{ 'package.json': { files: ['.claude'] }, '.npmignore': '.claude' }, true],
  [{ 'package.json': { files: ['./.claude/', '!.claude/*.local.json'] } }, false],
  [{ 'package.json': { files: ['**/*.json'] } }, true],
])('with %j, npm would ship the secret: %s', async (files, shipped) => {
  const [{ detail }] = await findingsOf({ ...files, [LOCAL]: rules({ allow: [`Bash(TOKEN=${SECRET} a)`] }) });
  expect([detail.includes('npm pack'), detail.includes('tracked')]).toEqual([shipped, false]);
});

test('a secret in a tracked file is said to be tracked', async () => {
  const [{ detail }] = await findingsOf(
    { [SHARED]: rules({ allow: [`Bash(TOKEN=${SECRET} a)`] }) },
    { tracked: [SHARED] },
  );
  expect(detail).toContain('tracked by git');
});
