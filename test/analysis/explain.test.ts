import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { explainCall } from '../../src/analysis/explain/index.ts';
import { sessionOf } from '../../src/analysis/explain/verdict.ts';
import { listRules } from '../../src/analysis/list.ts';
import { trusting } from '../../src/analysis/trusting.ts';
import { loadCli } from '../../src/clis/index.ts';
import { openDisk } from '../../src/host/disk.ts';
import { asIfApplied } from '../../src/plan/items/as-if.ts';
import { snapshotOf } from '../support/memory.ts';
import { claude, codex, opencode, qwen } from './diff/support.ts';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const LOCAL = '.claude/settings.local.json';
const BUILT = resolve('dist');

/** A repository in memory, beside the real Node.js and our built hook. `items` are applied first. */
async function start(name, files, { cwd = '.', items, trusted = true } = {}) {
  const cli = trusted ? trusting(await loadCli(name), ['untrusted', 'unapproved']) : await loadCli(name);
  const base = snapshotOf({ '.git/HEAD': '', '/home/me/a': '', [`${cwd}/a`]: '', ...files });
  const real = openDisk();
  const isReal = (path) => path === process.execPath || path.startsWith(BUILT);
  const disk = Object.fromEntries(
    Object.keys(real).map((key) => [key, (path, limit) => (isReal(path) ? real : base.disk)[key](path, limit)]),
  );
  const here = {
    ...base,
    disk,
    cwd: resolve('/repo', cwd),
    node: process.execPath,
    program: (file) => `${BUILT}/${file}`,
  };
  return { cli, snapshot: items ? await asIfApplied([cli], items, here) : here };
}

async function explained(name, text, files = {}, options = {}) {
  const [, tool = 'shell', input] = /^(?:(edit|read|fetch|mcp) )?(.*)$/s.exec(text);
  const { cli, snapshot } = await start(name, files, options);
  return explainCall(await sessionOf(cli, snapshot), { tool, input }, asIfApplied);
}

test.each([
  ['cargo test -p api', "--allow 'cargo test *'"],
  ['ls && CI=1 cargo check fast 2>&1', "--allow 'cargo check *'"],
  ['npm run build -- --watch', "--allow 'npm run build *'"],
  ['gh issue view 12', "--allow 'gh issue view *'"],
  ['uv run pytest -x', "--allow 'uv run pytest *'"],
  ['git commit -m "a b"', "--allow 'git commit *'"],
  ['make', '--allow make'],
  ['turbo run lint', "--allow 'turbo run lint'"],
  ['make -j4 test', "--allow 'make -j4 test'"],
  ['npm install left-pad', "--allow 'npm install left-pad *'"],
  ['gh api user', "--allow 'gh api user *'"],
  ['git reset HEAD~1', "--allow 'git reset HEAD~1'"],
  ['rm -r build', "--allow 'rm -r build'"],
  ['git push origin main', "--allow 'git push origin main'"],
  ['make all > log', "--allow 'edit(log)' --allow 'make all'"],
  ['edit src/a.ts', "--allow 'edit(src/a.ts)'"],
  ['fetch https://A.test/x', "--allow 'fetch(a.test)'"],
  ['mcp db__query', '--allow mcp__db__query'],
])('for %j it suggests %s', async (text, flags) =>
  expect((await explained('claude', text)).allowCommand).toBe(`git setup-cli claude ${flags}`),
);

test.each([
  ['make', claude(['?Bash(make)'])],
  ['edit .git/x', {}],
  ['make; cd sub && git fetch', {}],
  [`curl -H 'Authorization: Bearer ${TOKEN}' a.test`, {}],
  ['git -C . commit', claude(['?Bash(git commit *)'])],
])('for %j with %j it suggests nothing', async (text, files) =>
  expect(await explained('claude', text, files)).toMatchObject({ verdict: 'ask', suggestions: [], allowCommand: null }),
);

test.each(["python -c 'print(1)'", 'bash -c make', 'curl a.test', 'npx cowsay hi'])(
  '%j gets no wildcard that runs anything',
  async (text) => {
    const { suggestions } = await explained('claude', text);
    expect(suggestions.filter((rule) => /^Bash\(\S+(?: -c)? \*\)/.test(rule))).toEqual([]);
  },
);

test.each([
  ['claude', {}, ['Bash(make all)']],
  ['gemini', {}, [expect.stringContaining('make all')]],
])("a suggestion is in %s's spelling", async (name, files, suggestions) =>
  expect((await explained(name, 'make all', files)).suggestions).toEqual(expect.arrayContaining(suggestions)),
);

test('where an apply would not write the allow, a note says why', async () =>
  expect(await explained('opencode', 'make all', opencode({ bash: { '*': 'ask' } }))).toMatchObject({
    allowCommand: null,
    notes: [expect.stringContaining('it would weaken a stricter rule')],
  }));

test('allowing a guardrail action comes with a caution', async () =>
  expect((await explained('claude', 'npm publish')).cautions).toEqual([expect.stringContaining('action(publish)')]));

test.each([
  [
    'claude',
    'pulumi destroy --yes',
    claude(['-Bash(pulumi destroy)']),
    '.',
    "git setup-cli claude --deny 'pulumi destroy *'",
  ],
  ['claude', 'dropdb x', claude(['-Bash(dropdb *)']), 'apps/web', "git -C ../.. setup-cli claude --deny 'dropdb *'"],
  [
    'claude',
    'git -C . push',
    claude(['+Bash(git *)', '-Bash(git push *)']),
    '.',
    "git setup-cli claude --deny 'git push *'",
  ],
  ['claude', 'rm a', claude(['-bash(rm *)']), '.', "git setup-cli claude --deny 'rm *'"],
  [
    'claude',
    'fetch https://w.a.test',
    claude(['-WebFetch(domain:a.test)']),
    '.',
    "git setup-cli claude --deny 'fetch(*.a.test)'",
  ],
  ['codex', 'git push 2>&1', codex([['git push', 'forbidden']]), '.', "git setup-cli codex --deny 'git push *'"],
  ['qwen', 'acme x', qwen(['-Bash(acme *)']), 'sub', "git setup-cli qwen --deny 'acme *' --global"],
])('%s offers the deny that holds for %j', async (name, text, files, cwd, command) => {
  const { wouldDeny, suggestions, allowCommand, notes } = await explained(name, text, files, { cwd });
  expect([wouldDeny?.command, suggestions, allowCommand]).toEqual([command, [], null]);
  expect(notes.filter((note) => note.startsWith('The deny'))).toHaveLength(1);
});

test.each([
  ['opencode', 'git log', opencode({ bash: { '*': 'deny', 'git *': 'allow' } })],
  ['claude', 'read .env.example', claude(['-Read(.env.*)', '-Read(!.env.example)'])],
  ['claude', 'echo "git push"', claude(['-Bash(git push *)'])],
])('in %s, %j is no near miss', async (name, text, files) =>
  expect(await explained(name, text, files)).toMatchObject({ verdict: 'allow', wouldDeny: null }),
);

test.each([
  ['claude', 'make', claude(['+Bash(make)']), 'the verdict would be allow. Pass --trusted'],
  ['claude', 'ls', claude(['-Bash(ls)'], { model: 1 }, LOCAL), 'is not in force here'],
  ['codex', 'rm a', codex([['rm', 'forbidden']]), 'the verdict would be deny'],
])('%s notes what it skips for %j', async (name, text, files, note) =>
  expect((await explained(name, text, files, { trusted: false })).notes.join('\n')).toContain(note),
);

const GUARDRAILS = { preset: ['guardrails'] };

test.each(['claude', 'codex', 'copilot', 'gemini', 'opencode', 'qwen'])(
  'in %s, the hook sees a push behind an option',
  async (name) => {
    const { verdict, hook, parts } = await explained(name, '/usr/bin/git -C . push 2>&1', {}, { items: GUARDRAILS });
    expect([verdict, hook?.effect, parts.at(-1).item]).toEqual(['deny', 'deny', 'preset:guardrails']);
  },
);

test('a hook that would not run does not answer, and a note says why', async () => {
  const files = claude([], { disableAllHooks: true });
  const { verdict, hook, notes } = await explained('claude', 'git -C . push', files, { items: GUARDRAILS });
  expect([verdict, hook]).toEqual(['ask', null]);
  expect(notes.join('\n')).toContain('Our hook would deny here, but it does not run');
});

test.each([
  ['npm publish', GUARDRAILS, { except: ['npm publish'] }, "--preset guardrails --except 'npm publish'"],
  ['git -C . push', GUARDRAILS, { except: ['action(push)'] }, "--preset guardrails --except 'action(push)'"],
  ['acme x', { deny: ['acme'] }, { undo: true }, "--deny 'shell(acme *)' --undo"],
])('the command that lifts the rule on %j works', async (input, items, more, flags) => {
  const { cli, snapshot } = await start('claude', {}, { items });
  const ruling = async (state) => (await sessionOf(cli, state)).rule({ tool: 'shell', input });
  expect((await ruling(snapshot)).parts.at(-1).lift).toBe(`git setup-cli claude ${flags}`);
  expect((await ruling(await asIfApplied([cli], { ...items, ...more }, snapshot))).verdict).toBe('ask');
});

async function listed(name, files, options) {
  const { cli, snapshot } = await start(name, files, options);
  return listRules(cli, snapshot).map(({ rule, item, inForce, heldBy }) => [rule, item, inForce, heldBy]);
}
const ACME = { items: { deny: ['acme'] } };
const ACME_ID = 'deny:shell(acme *)';

test.each([
  ['claude', claude(['+Bash(a)']), {}, ['Bash(a)', null, true, 'cli']],
  ['claude', claude(['+Bash(a)']), { trusted: false }, ['Bash(a)', null, false, 'cli']],
  ['claude', claude(['-Bash(a)']), { cwd: 'sub' }, ['Bash(a)', null, false, 'cli']],
  ['claude', claude(['-Write(a)']), {}, ['Write(a)', null, false, 'cli']],
  ['claude', {}, ACME, ['Bash(acme *)', ACME_ID, true, 'cli']],
  ['claude', {}, { items: GUARDRAILS }, ['action(push)', 'preset:guardrails', true, 'hook']],
  ['claude', {}, { items: { ...GUARDRAILS, hooks: false } }, ['action(push)', 'preset:guardrails', false, 'hook']],
  ['copilot', {}, ACME, ['shell(acme *)', ACME_ID, true, 'hook']],
  ['qwen', {}, { ...ACME, cwd: 'sub' }, ['shell(acme *)', ACME_ID, false, 'hook']],
  [
    'opencode',
    opencode({ bash: { 'rm *': 'deny', '*': 'allow' } }),
    {},
    [expect.stringContaining('rm *'), null, false, 'cli'],
  ],
  ...['codex', 'gemini', 'opencode', 'qwen'].map((name) => [
    name,
    {},
    ACME,
    [expect.stringContaining('acme'), ACME_ID, true, 'cli'],
  ]),
])('list for %s with %j and %j has %j', async (name, files, options, row) =>
  expect(await listed(name, files, options)).toContainEqual(row),
);
