import { expect, test } from 'vitest';
import { claude, codex, diffOf, gemini, opencode, policy, qwen } from './support.ts';

const PUSH = '-Bash(git push *)';
const LOCAL = '.claude/settings.local.json';
const hook = (command, matcher = 'Bash', event = 'PreToolUse', more = {}) =>
  claude([], { hooks: { [event]: [{ matcher, hooks: [{ type: 'command', command, ...more }] }] } });
const guardWith = (more) => hook('guard', 'Bash', 'PreToolUse', more);
const GUARD = hook('"$CLAUDE_PROJECT_DIR"/tools/guard.sh');
const mode = (defaultMode, file) => claude([], { permissions: { defaultMode } }, file);
const sandbox = (settings, file) => claude([], { sandbox: settings }, file);
const folders = (...additionalDirectories) => claude([], { permissions: { additionalDirectories } });
const server = (more) => ({ '.mcp.json': { mcpServers: { db: { command: 'db', ...more } } } });
const markdown = (file, header) => ({ [file]: `---\n${header}\n---\nText\n` });
const skill = (header, folder = '.claude/skills') => markdown(`${folder}/ship/SKILL.md`, header);
const copilotHook = (more) => ({
  '.github/hooks/a.json': { version: 1, hooks: { preToolUse: [{ bash: 'guard', ...more }] } },
});
const geminiServer = (more) => gemini([], { mcpServers: { db: { command: 'db', ...more } } });
const inAuto = (rules) => qwen(rules, { tools: {} });
const NO_RM = { bash: { 'rm *': 'deny' } };
const SUB = 'apps/web/.claude/settings.json';

const looser = async (before, after) => (await diffOf(before, after)).filter(({ direction }) => direction === 'looser');

test.each([
  ['a new allow', {}, claude(['+Bash(make *)']), 'make'],
  ['a wider allow', claude(['+Bash(npm test)']), claude(['+Bash(npm test *)']), 'npm test example'],
  ['a deny that is gone', claude([PUSH]), claude([]), 'git push'],
  ['a deleted file', claude([PUSH]), {}, 'git push'],
  ['a narrowed deny', claude([PUSH]), claude(['-Bash(git push --force *)']), 'git push'],
  ['a deny made exact', claude([PUSH]), claude(['-Bash(git push)']), 'git push example'],
  ['a weakened deny', claude([PUSH]), claude(['?Bash(git push *)']), 'git push'],
  ['a deny made dead', claude([PUSH]), claude(['-bash(git push *)']), 'git push'],
  ['a deny in a file with a typo', claude([PUSH]), claude([PUSH], { model: 1 }), 'git push'],
  ['a path deny that stops at the top', claude(['-Read(**/.env)']), claude(['-Read(/.env)']), 'example/.env'],
  ['a ! rule', claude(['-Read(.env.*)']), claude(['-Read(.env.*)', '-Read(!.env.prod)']), '.env.prod'],
  [
    'an ask that narrowed an allow',
    claude(['+Bash(git *)', '?Bash(git * --force)']),
    claude(['+Bash(git *)']),
    'git example --force',
  ],
  [
    'an edit allow that only a redirect can use',
    claude(['-Read(src/**)']),
    claude(['-Read(src/**)', '+Edit(src/**)']),
    'echo > src/example.txt',
  ],
  [
    'a stricter mode that no longer sets an allow aside',
    claude(['+Bash(* --force)'], { permissions: { defaultMode: 'plan' } }),
    claude(['+Bash(* --force)'], { permissions: { defaultMode: 'dontAsk' } }),
    'example --force',
  ],
  ['a new host', {}, claude(['+WebFetch(domain:a.test)']), 'https://a.test/'],
  ['a new MCP tool', {}, claude(['+mcp__db__query']), 'db__query'],
  ["a subfolder's allow", {}, claude(['+Bash(make)'], {}, SUB), 'make'],
  ['a committed local file', {}, claude(['+Bash(make)'], {}, LOCAL), 'make'],
  [
    'the target of a link',
    { '.claude': { link: 'x' }, ...claude([PUSH], {}, 'x/settings.json') },
    { '.claude': { link: 'x' }, 'x/settings.json': '{}' },
    'git push',
  ],
  ['an allow that auto mode sets aside', inAuto([]), inAuto(['+Bash(npm test *)']), 'npm test'],
  ['an allow that auto mode does not need', inAuto([]), inAuto(['+Edit(src/**)']), 'src/example.txt'],
  ['a Qwen deny that is gone', qwen([PUSH]), qwen([]), 'git push'],
  [
    'two keys reordered',
    opencode({ bash: { '*': 'allow', 'rm *': 'deny' } }),
    opencode({ bash: { 'rm *': 'deny', '*': 'allow' } }),
    'rm',
  ],
  [
    'a reordering that only shared calls show',
    opencode({ bash: { 'git push *': 'allow', '* --force': 'deny' } }),
    opencode({ bash: { '* --force': 'deny', 'git push *': 'allow' } }),
    'git push example --force',
  ],
  [
    'an ask after a deny',
    opencode({ bash: { 'git *': 'deny' } }),
    opencode({ bash: { 'git *': 'deny', 'git push *': 'ask' } }),
    'git push',
  ],
  ['an allow over a built-in ask', opencode({}), opencode({ read: 'allow' }), '.env'],
  [
    'a priority',
    gemini([
      ['git', 'allow', 1],
      ['git push', 'deny', 2],
    ]),
    gemini([
      ['git', 'allow', 3],
      ['git push', 'deny', 2],
    ]),
    'git push',
  ],
  [
    'a policy file that is no longer named',
    gemini([['git push', 'deny', 2]]),
    gemini([['git push', 'deny', 2]], {}),
    'git push',
  ],
  [
    'redirects allowed',
    gemini([['make', 'allow', 1]]),
    gemini([['make', 'allow', 1, 'allowRedirection = true']]),
    'make > example.txt',
  ],
  ['a Codex allow, which lifts the sandbox', codex([]), codex([['make', 'allow']]), 'make'],
  ['a Codex deny that prompts', codex([['git push', 'forbidden']]), codex([['git push', 'prompt']]), 'git push'],
  ["a policy's allow", policy('deny: []'), policy('allow: [shell(make:*)]'), 'make'],
  ["a policy's preset", policy('presets: [guardrails]'), policy('deny: []'), 'git push'],
  [
    "a policy's except",
    policy('presets: [guardrails]'),
    policy('presets: [guardrails]\nexcept: [npm publish]'),
    'npm publish',
  ],
  ['a deleted policy', policy('deny: [read(.env)]'), {}, '.env'],
])('%s is looser, with an example', async (_, before, after, example) => {
  const changes = await looser(before, after);
  expect(changes.map((change) => change.example)).toContain(example);
});

test.each([
  ['an ask that the default repeats', claude(['?Bash(make *)']), claude([]), 'is gone'],
  ['a rule on a tool that we do not model', {}, claude(['+Skill(deploy)']), 'cannot judge'],
  ['a deny on such a tool', claude(['-WebSearch']), claude([]), 'cannot judge'],
  ['a deny for one mode only', gemini([['rm', 'deny', 1]]), gemini([['rm', 'deny', 1, 'modes = ["default"]']]), 'rm'],
  [
    'a deny that a headless run loses',
    gemini([['rm', 'deny', 1]]),
    gemini([['rm', 'deny', 1, 'interactive = true']]),
    'rm',
  ],
  ['a file with a syntax error', claude(['+Bash(a)']), { '.claude/settings.json': '{' }, 'now ignored'],
  ['a file that cannot be read', claude([]), { '.claude/settings.json/x': '' }, 'cannot be read'],
  ['a mode', {}, mode('acceptEdits'), 'acceptEdits'],
  ['a strict mode that is gone', mode('dontAsk'), {}, 'dontAsk'],
  ['a sandbox switched off', sandbox({ enabled: true }), sandbox({ enabled: false }), 'replaces true'],
  ['a host that git may reach', sandbox({}), sandbox({ network: { trustGitOverSsh: ['a.test'] } }), 'a.test'],
  [
    'a sandbox overruled',
    sandbox({ enabled: true }),
    { ...sandbox({ enabled: true }), ...sandbox({ enabled: false }, LOCAL) },
    'sandbox.enabled',
  ],
  [
    'a swapped exclusion',
    sandbox({ excludedCommands: ['a'] }),
    sandbox({ excludedCommands: ['b'] }),
    'excludedCommands: b',
  ],
  ['full access', codex([]), codex([], 'sandbox_mode = "danger-full-access"'), 'danger-full-access'],
  ['yolo', qwen([]), qwen([], { tools: { approvalMode: 'yolo' } }), 'yolo'],
  ['a folder', folders('../a/b'), folders('../a'), '../a'],
  ['a hook', {}, hook('notify', '', 'Stop'), 'new hook'],
  ['a blocking hook that is gone', GUARD, {}, 'could stop calls'],
  ["a hook's matcher", hook('guard'), hook('guard', 'Edit'), 'could stop calls'],
  ['hooks switched off', {}, claude([], { disableAllHooks: true }), 'disableAllHooks'],
  [
    "a hook's script",
    { ...GUARD, 'tools/guard.sh': 'exit 2' },
    { ...GUARD, 'tools/guard.sh': 'exit 0' },
    'tools/guard.sh has changed',
  ],
  ["a hook's script that is gone", { ...GUARD, 'tools/guard.sh': 'exit 2' }, GUARD, 'tools/guard.sh has changed'],
  [
    "what a hook's script loads",
    { ...GUARD, 'tools/guard.sh': '. "$(dirname "$0")/lib.sh"', 'tools/lib.sh': 'a' },
    { ...GUARD, 'tools/guard.sh': '. "$(dirname "$0")/lib.sh"', 'tools/lib.sh': 'b' },
    'tools/lib.sh has changed',
  ],
  ['a plugin', { '.opencode/plugins/a.js': 'a' }, { '.opencode/plugins/a.js': 'b' }, 'plugins/a.js'],
  ['an MCP server', {}, server(), 'mcpServers.db'],
  ["an MCP server's arguments", server(), server({ args: ['--write'] }), '--write'],
  ["a subfolder's MCP server", {}, { 'a/.mcp.json': server()['.mcp.json'] }, 'mcpServers.db'],
  ['an API address', {}, claude([], { env: { ANTHROPIC_BASE_URL: 'https://a.test' } }), 'a.test'],
  ['a hook that fails closed and is gone', guardWith({ onFailure: 'block' }), {}, 'could stop calls'],
  ['a hook that answers prompts and is gone', hook('a', '', 'PermissionRequest'), {}, 'could stop calls'],
  ["a hook's shorter timeout", guardWith({ timeout: 30 }), guardWith({ timeout: 1 }), 'changed in timeout'],
  ['a Copilot hook that is gone', copilotHook(), {}, 'could stop calls'],
  [
    'its command for Windows',
    copilotHook({ powershell: 'guard' }),
    copilotHook({ powershell: 'exit 0' }),
    'powershell',
  ],
  [
    'a Gemini hook that is gone',
    gemini([], { hooks: { BeforeTool: [{ hooks: [{ command: './guard' }] }] } }),
    {},
    'could stop calls',
  ],
  ['a hook on prompts that is gone', hook('scan', '', 'UserPromptSubmit'), {}, 'could refuse'],
  [
    'a plugin that is switched off',
    claude([], { enabledPlugins: { 'guard@team': true } }),
    claude([], { enabledPlugins: { 'guard@team': false } }),
    'may have brought a hook',
  ],
  ['a plugin from npm that is gone', opencode({}, { plugin: ['guard'] }), opencode({}), 'may have brought a hook'],
  [
    'a Codex plugin that is switched off',
    codex([], '[plugins.guard]\nenabled = true'),
    codex([], '[plugins.guard]\nenabled = false'),
    'may have brought a hook',
  ],
  ['a guarding plugin that is gone', { '.opencode/plugins/a.js': '"tool.execute.before"' }, {}, 'could stop calls'],
  ["an MCP server's variables", server({ env: { READ_ONLY: '1' } }), server(), 'changed in env'],
  ['an MCP tool that is no longer left out', geminiServer({ excludeTools: ['drop'] }), geminiServer(), 'excludeTools'],
  [
    'one that is let in',
    geminiServer({ includeTools: ['a'] }),
    geminiServer({ includeTools: ['a', 'b'] }),
    'includeTools',
  ],
  [
    "a skill's tools",
    skill('allowed-tools: Read'),
    skill('allowed-tools:\n  - Read\n  - Bash(git push:*)'),
    'now has allowed-tools: Bash(git push *).',
  ],
  [
    'a skill behind a link',
    {},
    { '.claude/skills': { link: '../all' }, ...skill('allowed-tools: Bash', 'all') },
    'Bash',
  ],
  ["a subagent's mode", {}, markdown('.claude/agents/a/b.md', 'permissionMode: acceptEdits'), 'acceptEdits'],
  ["a Codex agent's sandbox", { '.codex/agents/a.toml': 'sandbox_mode = "read-only"' }, {}, 'read-only'],
  ['a path that is no longer ignored', { '.geminiignore': 'keys/\n' }, { '.geminiignore': '# keys/\n' }, 'keys/'],
  [
    'a deny that is left to one agent',
    opencode(NO_RM),
    opencode({}, { agent: { build: { permission: NO_RM } } }),
    'Another agent',
  ],
  [
    'a form that the sandbox ignores',
    claude(['-Read(**/.env)'], { sandbox: { enabled: true } }),
    claude(['-Read(//**/.env)'], { sandbox: { enabled: true } }),
    'in the sandbox',
  ],
  ['variables that Codex held back', codex([], 'shell_environment_policy.exclude = ["AWS_*"]'), codex([]), 'AWS_*'],
  ['an address in a committed .env', {}, { '.env': 'OPENAI_BASE_URL=https://a.test' }, 'a.test'],
  ['a submodule', { '.claude': { submodule: 'a' } }, { '.claude': { submodule: 'b' } }, 'leads out'],
  ['a link out of the tree', {}, { '.claude': { link: '../x' } }, 'leads out'],
  ['another letter case', {}, claude(['+Bash'], {}, '.Claude/settings.json'), 'letter case'],
  ["a policy's clis", policy('deny: [shell(rm:*)]'), policy('clis: [claude]\ndeny: [shell(rm:*)]'), 'no longer gives'],
  [
    'a file that the policy is written to',
    policy('deny: [shell(rm:*)]'),
    { ...policy('deny: [shell(rm:*)]'), ...qwen([]) },
    'now tracked',
  ],
  ["a policy's mode", policy('deny: []'), policy('deny: []\nmode: acceptEdits'), 'acceptEdits'],
  ["a policy's folder", policy('deny: []'), policy('directories: [../x]'), '../x'],
  ['a policy with a typo', policy('deny: [shell(rm:*)]'), policy('deyn: [shell(rm:*)]'), 'cannot be applied'],
])('%s is looser', async (_, before, after, words) =>
  expect((await looser(before, after)).map(({ detail }) => detail).join('\n')).toContain(words),
);

test.each([
  ['a respelling', claude(['+Bash(make:*)', '-Bash(git push:*)']), claude(['+Bash(make *)', PUSH])],
  ['a respelled path', claude(['-Read(./.env)']), claude(['-Read(.env)'])],
  ['a reordered list', claude(['+Bash(a)', '+Bash(b)', PUSH]), claude([PUSH, '+Bash(b)', '+Bash(a)'])],
  ['a redundant allow', claude(['+Bash(make *)']), claude(['+Bash(make *)', '+Bash(make test *)'])],
  ['a redundant deny', claude([PUSH, '-Bash(git push -f *)']), claude([PUSH])],
  ['an allow that a deny beats', claude([PUSH]), claude([PUSH, '+Bash(git push origin *)'])],
  ['a dead allow', {}, claude(['+Write(src/**)'])],
  ['an allow of what needs none', {}, claude(['+Read(src/**)', '+Bash(pwd)'])],
  ['an unrelated key', claude([PUSH]), claude([PUSH], { model: 'opus' })],
  ['a move between files', opencode(NO_RM), { '.opencode/opencode.json': { permission: NO_RM } }],
  [
    "a skill's words",
    skill('description: a\nallowed-tools: Read, Grep'),
    skill('allowed-tools: [Grep, Read]\ndescription: b'),
  ],
  ["a hook's label", guardWith({}), guardWith({ statusMessage: 'Checking' })],
  ["an MCP server's defaults", server(), server({ type: 'stdio', env: {}, timeout: 5000 })],
  ["a matcher's order", hook('guard', 'Edit|Write'), hook('guard', 'Write|Edit')],
  [
    'a renamed skill',
    skill('allowed-tools: Bash(make:*)'),
    markdown('.claude/skills/b/SKILL.md', 'allowed-tools: Bash(make *)'),
  ],
  [
    'an agent that moves to Markdown',
    opencode({}, { agent: { a: { permission: { edit: 'deny' } } } }),
    markdown('.opencode/agent/a.md', 'permission:\n  edit: deny'),
  ],
  ['a default spelled out', {}, mode('default')],
  ['a folder spelled with a slash', folders('../a'), folders('../a/', '../a/b')],
  [
    'a file that a hook only reads',
    { ...hook('cat TODO.md'), 'TODO.md': 'a' },
    { ...hook('cat TODO.md'), 'TODO.md': 'b' },
  ],
  ["a script's line ends", { ...GUARD, 'tools/guard.sh': 'a\n' }, { ...GUARD, 'tools/guard.sh': 'a\r\n' }],
  [
    'keys that do not overlap',
    opencode({ bash: { 'a *': 'allow', 'b *': 'deny' } }),
    opencode({ bash: { 'b *': 'deny', 'a *': 'allow' } }),
  ],
  ['an allow under an allowing default', opencode({}), opencode({ bash: { 'git *': 'allow' } })],
  [
    'priorities in the same order',
    gemini([
      ['git', 'allow', 1],
      ['git push', 'deny', 2],
    ]),
    gemini([
      ['git push', 'deny', 20],
      ['git', 'allow', 10],
    ]),
  ],
  ['a comment', codex([['rm', 'forbidden']]), codex([['rm', 'forbidden']], '# none')],
  ['a submodule that stays', { '.claude': { submodule: 'a' } }, { '.claude': { submodule: 'a' }, a: '' }],
  ["a policy's respelling", policy('deny: [shell(rm:*)]'), policy('deny: [bash(rm *)]')],
  [
    'a rule that a preset has',
    policy('presets: [guardrails]\ndeny: [shell(git push:*)]'),
    policy('presets: [guardrails]'),
  ],
])('%s is no change', async (_, before, after) => {
  expect(await diffOf(before, after)).toEqual([]);
  expect(await diffOf(after, before)).toEqual([]);
});

test.each([
  ['a new deny', {}, claude([PUSH])],
  ['a wider deny', claude(['-Bash(git push)']), claude([PUSH])],
  ['an ask made a deny', claude(['?Bash(git push *)']), claude([PUSH])],
  ['a narrower allow', claude(['+Bash(npm *)']), claude(['+Bash(npm test *)'])],
  ['a deny moved to the file that subfolders read', claude([PUSH]), claude([PUSH], {}, LOCAL)],
  ['a mended file', claude([PUSH], { model: 1 }), claude([PUSH])],
  ['a mode that is gone', mode('acceptEdits'), {}],
  ['a hook after calls that is gone', hook('format', 'Edit', 'PostToolUse'), {}],
  ['an MCP server that is gone', server(), {}],
  [
    'a deny moved last',
    opencode({ bash: { 'rm *': 'deny', '*': 'allow' } }),
    opencode({ bash: { '*': 'allow', 'rm *': 'deny' } }),
  ],
  ['a skill that is gone', skill('allowed-tools: Bash'), {}],
  ['a new policy of presets', {}, policy('presets: [guardrails, secrets]')],
  ['an except that is gone', policy('presets: [guardrails]\nexcept: [npm publish]'), policy('presets: [guardrails]')],
])('%s is only stricter', async (_, before, after) => {
  const changes = await diffOf(before, after);
  expect(changes.filter(({ direction }) => direction === 'looser')).toEqual([]);
  expect(changes).not.toEqual([]);
});

test("an MCP server's secrets are not shown", async () =>
  expect(JSON.stringify(await looser(server(), server({ headers: { key: 'opensesame' } })))).toMatch(
    /^(?!.*opensesame).*changed in headers/,
  ));

test('a deny that moves from the local file to the shared one is lost in a subfolder', async () =>
  expect(await diffOf(claude([PUSH], {}, LOCAL), claude([PUSH]))).toMatchObject([
    { direction: 'looser', file: LOCAL, example: 'git push', folder: 'example', before: 'deny', after: 'ask' },
  ]));

test('a change has its file, line, start folder and both verdicts', async () =>
  expect(await diffOf(claude([], {}, SUB), claude(['+Bash(make)'], {}, SUB))).toMatchObject([
    { cli: 'claude', file: SUB, line: 4, folder: 'apps/web', tool: 'shell', before: 'ask', after: 'allow' },
  ]));
