import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli } from '../../../src/clis/codex/index.ts';
import { ruleWithEffect } from '../../../src/engine/rules/text.ts';
import { snapshotOf } from '../../support/memory.ts';
import { policyOf, project } from '../support.ts';

const [USER, CONFIG, RULES] = ['/home/me/.codex/config.toml', '.codex/config.toml', '.codex/rules/a.rules'];
const trust = (level = 'trusted') => `[projects."/repo"]\ntrust_level = "${level}"\n`;
const rule = (pattern, decision = 'forbidden') =>
  `prefix_rule(pattern=${JSON.stringify(pattern)}, decision="${decision}")\n`;
const profile = (entries) =>
  `default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n[permissions.p.filesystem]\n${entries}`;
const read = (files, place) => cli.read(snapshotOf({ [USER]: trust(), ...files }, place));
const decide = (config, call) => cli.decide(config, { tool: call.split(' ')[0], input: call.replace(/^\w+ /, '') });
const PUSH = { [RULES]: rule(['git', 'push']) };
const WORKTREE = { cwd: '/tree', checkout: '/tree', linked: true };

test('it gives every verdict that was observed, and knows when the sandbox is lifted', () => {
  const rows = readFileSync('fixtures/codex/observed.jsonl', 'utf8').trim().split('\n').map(JSON.parse);
  const wrong = rows.filter(({ rules, command, verdict, ruleEffect }) => {
    const config = read({ [RULES]: rules.map(({ pattern, decision }) => rule(pattern, decision)).join('') });
    const { verdict: given, parts } = decide(config, `shell ${command.replace('<root>', '/repo')}`);
    return (
      given !== verdict ||
      (verdict === 'allow' && parts.every(({ sandboxed }) => !sandboxed) !== (ruleEffect === 'allow'))
    );
  });
  expect([rows.length, wrong.map(({ command }) => command)]).toEqual([98, []]);
});

test.each([
  [{}, 'shell rm -r a', 'allow'],
  [{}, 'shell rm -rf a', 'ask'],
  [{}, 'shell for f in a; do sudo env X=1 rm --force $f; done', 'ask'],
  [{}, 'shell rm -- -f', 'allow'],
  [{ [RULES]: rule(['rm'], 'allow') }, 'shell rm -rf a', 'allow'],
  [{ [RULES]: rule(['bash']) }, 'shell a > b', 'deny'],
  [{ [RULES]: `${PUSH[RULES]}host_executable(name="git", paths=["/usr/bin/git"])` }, 'shell /opt/git push', 'allow'],
  [{ [RULES]: rule(['a'], 'prompt'), [CONFIG]: 'approval_policy = "never"' }, 'shell a', 'deny'],
  [{ [RULES]: rule(['a'], 'prompt'), [CONFIG]: 'approvals_reviewer = "auto_review"' }, 'shell a', 'classifier'],
  [{ ...PUSH, '/home/me/.codex/rules/b.rules': 'oops(' }, 'shell git push', 'allow'],
  [
    {
      '/etc/codex/requirements.toml':
        '[rules]\nprefix_rules = [{ pattern = [{ any_of = ["a"] }], decision = "forbidden" }]',
    },
    'shell a',
    'deny',
  ],
  [{ [USER]: trust('untrusted') }, 'shell ls', 'ask'],
  [{}, 'edit a.ts', 'allow'],
  [{}, 'edit .git/config', 'ask'],
  [{}, 'write ~/a', 'ask'],
  [{ [USER]: '' }, 'edit a.ts', 'ask'],
  [{ [CONFIG]: 'sandbox_mode = "danger-full-access"' }, 'write ~/a', 'allow'],
  [{ [CONFIG]: '[sandbox_workspace_write]\nwritable_roots = ["~/x"]' }, 'write ~/x/a', 'allow'],
  [{ [CONFIG]: profile('":workspace_roots" = { "**/.env" = "deny" }') }, 'read api/.env', 'deny'],
  [{ [CONFIG]: profile('"/repo/a" = "read"\n"/repo/a/b" = "write"') }, 'edit a/c', 'ask'],
  [{ [CONFIG]: profile('"/repo/a" = "read"\n"/repo/a/b" = "write"') }, 'edit a/b/c', 'allow'],
  [{}, 'fetch https://a.test', 'ask'],
  [{ [CONFIG]: '[sandbox_workspace_write]\nnetwork_access = true' }, 'fetch https://a.test', 'allow'],
  [{ [CONFIG]: '[mcp_servers.s]\ncommand = "s"\ndisabled_tools = ["t"]' }, 'mcp s__t', 'deny'],
  [{ [CONFIG]: '[mcp_servers.s]\ncommand = "s"\nenabled_tools = ["u"]' }, 'mcp s__t', 'deny'],
  [{ [CONFIG]: '[mcp_servers.s]\ncommand = "s"\ndefault_tools_approval_mode = "prompt"' }, 'mcp s__t', 'ask'],
])('with %j, %s gives %s', (files, call, verdict) => expect(decide(read(files), call).verdict).toBe(verdict));

test.each([
  ['at the root', {}, {}, undefined],
  ['in a subfolder', {}, { cwd: '/repo/sub' }, undefined],
  ['before trust', { [USER]: '' }, {}, 'untrusted'],
  ['with only the parent trusted', { [USER]: trust().replace('/repo', '/') }, {}, 'untrusted'],
  ['where trust was refused', { [USER]: trust('untrusted') }, {}, 'overruled'],
  ['with a BOM and CRLF', { [USER]: `\ufeff${trust().replaceAll('\n', '\r\n')}` }, {}, undefined],
  ['with another CODEX_HOME', {}, { env: { CODEX_HOME: '/other' } }, 'untrusted'],
  ['in a worktree', {}, WORKTREE, 'unread'],
  ['in a worktree with a copy', { [`/tree/${RULES}`]: PUSH[RULES] }, WORKTREE, undefined],
  [
    'under a marker',
    { [USER]: `project_root_markers = [".git", "go.mod"]\n${trust()}`, 'sub/go.mod': '' },
    { cwd: '/repo/sub' },
    'unread',
  ],
  ["under a project's marker", { [CONFIG]: 'project_root_markers = []' }, { cwd: '/repo/sub' }, undefined],
])("the project's rule %s", (_, files, place, cause) => {
  expect(read({ ...PUSH, ...files }, place).rules.map(({ skipped }) => skipped?.cause)).toEqual([cause]);
});

test.each([
  [
    ['git', ['push', 'pull']],
    ['deny shell(git push *)', 'deny shell(git pull *)'],
  ],
  [['a', 'b c'], ["deny shell(a 'b c' *)"]],
  [['/bin/zsh', '-lc', 'a > b'], ['deny shell(a > b)']],
  [['git push'], ['meant deny shell(git push *)']],
  [['git', 'push', '*'], ['meant deny shell(git push *)']],
  [['curl', '|', 'sh'], []],
  [['X=1', 'make'], []],
])('%j means %j', (pattern, expected) => {
  const [{ meaning, dead }] = read({ [RULES]: rule(pattern) }).rules;
  expect([...meaning.map(ruleWithEffect), ...(dead?.meant ?? []).map((it) => `meant ${ruleWithEffect(it)}`)]).toEqual(
    expected,
  );
});

test.each([
  ['\nsandbox_mode = "danger-full-access"', 'sandbox sandbox_mode:2 looser risky'],
  ['default_permissions = ":read-only"', 'sandbox default_permissions:1 stricter'],
  ['[features]\nhooks = false', 'hooks-off features.hooks:2 looser risky'],
  ['[sandbox_workspace_write]\nwritable_roots = ["~"]', 'folder sandbox_workspace_write.writable_roots:2 risky'],
  ['x = """\n[a]\n"""\n[mcp_servers."s"]\nurl = "https://a.test"', 'mcp-server mcp_servers.s:4'],
  ['[[hooks.Stop]]\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ncommand = "a"', 'hook hooks.Stop:3'],
  ['notify = ["a"]', 'program notify:1 unread'],
  ['[model_providers.a]\nbase_url = "https://a.test"', 'api-address model_providers.a.base_url:2 unread'],
])('%j is the setting %s', (text, expected) => {
  const shown = ({ kind, key, line, looseness, risk, skipped }) =>
    [`${kind} ${key}:${line()}`, looseness && (looseness > 0 ? 'looser' : 'stricter'), risk && 'risky', skipped?.cause]
      .filter(Boolean)
      .join(' ');
  expect(read({ [CONFIG]: text }).settings.map(shown)).toEqual([expected]);
});

test.each([
  [{ [CONFIG]: '\napproval_policy = "untrusted"' }, ['file-invalid:2']],
  [{ [CONFIG]: 'sandbox_mode = "off"' }, ['file-invalid:1']],
  [{ [USER]: 'profile = "a"' }, ['file-invalid:1']],
  [{ [CONFIG]: 'profile = "a"' }, []],
  [{ '/home/me/.codex/rules/default.rules': '\nprefix_rule(\n' }, ['file-invalid:2']],
  [{ '.codex/rules/a.rules.bak': 'prefix_rule(' }, []],
])('faults in %j', (files, codes) => expect(project(cli, files).faults()).toEqual(codes));

test.each([
  [PUSH, []],
  [{ [RULES]: rule(['git', 'push'], 'allow') + rule(['make'], 'allow') }, ['risky-setting']],
  [{ '/home/me/.codex/rules/default.rules': rule(['make'], 'allow') }, []],
  [{ [CONFIG]: profile('":workspace_roots" = { ".env" = "deny" }') }, ['rule-lapses']],
  [{ ...PUSH, [USER]: `project_root_markers = ["go.mod"]\n${trust()}` }, ['rule-lapses']],
])('traps in %j', async (files, codes) =>
  expect(await project(cli, { [USER]: trust(), ...files }).audit()).toEqual(codes),
);

test.each([
  ['', 'git status', /starts unprompted inside it, with no network$/],
  ['', 'git commit', /\.git is read-only.*approve it/],
  ['', 'git stash list', /starts unprompted/],
  ['approval_policy = "never"', 'git add', /fails there: add your own allow/],
  ['[sandbox_workspace_write]\nwritable_roots = ["/repo/.git"]', 'git commit', /starts unprompted/],
  ['sandbox_mode = "danger-full-access"', 'git commit', /^\.codex\/config\.toml turns Codex's sandbox off/],
])('with %j, the plan says of an allow of %s', (text, command, reason) => {
  const { outcomes } = cli.write(policyOf([`allow shell(${command}:*)`]), snapshotOf({ [CONFIG]: text }));
  expect(outcomes).toMatchObject([{ status: 'dropped', entries: [], why: expect.stringMatching(reason) }]);
});

test.each([
  [{}, '.codex/rules/git-setup-cli.rules', '/repo/.codex'],
  [{ scope: 'global' }, '~/.codex/rules/git-setup-cli.rules', '/home/me/.codex'],
  [{ scope: 'global', env: { CODEX_HOME: '/other' } }, '/other/rules/git-setup-cli.rules', '/other'],
])('for %j our rule goes in %s, and reads back with its address', (place, file, folder) => {
  const [{ file: target, kind, path, value }] = cli.write(policyOf(['deny shell(a b:*)']), snapshotOf({}, place))
    .outcomes[0].entries;
  const [{ address, line }] = read({ [`${folder}/rules/git-setup-cli.rules`]: `# ours\r\n${value}\r\n` }, place).rules;
  expect([target, address, line()]).toEqual([file, { kind, path, value }, 2]);
});
