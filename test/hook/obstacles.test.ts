import { expect, test } from 'vitest';
import { disableKey } from '../../src/clis/copilot/settings.ts';
import { loadCli } from '../../src/clis/index.ts';
import { FORMATS } from '../../src/documents/formats.ts';
import { locate } from '../../src/engine/places.ts';
import { emptyRecord } from '../../src/plan/record.ts';
import { snapshotOf } from '../support/memory.ts';

const STATE = '/home/me/.local/state/git-setup-cli';
const OFF = { disableAllHooks: true };
const PROGRAMS = ['hook.cjs', 'hook.parts'];
const TRUST = {
  '/home/me/.codex/config.toml': '[projects."/repo"]\ntrust_level = "trusted"\n',
  '/home/me/.copilot/config.json': { trustedFolders: ['/repo'] },
  '/home/me/.gemini/trustedFolders.json': { '/': 'TRUST_FOLDER' },
};
const SUBFOLDER = { cwd: '/repo/sub' };
const WORKTREE = { cwd: '/tree', checkout: '/tree', linked: true };

/** The causes that keep the hook from running, once it is installed for `scopes`, and `changes` are made. */
async function causes(name, scopes, changes = {}, where = {}) {
  const { hook } = await loadCli(name);
  const files = { ...TRUST, ...Object.fromEntries(PROGRAMS.map((one) => [`/dist/${one}`, one])), '/tree/a': '' };
  const base = { node: '/bin/node', program: (one) => `/dist/${one}` };
  const records = { repository: emptyRecord(), global: emptyRecord() };
  for (const scope of scopes) {
    const snapshot = snapshotOf(files, { ...base, scope, ...(scope === 'global' && { ownFolder: STATE }) });
    const targets = scope === 'global' ? hook.userTargets(snapshot) : hook.targets;
    for (const one of PROGRAMS) files[`${snapshot.ownFolder}/${one}`] = one;
    records[scope].items.push({ cli: name, id: 'hooks' });
    for (const entry of hook.entries(snapshot)) {
      const [path, { format }] = [locate(snapshot, entry.file), targets.find(({ file }) => file === entry.file)];
      const { raw } = FORMATS[format].add({ raw: files[path] ?? '', memory: {} }, [entry], []);
      files[path] = raw;
      records[scope].entries.push({ ...entry, cli: name });
    }
  }
  const more = { ...base, record: records.repository, userRecord: records.global, ...where };
  return hook
    .obstacles(snapshotOf({ ...files, ...(typeof changes === 'function' ? changes(files) : changes) }, more))
    .map(({ cause }) => cause);
}

test.each([
  ['claude', [], [], []],
  ['codex', ['unapproved'], ['unapproved'], ['unread']],
  ['copilot', [], [], ['unread']],
  ['gemini', [], ['unread'], ['unread']],
  ['opencode', [], [], ['unread']],
  ['qwen', [], ['unread'], ['unread']],
])('%s: %j at the root, %j in a subfolder, %j in a worktree, and none with --global', async (cli, ...expected) => {
  const from = (scopes) => Promise.all([{}, SUBFOLDER, WORKTREE].map((where) => causes(cli, scopes, {}, where)));
  expect(await from(['repository'])).toEqual(expected);
  expect(await from(['repository', 'global'])).toEqual([[], [], []]);
  expect(await causes(cli, [])).toEqual(['unread']);
});

test.each([
  ['claude', 'repository', { '.claude/settings.json': OFF }, ['switched-off']],
  ['claude', 'global', { '.claude/settings.json': { env: { CLAUDE_CODE_SIMPLE: '1' } } }, ['switched-off']],
  ['claude', 'repository', { '.claude/settings.local.json': {} }, ['broken']],
  ['claude', 'repository', { '.git/setup-cli/hook.parts': 'altered' }, ['broken']],
  ['codex', 'global', { '.codex/config.toml': '[features]\nhooks = false' }, ['switched-off']],
  ['codex', 'global', { '/home/me/.codex/config.toml': '' }, ['unapproved']],
  ['codex', 'repository', { '/home/me/.codex/config.toml': '' }, ['untrusted', 'unapproved']],
  ['copilot', 'repository', { '/home/me/.copilot/config.json': { trustedFolders: ['/rep'] } }, ['untrusted']],
  ['copilot', 'global', { '.claude/settings.local.json': OFF }, ['switched-off']],
  ['copilot', 'global', { '/home/me/.copilot/settings.json': OFF }, ['switched-off']],
  ['copilot', 'repository', { '/home/me/.copilot/settings.json': OFF }, []],
  [
    'copilot',
    'repository',
    { '.claude/settings.json': OFF, '.github/copilot/settings.local.json': { disableAllHooks: false } },
    [],
  ],
  ['gemini', 'global', { '/home/me/.gemini/trustedFolders.json': {} }, ['untrusted']],
  ['gemini', 'global', { '.gemini/settings.json': { hooksConfig: { enabled: false } } }, ['switched-off']],
  ['gemini', 'global', { '.gemini/settings.json': { hooksConfig: { disabled: ['git-setup-cli'] } } }, ['switched-off']],
  ['opencode', 'repository', { '.opencode/plugins/git-setup-cli.js': '// edited' }, ['broken']],
  ['qwen', 'global', { '.qwen/settings.json': OFF }, ['switched-off']],
])('%s, %s, with %j: %j', async (cli, scope, changes, expected) =>
  expect(await causes(cli, [scope], changes)).toEqual(expected),
);

test("the user's hook does not cover another user's repository", async () => {
  const record = { ...emptyRecord(), items: [{ cli: 'qwen' }] };
  const asUser = (uid) => causes('qwen', ['global'], { '.git/HEAD': '' }, { uid, record });
  expect([await asUser(1), await asUser(2)]).toEqual([[], ['broken']]);
});

test('a hook whose Node is gone is broken, unless there is one on PATH', async () => {
  expect(await causes('claude', ['repository'], {}, { node: '/new/node' })).toEqual(['broken']);
  // Files in memory have no mode that lets them run, which Windows does not ask for.
  const onPath = { node: '/new/node', env: { PATH: '/new' }, platform: 'win32' };
  expect(await causes('claude', ['repository'], { '/new/node.exe': '' }, onPath)).toEqual([]);
});

test.each([
  [['ours'], ['switched-off']],
  [['ours', 'theirs'], ['switched-off']],
  [['theirs'], []],
])("Copilot's disabledHooks names %j, in a file with a hook of the user's own: %j", async (listed, expected) => {
  const file = '/repo/.github/hooks/git-setup-cli.json';
  const changes = (files) => {
    const hooks = { ours: JSON.parse(files[file]).hooks.preToolUse[0], theirs: { type: 'command', bash: 'true' } };
    return {
      [file]: { version: 1, hooks: { preToolUse: Object.values(hooks) } },
      '/home/me/.copilot/settings.json': { disabledHooks: listed.map((name) => disableKey(hooks[name])) },
    };
  };
  expect(await causes('copilot', ['repository'], changes)).toEqual(expected);
});
