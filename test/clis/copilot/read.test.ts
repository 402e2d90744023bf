import { expect, test } from 'vitest';
import { read } from '../../../src/clis/copilot/read.ts';
import { ruleText } from '../../../src/engine/rules/text.ts';
import { snapshotOf } from '../../support/memory.ts';

const USER = '/home/me/.copilot';
const PROJECT = '.github/copilot/settings.json';
const TRUSTED = { [`${USER}/config.json`]: { trustedFolders: ['/repo'] } };
const approving = (...tool_approvals) => ({
  [`${USER}/permissions-config.json`]: { locations: { '/repo': { tool_approvals } } },
});
const hooks = (bash) => ({ hooks: { preToolUse: [{ type: 'command', bash }] } });

test.each([
  [
    approving({ kind: 'commands', commandIdentifiers: ['make', 'npm run', 'git:*', 'npm'] }),
    ['shell(make *)', 'shell(npm run *)', 'shell(git *)', 'shell(npm)'],
  ],
  [approving({ kind: 'commands', commandIdentifiers: ['make test'] }), ['dead']],
  [approving({ kind: 'write' }, { kind: 'mcp', serverName: 'a', toolName: null }), ['edit(**)', 'mcp__a']],
  [{ [`${USER}/settings.json`]: { allowedUrls: ['*.a.test'] } }, ['fetch(*.a.test) fetch(a.test)']],
  [{ [PROJECT]: { allowedUrls: ['a.test'], permissions: { deny: ['shell(rm)'] } } }, ['unread', 'unread']],
])('the rules in %j', (files, expected) => {
  const { rules } = read(snapshotOf({ ...TRUSTED, ...files }));
  expect(
    rules.map(({ skipped, dead, meaning }) => skipped?.cause ?? (dead ? 'dead' : meaning.map(ruleText).join(' '))),
  ).toEqual(expected);
});

test.each([
  [{ '.github/hooks/a.json': hooks('x') }, {}, ['hook x']],
  [{ '.github/hooks/a.json': hooks('x'), [`${USER}/config.json`]: {} }, {}, ['hook x untrusted']],
  [{ '/tree/.github/hooks/a.json': hooks('x') }, { cwd: '/tree', checkout: '/tree' }, ['hook x']],
  [{ '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ command: 'x' }] }] } } }, { cwd: '/repo/sub' }, ['hook x']],
  [{ [PROJECT]: { hookDirectories: ['h'] }, 'h/a.json': hooks('x') }, {}, ['hook x']],
  [
    { [PROJECT]: { disableAllHooks: true }, [`${USER}/hooks/a.json`]: hooks('x') },
    {},
    ['hooks-off true', 'hook x overruled'],
  ],
  [
    { [PROJECT]: { disableAllHooks: true }, '.github/copilot/settings.local.json': { disableAllHooks: false } },
    {},
    ['hooks-off true overruled'],
  ],
  [
    {
      [`${USER}/settings.json`]: { disableAllHooks: true, ...hooks('mine') },
      [PROJECT]: { disableAllHooks: false, ...hooks('theirs') },
    },
    {},
    ['hooks-off true', 'hook mine overruled', 'hook theirs'],
  ],
  [{ [PROJECT]: { disableAllHooks: false, DISABLE_ALL_HOOKS: true } }, {}, ['hooks-off true']],
  [{ [PROJECT]: { 'disable-all-hooks': true, disableallhooks: true } }, {}, []],
  [{ [`${USER}/settings.json`]: { disabled_hooks: ['a'] } }, {}, ['hooks-off a']],
  [{ [PROJECT]: { disabledHooks: ['a'] } }, {}, ['hooks-off a unread']],
  [{ [PROJECT]: { ...hooks('x'), deniedUrls: 'a.test' } }, {}, ['hook x invalid']],
  [{ '.github/mcp.json': { mcpServers: { a: { command: 'x', args: ['y'] } } } }, {}, ['mcp-server x y']],
  [{ [`${USER}/settings.json`]: { defaultPermissionMode: 'allow-all' } }, {}, ['mode allow-all']],
])('the settings in %j from %j', (files, place, expected) => {
  const { settings } = read(snapshotOf({ ...TRUSTED, ...files }, place));
  expect(settings.map(({ kind, value, skipped }) => [kind, value, skipped?.cause].join(' ').trim())).toEqual(expected);
});
