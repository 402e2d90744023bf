import { expect, test } from 'vitest';
import { cli } from '../../../src/clis/gemini/index.ts';
import { ruleText } from '../../../src/engine/rules/text.ts';
import { policyOf, project } from '../support.ts';
import { configOf, OWN, POLICY, SETTINGS, TRUSTED, table, toml, USER } from './support.ts';

const senseOf = ({ meaning, partial, dead }) =>
  dead
    ? `dead${(dead.spellings ?? []).map((text) => `: ${text}`)}`
    : (partial ? 'some of ' : '') + meaning.map(ruleText).join(' ');

test.each([
  [{}, 'shell'],
  [{ commandPrefix: ['git push', 'rm'] }, 'shell(git push *)', 'shell(rm *)'],
  [{ commandPrefix: 'git ' }, 'dead: commandPrefix = "git"'],
  [{ commandPrefix: 'npm run *' }, 'dead: commandPrefix = "npm run"'],
  [{ commandRegex: 'git (status|diff)' }, 'shell(git status*) shell(git diff*)'],
  [{ commandRegex: 'git\\s+push\\b' }, 'shell(git push *)'],
  [{ commandRegex: 'make test"' }, 'shell(make test)'],
  [{ commandRegex: '.*' }, 'shell'],
  [{ commandRegex: 'kill \\d+' }, 'some of shell(kill *)'],
  [{ commandRegex: '^git push' }, 'dead: commandRegex = "git push"'],
  [{ commandRegex: 'ls$' }, 'dead: commandRegex = "ls\\""'],
  [{ commandRegex: '^a|b' }, 'shell(b*)'],
  [{ commandRegex: '(^|;)rm ' }, 'shell(;rm *)'],
  [{ commandRegex: 'git( .*)?' }, 'dead'],
  [{ commandRegex: 'git (?!push)' }, 'dead'],
  [{ commandRegex: 'git (' }, 'dead'],
  [{ commandRegex: 'a{999}b{999}c{999}' }, 'dead'],
  [{ argsPattern: '"command":"rm -rf' }, 'shell(rm -rf*)'],
  [{ argsPattern: 'sudo' }, 'shell(*sudo*)'],
  [{ modes: ['plan'] }, 'some of shell'],
  [{ modes: ['default', 'autoEdit'] }, 'some of shell'],
  [{ subagent: 'x' }, 'some of shell'],
  [{ toolName: 'read_file', argsPattern: '\\.pem"' }, 'read(**/*.pem)'],
  [{ toolName: 'read_file', argsPattern: '\\.pem$' }, 'dead'],
  [{ toolName: 'read_file', commandPrefix: 'x' }, 'dead'],
  [{ toolName: 'write_file' }, 'some of edit'],
  [{ toolName: '*' }, 'shell edit read fetch mcp'],
  [{ toolName: 'glob' }, 'glob'],
  [{ toolName: 'Bash' }, 'dead: toolName = "run_shell_command"'],
  [{ toolName: 'read_*' }, 'dead'],
  [{ toolName: 'mcp__wiki__list' }, 'dead: toolName = "mcp_wiki_list"'],
  [{ toolName: 'mcp_my_wiki_*' }, 'mcp__my_wiki'],
  [{ toolName: 'list', mcpName: 'my_wiki' }, 'mcp__my_wiki__list'],
  [{ toolName: 'list', mcpName: '*' }, 'dead'],
])('the table %j', (fields, ...senses) => expect(configOf({ [OWN]: toml(fields) }).rules.map(senseOf)).toEqual(senses));

test.each([
  [{ tools: { allowed: ['ShellTool(git log)'] } }, 'allow shell(git log *)', 'deny shell'],
  [
    { tools: { allowed: ['Bash(ls:*)', 'ReadFileTool'] } },
    'allow dead: run_shell_command(ls)',
    'allow dead: read_file',
  ],
  [{ tools: { core: ['read_file'] } }, 'allow read', 'deny shell edit read fetch mcp'],
  [{ tools: { exclude: ['ShellTool'], confirmationRequired: ['web_fetch'] } }, 'deny shell', 'ask fetch'],
  [{ mcp: { excluded: ['a'] }, mcpServers: { b: { trust: true } } }, 'deny mcp__a', 'allow mcp__b'],
])('the settings %j', (settings, ...senses) =>
  expect(configOf({ [SETTINGS]: settings }).rules.map((rule) => `${rule.effect} ${senseOf(rule)}`)).toEqual(senses),
);

test("a rule's text says when it applies", () => {
  const [{ text }] = configOf({ [OWN]: toml({ commandPrefix: 'a', modes: ['plan'], allowRedirection: true }) }).rules;
  expect(text).toBe('run_shell_command(a) [allowRedirection: true, modes: plan]');
});

test('tools.exclude takes no arguments', () => {
  const [{ dead }] = configOf({ [SETTINGS]: { tools: { exclude: ['run_shell_command(acme purge)'] } } }).rules;
  expect(dead.meant).toEqual([{ effect: 'deny', tool: 'shell', pattern: 'acme purge *' }]);
});

test.each([
  ['deny shell(git push:*)', 'shell(git push *)'],
  ['deny shell(git push)', 'shell(git push)'],
  ['allow shell(make test:*)', 'shell(make test *)'],
  ['allow shell(echo "a" \\b)', 'shell(echo "a" \\b)'],
  ["ask shell(git add * -f 'x'*)", "shell(git add * -f 'x'*)"],
  ['ask shell', 'shell'],
  ['deny edit(infra)', 'edit(**/infra)'],
  ['deny edit(src/**/*.ts)', 'edit(**/src/**/*.ts)'],
  ['deny edit(//**/.env.[a-d]*)', 'edit(**/.env.[a-d]*)'],
  ['deny edit(~/.ssh/**)', 'edit(//home/me/.ssh)'],
  ['deny fetch(a.test)', 'fetch(a.test)'],
  ['ask fetch(*.a.test)', 'fetch(*.a.test)'],
  ['allow mcp__my_wiki__list', 'mcp__my_wiki__list'],
])('our table for %s reads back as %s, at its address', (text, sense) => {
  const [{ value }] = cli.write(policyOf([text]), project(cli).snapshot()).outcomes[0].entries;
  const [rule] = configOf({ [OWN]: `${value}\n\n# note\n`.replaceAll('\n', '\r\n') }).rules;
  expect([senseOf(rule), rule.address.value]).toEqual([sense, value]);
});

const DENY = table('a', 'deny', 1);
const NAMED = { [SETTINGS]: { policyPaths: [POLICY] }, [POLICY]: DENY };
const trust = (folders) => ({ ...NAMED, [`${USER}/trustedFolders.json`]: folders });

test.each([
  ['a named file', NAMED, {}, undefined],
  ['a file that the settings no longer name', { [POLICY]: DENY }, {}, 'unread'],
  ['.gemini/policies alone', { '.gemini/policies/a.toml': DENY }, {}, 'unread'],
  ["the user's folder, replaced", { [SETTINGS]: { policyPaths: ['x'] }, [OWN]: DENY }, {}, 'overruled'],
  ['a subfolder', NAMED, { cwd: '/repo/sub' }, 'unread'],
  ['a worktree', NAMED, { cwd: '/tree', checkout: '/tree' }, 'unread'],
  ['no repository', NAMED, { root: undefined, checkout: undefined }, undefined],
  ['one bad table', { [OWN]: DENY + table('b', 'never', 1) }, {}, 'invalid'],
  [
    'system settings that root does not own',
    { '/etc/gemini-cli/settings.json': { mcp: { excluded: ['a'] } } },
    {},
    'unread',
  ],
  ['a BOM', { [OWN]: `\uFEFF${DENY}` }, {}, 'invalid'],
  ['an older key', { [SETTINGS]: { excludeTools: ['web_fetch'] } }, {}, 'unread'],
  ["Claude Code's key", { [SETTINGS]: { permissions: { deny: ['Bash(rm *)'] } } }, {}, 'unread'],
  [
    'a replaced list',
    { [`${USER}/settings.json`]: { mcp: { excluded: ['a'] } }, [SETTINGS]: { mcp: { excluded: [] } } },
    {},
    'overruled',
  ],
  ['no trust', trust({}), {}, 'untrusted'],
  ['trust by a sibling', trust({ '/x': 'TRUST_PARENT' }), {}, undefined],
  ['distrust', trust({ '/': 'TRUST_FOLDER', '/repo': 'DO_NOT_TRUST' }), {}, 'overruled'],
  ['a longer entry for the parent', trust({ '/sibling': 'TRUST_PARENT', '/repo': 'DO_NOT_TRUST' }), {}, undefined],
  [
    'trust switched off',
    { ...trust({}), [`${USER}/settings.json`]: { security: { folderTrust: { enabled: false } } } },
    {},
    undefined,
  ],
])('a deny, with %s', (_, files, place, cause) =>
  expect(configOf(files, place).rules.map(({ skipped }) => skipped?.cause)).toEqual([cause]),
);

test.each([
  [{ general: { defaultApprovalMode: 'auto_edit' } }, 'auto_edit'],
  [{ tools: { approvalMode: 'plan' } }, 'plan'],
  [{ general: { defaultApprovalMode: 'yolo' } }, 'default'],
])('%j gives the mode %s', (settings, name) => expect(configOf({ [SETTINGS]: settings }).mode.name).toBe(name));

test.each([
  [{ hooksConfig: { enabled: false } }, 'hooks-off hooksConfig.enabled false, a risk'],
  [{ tools: { sandbox: 'docker' } }, 'sandbox tools.sandbox docker'],
  [{ context: { includeDirectories: ['../x'] } }, 'folder context.includeDirectories ../x'],
  [{ hooks: { BeforeTool: [{ hooks: [{ command: 'a b' }] }] } }, 'hook hooks.BeforeTool a b'],
  [
    { mcpServers: { a: { command: 'x', trust: true } } },
    'mcp-server mcpServers.a.trust true, a risk',
    'mcp-server mcpServers.a x',
  ],
  [{ tools: { discoveryCommand: 'x' } }, 'program tools.discoveryCommand x, a risk'],
  [{ policyPaths: ['team'] }, 'mode policyPaths without ~/.gemini/policies'],
  [{ ui: { theme: 'x' }, policyPaths: ['~/.gemini/policies'] }],
])('the project sets %j', (settings, ...found) => {
  const shown = configOf({ [SETTINGS]: settings }).settings.map(
    ({ kind, key, value, risk }) => `${kind} ${key} ${value}${risk ? ', a risk' : ''}`,
  );
  expect(shown).toEqual(found);
});

test('an API address in .env is a setting, and nothing else there is', () => {
  const { settings } = configOf({ '.env': 'GEMINI_API_KEY=k\nGOOGLE_GEMINI_BASE_URL="https://a.test"\r\n' });
  expect(settings.map(({ kind, value, line }) => [kind, value, line()])).toEqual([
    ['api-address', 'https://a.test', 2],
  ]);
});

test.each([
  [{}, []],
  [{ [OWN]: table('a b', 'deny', 50) }, ['rule-void']],
  [{ [OWN]: toml({ command_prefix: 'x', priority: 999 }) }, ['not-read']],
  [{ [OWN]: '[[rules]]\ntoolName = "*"' }, ['not-read']],
  [{ [SETTINGS]: { policyPaths: ['polices'] } }, ['not-read']],
  [{ [SETTINGS]: { sandbox: true } }, ['legacy-key']],
  [{ [SETTINGS]: { 'terminal.denyList': ['rm'] } }, ['not-read']],
  [{ [SETTINGS]: { hooks: { SessionStart: [{ type: 'command', command: 'x' }] } } }, ['not-read']],
  [{ [SETTINGS]: { policyPaths: [POLICY] }, [OWN]: DENY, [`${USER}/trustedFolders.json`]: {} }, ['rule-lapses']],
  [{ [SETTINGS]: { general: { defaultApprovalMode: 'yolo' } } }, ['risky-mode']],
  [{ [SETTINGS]: { hooks: { PreToolUse: [{ hooks: [{ command: 'x' }] }] } } }, ['not-read']],
  [
    { [SETTINGS]: { mcpServers: { w: { trust: true } }, tools: { confirmationRequired: ['mcp_w_list'] } } },
    ['rule-lapses'],
  ],
])('traps, after a change to %j', async (files, codes) => {
  const repo = project(cli, { ...TRUSTED, [OWN]: table('a', 'allow', 100) });
  repo.apply(policyOf(['ask shell(a:*)', 'deny shell(b:*)']));
  Object.assign(repo.files, files);
  expect((await cli.traps(cli.read(repo.snapshot()), repo.snapshot())).map(({ code }) => code)).toEqual(codes);
});
