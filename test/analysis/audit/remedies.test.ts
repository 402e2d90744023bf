import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CODES } from '../../../src/model/finding.ts';
import { HELPERS, LOCAL, makeRepo } from '../../support/repo.ts';
import { findingsOf, rules, SECRET } from './support.ts';

const S = '.git-paw/scripts';
const problems = (repo) =>
  repo
    .run('doctor --json')
    .json()
    .checks.filter(({ status }) => status !== 'ok');

/** Does what the remedy says, from its words alone. */
function follow(repo, { remedy, name }) {
  const [, command] = /`git ([^`]+)`/.exec(remedy) ?? [];
  if (command?.startsWith('setup-cli ')) return expect(repo.run(`${command.slice(10)} --yes`).status).toBe(0);
  if (command) return repo.git(...command.split(' '));
  const [, deny] = /^Add (".*") to permissions\.deny/.exec(remedy) ?? [];
  const { permissions } = repo.json(LOCAL);
  if (deny)
    return repo.write(LOCAL, rules({ ...permissions, deny: deny.split(' and ').map((text) => JSON.parse(text)) }));
  expect(remedy).toMatch(/^Remove it/);
  repo.write(LOCAL, rules({ ...permissions, allow: permissions.allow.filter((rule) => rule !== name) }));
}

test.each([
  ['rule-dead', rules({ allow: ['Bash(done)'] })],
  ['rule-dead', rules({ deny: ['Write(src/**)'] })],
  ['rule-too-narrow', rules({ deny: ['Bash(sudo)'] })],
  ['rule-redundant', rules({ allow: ['Bash(npm run lint)', 'Bash(npm run *)'] })],
  ['rule-shadowed', rules({ allow: ['Bash(git push origin)'], deny: ['Bash(git push *)'] })],
  ['rule-secret', rules({ allow: [`Bash(API_KEY=${SECRET} make deploy)`] })],
  ['blanket-grant', rules({ allow: ['Bash(curl *)'] })],
  ['withheld-grant', rules({ allow: [`Bash(./${S}/sweep.sh *)`], deny: [`Edit(${S}/**)`] })],
  ['protection-missing', rules({ allow: [`Bash(${S}/broker.sh *)`] })],
  ['script-editable', rules({ allow: ['Bash(./a[1].sh *)'] })],
  ['legacy-key', { allowed_bash_prefixes: ['curl'] }],
])('the remedy clears %s in %j', (code, settings) => {
  const repo = makeRepo(HELPERS);
  repo.write(LOCAL, settings);
  const found = problems(repo);
  expect(found.map((finding) => finding.code)).toEqual([code]);
  follow(repo, found[0]);
  expect(problems(repo)).toEqual([]);
});

test('the remedy clears a tracked file', () => {
  const repo = makeRepo({ [LOCAL]: {} });
  follow(repo, problems(repo)[0]);
  expect(problems(repo)).toEqual([]);
});

test('a linked file fails until it is replaced', () => {
  const repo = makeRepo({ '.claude/real.json': {} });
  symlinkSync('real.json', repo.path(LOCAL));
  expect(repo.findings()).toEqual(['file-tracked']);
  rmSync(repo.path(LOCAL));
  repo.write(LOCAL, {});
  expect(repo.findings()).toEqual([]);
});

test('the remedy clears a look-alike', () => {
  const repo = makeRepo({ ...HELPERS, [`vendor/x/${S}/broker.sh`]: '' });
  repo.run('claude --allowlist --no-hooks --yes');
  const found = problems(repo);
  expect(found).toMatchObject([{ code: 'helper-lookalike', name: `vendor/x/${S}/broker.sh` }]);
  follow(repo, found[0]);
  expect(problems(repo)).toEqual([]);
});

test('the remedy clears a blanket grant from a policy file', () => {
  const repo = makeRepo({ 'p.yml': 'version: 1\nallow: ["shell(node:*)", "shell(make)"]\n' });
  repo.run('claude --policy p.yml --yes');
  const [finding] = problems(repo);
  expect(finding.remedy).toContain('Take it out of the policy file');
  repo.write('p.yml', 'version: 1\nallow: ["shell(make)"]\n');
  follow(repo, finding);
  expect(problems(repo)).toEqual([]);
});

test('no output holds a secret', () => {
  const repo = makeRepo();
  repo.write(
    LOCAL,
    rules({ allow: [`Bash(TOKEN=${SECRET} ./a.sh)`, 'Bash(done)'], deny: [`bash(TOKEN=${SECRET} b)`] }),
  );
  for (const args of ['doctor', 'doctor --json', 'claude --prune --dry-run --json', 'claude --prune --repair --yes']) {
    const { text } = repo.run(args);
    expect([text.includes('[secret]'), text.includes(SECRET)]).toEqual([true, false]);
  }
});

test('the docs have an entry for every code, and for no other', () => {
  const entries = Array.from(readFileSync('docs/doctor.md', 'utf8').matchAll(/^### `(.*)`$/gm), ([, code]) => code);
  expect(entries.sort()).toEqual(Object.keys(CODES).sort());
});

test.each([
  ['opencode', { 'opencode.json': { permission: { bash: 'allow' } } }, /^Make it an ask/],
  ['opencode', { 'opencode.json': { permission: { webfetch: 'allow' } } }, /^Make it an ask/],
  ['opencode', { '.opencode/agent/build.md': '---\npermission:\n  bash: allow\n---\n' }, /^Make it an ask/],
  ['claude', { [LOCAL]: rules({ allow: ['Bash'] }) }, /^Remove it/],
  ['qwen', { '.qwen/settings.json': rules({ allow: ['Bash'] }) }, /^Remove it/],
])('a grant of a whole tool is removed only where %s then prompts: %j', async (cli, files, remedy) =>
  expect((await findingsOf(files, { cli })).find(({ code }) => code === 'blanket-grant').remedy).toMatch(remedy),
);

test('a blanket grant among alternatives is named', async () => {
  const files = { '.codex/rules/a.rules': 'prefix_rule(pattern=[["cat", "awk", "ls"]], decision="allow")\n' };
  const { detail } = (await findingsOf(files, { cli: 'codex' })).find(({ code }) => code === 'blanket-grant');
  expect(detail).toBe('It runs any code with no prompt, through `awk *`.');
});

test.each([[['mysql', `-p${SECRET}`]], [['make', '--token', SECRET]], [['curl', '-u', `me:${SECRET}`, 'a.test']]])(
  'a secret among the words of a Codex rule is found and masked: %j',
  (words) => {
    const repo = makeRepo({ '.codex/rules/default.rules': `prefix_rule(pattern=${JSON.stringify(words)})\n` });
    const { text } = repo.run('doctor codex');
    expect(text).toMatch(/rule-secret[\s\S]*tracked by git/);
    expect(text + repo.run('list codex --json').text).not.toContain(SECRET);
  },
);
