import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shellForm } from '../../../src/engine/rules/text.ts';
import { regexQuote } from '../../../src/text/quote.ts';
import { read, refusal, SECRET, summary } from './read.ts';

const gives = async (content, lines) => expect((await summary(content)).join('; ')).toBe(lines);
const refuses = async (content, words) => expect(await refusal(content)).toContain(words);

describe('GitLab Duo', () => {
  const duo = (effect, tool, ...patterns) => ({
    version: 1,
    tool_approvals: { [effect]: [patterns.length > 0 ? { tool, patterns } : { tool }] },
  });
  test.each([
    [duo('deny', 'run_command'), 'deny shell'],
    [duo('allow', 'run_git_command'), 'allow shell(git *)'],
    [duo('ask', 'run_git_command', 'push *', 'git tag *'), 'ask shell(git push *); ask shell(git tag *)'],
    [duo('allow', 'run_command', 'npm run test:*'), 'allow shell(npm run test:**)'],
    [duo('allow', 'run_command', 'git * log'), 'not enforced: allow run_command(git * log)'],
    [duo('deny', 'run_command', 'rm -[rf] **'), 'deny shell(rm -* *)'],
    [
      duo('deny', 'read_file', '*.pem', '/etc/x', '**/*.key'),
      'deny read(**/*.pem); deny read(//etc/x); deny read(**/*.key)',
    ],
    [duo('allow', 'edit_file', '*.md'), 'allow edit(*.md)'],
    [duo('allow', 'create_file_with_contents'), 'not enforced: allow create_file_with_contents'],
    [duo('deny', 'create_file_with_contents'), 'deny edit'],
    [duo('allow', 'grep'), 'not enforced: allow grep'],
  ])('row %#', gives);
  test.each([
    [duo('deny', 'run_comand'), 'policy:6: unknown tool "run_comand". Did you mean "run_command"?'],
    [duo('denied', 'run_command'), 'policy:4: unknown key "denied"'],
    [{ ...duo('deny', 'grep'), version: 2 }, 'policy:2: "version" is not 1'],
    ['version: 1\ntool_approvals:\n  allow:\n  - tool: run_command\n    pattern: [ls]', 'policy:5: unknown key'],
    ['version: 1\ntool_approvals:\n  allow:\n  - tool: run_command\n    patterns:', 'policy:5: an empty "patterns"'],
    [duo('allow', 'run_command', `gh ${SECRET}`), 'secret'],
  ])('refusal %#', refuses);
});

describe('ctrlyoke', () => {
  const lists = { allowedTools: ['read'], deniedTools: ['shell'] };
  const neither = 'not enforced: allow read; not enforced: deny shell';
  const custom = (allowedTools, deniedTools = []) => ({
    toolPermissions: { mode: 'custom', allowedTools, deniedTools },
  });
  test.each([
    [{ toolPermissions: { mode: 'custom', ...lists } }, 'allow read; deny shell'],
    [{ toolPermissions: { mode: 'auto', ...lists } }, 'allow read; deny shell; not enforced: mode auto'],
    [
      { toolPermissions: lists },
      'deny shell; not enforced: mode allowAll (as none is given); not enforced: allow read',
    ],
    [
      { toolPermissions: { mode: 'dangerouslyAllowAll', ...lists } },
      `not enforced: mode dangerouslyAllowAll; ${neither}`,
    ],
    [{ toolPermissions: { mode: 'none', ...lists } }, neither],
    [{ toolPermissions: null }, ''],
    [{ defaults: custom(['Bash(ls)']), permissions: { trustedExternalRoots: ['/a'] } }, 'allow shell(ls); folder /a'],
    [{ permissions: { trustedExternalRoots: null } }, ''],
    [custom(['write(/srv/a)', 'write(C:\\b\\c)']), 'allow edit(//srv/a); allow edit(//c/b/c)'],
    [custom(['grep', 'skill']), 'not enforced: allow grep; not enforced: allow skill'],
    [
      custom(['write', 'read'], ['write(*.{a,b})']),
      'allow read; not enforced: deny write(*.{a,b}); not enforced: allow edit',
    ],
    [custom(['shell(curl:*)'], ['shell(curl * | sh)']), 'allow shell(curl *); not enforced: deny shell(curl * | sh)'],
    [{ steps: [{ parallel: [{}, custom(['shell'])] }] }, 'not enforced: toolPermissions of step 1.2'],
    [{ steps: [], finalStep: { trustedExternalRoots: ['/a'] } }, 'not enforced: trustedExternalRoots of finalStep'],
  ])('row %#', gives);
  test.each([
    ['toolPermissions:\n  deniedTool: []', 'policy:2: unknown key "deniedTool". Did you mean "deniedTools"?'],
    ['steps: []\ntoolPermission: {}', 'policy:2: unknown key "toolPermission"'],
    ['toolPermissions:\n  mode: allowall', 'policy:2: unknown mode'],
    ['schemaVersion: 2\nsteps: []', 'policy:1: "schemaVersion" is not 1'],
    [custom(['shell*']), 'policy:5: bad rule'],
    [custom([], ['shell()']), 'parentheses are empty'],
    [custom([], ['shel(rm:*)']), 'Did you mean "shell"?'],
  ])('refusal %#', refuses);
  test('says when denies are inherited from a file that is not read', async () =>
    expect((await read({ defaults: { toolPermissions: { mode: 'custom' } } })).notes.join()).toContain('guardrails'));
});

describe('Warp', () => {
  const HEAD = '[agents.execution_profiles.default]\n';
  const warp = (allow, ask = [], more = '') =>
    `${HEAD}command_allowlist = ${JSON.stringify(allow)}\ncommand_denylist = ${JSON.stringify(ask)}\n${more}`;
  test.each([
    [warp(['ls', '^pwd$', '\\./a\\.sh( .+)?']), 'allow shell(ls); allow shell(pwd); allow shell(./a.sh *)'],
    [warp(['(?:npm|yarn) test(\\s.*)?']), 'allow shell(npm test *); allow shell(yarn test *)'],
    [warp(['git log\\b.*']), 'allow shell(git log *)'],
    [warp(['git log.*', 'make .+']), 'allow shell(git log*); allow shell(make **)'],
    [warp(['ls|pwd'], ['curl|wget']), 'allow shell(ls); allow shell(pwd); ask shell(curl*); ask shell(*wget)'],
    [warp([], ['.*--force.*', 'rm(\\s(?s:.*))?']), 'ask shell(*--force*); ask shell(rm *)'],
    [
      warp(['cat .*\\.md', 'a.sh', 'ls \\*']),
      'not enforced: allow cat .*\\.md; not enforced: allow a.sh; not enforced: allow ls \\*',
    ],
    [
      warp(['ls', 'git .*'], ['git \\w+ -f']),
      'allow shell(ls); not enforced: ask git \\w+ -f; not enforced: allow shell(git **)',
    ],
    [warp(['ls'], ['(?i)drop']), 'not enforced: ask (?i)drop; not enforced: allow shell(ls)'],
    [warp(['(a|b)'.repeat(40)]), `not enforced: allow ${'(a|b)'.repeat(40)}`],
    [warp([], [], 'execute_commands = "always_allow"'), 'not enforced: execute_commands = always_allow'],
    [warp([], [], 'directory_allowlist = ["/a"]'), 'not enforced: allow directory_allowlist /a'],
    [
      warp([], [], 'read_files = "always_ask"\ndirectory_allowlist = ["/a*/"]'),
      'allow read(//a\\*/**); not enforced: read_files = always_ask',
    ],
    [
      warp([], [], 'mcp_denylist = ["1f"]\n[agents.execution_profiles.b]'),
      'not enforced: profile b; not enforced: mcp_denylist 1f',
    ],
    ['# one profile\ncommand_denylist = ["ls"]', 'ask shell(ls)'],
  ])('row %#', gives);
  test.each([
    [`${HEAD}command_allowlist = [\n  'ls', # 'x'\n  'a(b',\n]`, 'policy:4: the parentheses'],
    [`${HEAD}\ncommand_denylst = []`, 'policy:3: unknown key "command_denylst"'],
    [`${HEAD}execute_commands = "always"`, 'policy:2: unknown value'],
    [`${HEAD}command_denylist = ["a\\s"]`, 'Put a regex in single quotes'],
    [`${HEAD}name = "a"\nname = "b"`, 'policy:3: invalid TOML'],
    ['[agents.execution_profiles.other]', 'no "default" profile'],
  ])('refusal %#', refuses);

  test('without a denylist, the 18 defaults are asks', async () => {
    const lines = await summary(HEAD);
    expect([lines.length, lines[0], lines[17]]).toEqual([18, 'ask shell(bash *)', 'ask shell(rm *)']);
  });

  test('an allow never matches more than its regex, and an ask never less', async () => {
    const covers = ({ pattern }, command) => {
      const { kind, text = '*' } = shellForm(pattern);
      const source = text.split('*').map(regexQuote).join('.*');
      return new RegExp(`^${source}${kind === 'prefix' ? '( .*)?' : ''}$`).test(command);
    };
    const pieces = 'a b ab - | .* .+ . \\s \\s+ \\s* \\b a? b+ (a|b) (\\s.*)? (\\s|$) (-|) [ab] : $ ^'.split(' ');
    const regexes = fc.array(fc.constantFrom(' ', ...pieces), { minLength: 1, maxLength: 5 });
    const longer = (texts) => texts.flatMap((text) => [...'ab-: '].map((letter) => text + letter));
    const commands = [1, 2, 3, 4]
      .flatMap((length) => Array.from({ length }).reduce(longer, ['']))
      .filter((text) => !/^ | $| {2}/.test(text));
    const check = async (parts) => {
      const regex = parts.join('');
      const inWarp = new RegExp(`^${regex}$`);
      const [allows, asks] = [await read(warp([regex])), await read(warp([], [regex]))];
      const covered = ({ rules }, command) => rules.some((rule) => covers(rule, command));
      expect(commands.find((text) => !inWarp.test(text) && covered(allows, text))).toBeUndefined();
      if (asks.notEnforced.length > 0) return;
      expect(commands.find((text) => inWarp.test(text) && !covered(asks, text))).toBeUndefined();
    };
    await fc.assert(fc.asyncProperty(regexes, check), { seed: 1, numRuns: 1500 });
  });
});

describe('Claude Code', () => {
  const allow = (...rules) => ({ permissions: { allow: rules } });
  const deny = (...rules) => ({ permissions: { deny: rules } });
  test.each([
    [allow('Bash(ls:*)', 'Bash(ls *)', 'Bash(a \\(b\\))'), 'allow shell(ls *); allow shell(a (b))'],
    [allow('Bash(a && b)', 'Bash(rm *:*)', 'Task(x)'), 'allow Bash(a && b); allow Bash(rm *:*); allow Task(x)'],
    [allow('Bash(cd x && ./ci.sh)'), 'not enforced: allow Bash(cd x && ./ci.sh)'],
    [deny('Bash(git checkout -- :*)'), 'deny shell(git checkout -- *)'],
    [allow('Edit(*.ts)', 'Edit(./src/**)', 'Edit(/a)'), 'allow edit(**/*.ts); allow edit(src/**); allow edit(a)'],
    [deny('Edit(src/**)', 'Edit(a/b)', 'Edit(c/)'), 'deny edit(**/src/**); deny edit(a/b); deny edit(**/c/**)'],
    [deny('Read(~/.ssh)', 'Read(//etc)', 'Read(**)'), 'deny read(~/.ssh); deny read(//etc); deny read(**)'],
    [allow('Edit'), 'allow Edit'],
    [allow('Edit', 'Write'), 'allow edit'],
    [allow('Write(src/**)'), 'not enforced: allow Write(src/**)'],
    [deny('Read(*.ts)', 'Read(!d.ts)'), 'deny read(**/*.ts); not enforced: deny Read(!d.ts)'],
    [allow('Edit(a/**)', 'Edit(!b)'), 'not enforced: allow Edit(!b); not enforced: allow edit(a/**)'],
    [deny('Read(../x)', 'Read($HOME/x)'), 'deny read(~/x); not enforced: deny Read(../x)'],
    [
      deny('WebFetch(domain:a.test)', 'mcp__a__*', 'mcp__a__get_*'),
      'deny fetch(a.test); deny mcp__a; deny mcp__a__get_*',
    ],
    [{ permissions: { additionalDirectories: ['../a'], defaultMode: 'auto' } }, 'folder ../a; not enforced: mode auto'],
  ])('row %#', gives);
  test.each([
    [deny('Read', 'bash(rm *)'), 'policy:5: bad rule "bash(rm *)"'],
    [{ permissions: { denny: [] } }, 'policy:3: unknown key "denny"'],
    [deny('Bash(git\u00a0push)'), 'invisible character'],
    [deny('Read:.env'), 'policy:4: bad rule "Read:.env": it names no tool'],
    [{ permisions: {} }, 'Did you mean "permissions"?'],
    [allow(`Bash(gh auth ${SECRET})`), 'policy:4: this entry holds what looks like a secret'],
  ])('refusal %#', refuses);

  test('a rule with no neutral form is kept for Claude Code alone', async () =>
    expect((await read(allow('WebSearch'))).rules).toEqual([
      { effect: 'allow', tool: 'native', cli: 'claude', pattern: 'WebSearch' },
    ]));
  test.each([
    ['/repo/.claude/settings.json', 'deny read(a); deny read(**/b); folder c'],
    ['/repo/web/.claude/settings.json', 'deny read(web/a); deny read(web/**/b); folder /repo/web/c'],
    ['/home/me/.claude/settings.json', 'deny read(~/.claude/a); deny read(**/b); folder c'],
  ])('paths in %s keep their meaning', async (file, lines) => {
    const permissions = { deny: ['Read(/a)', 'Read(b)'], additionalDirectories: ['c'] };
    expect((await summary({ permissions }, file)).join('; ')).toBe(lines);
  });
  test('manual is the default mode', async () =>
    expect((await read({ permissions: { defaultMode: 'manual' } })).mode).toBe('default'));
  test('other keys are named, and nothing of their values is kept', async () => {
    const policy = await read({ env: { A: 'private' }, hooks: { Stop: 'private' } });
    expect(policy.notEnforced.map(({ rule }) => rule)).toEqual(['env', 'hooks']);
    expect(JSON.stringify(policy)).not.toContain('private');
  });
});
