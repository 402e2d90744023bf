import { expect, test } from 'vitest';
import { dialect } from '../../src/clis/claude/hook/dialect.ts';
import { snapshotOf } from '../support/memory.ts';

const plain = snapshotOf({ 'a.txt': '', '.claude/settings.json': '{}' });
/** `shortcut` is a link to `.claude`. */
const realpath = (path) => plain.disk.realpath(path.replace('/repo/shortcut', '/repo/.claude'));
const place = { ...plain, disk: { ...plain.disk, realpath } };

test.each([
  ['bypassPermissions', 'Bash', { command: 'rm -r .git/setup-cli' }, true],
  ['bypassPermissions', 'Bash', { command: 'acme deploy; echo >> ~/.bashrc' }, true],
  ['bypassPermissions', 'Bash', { command: 'acme deploy; mkdir .vs"code"' }, true],
  ['bypassPermissions', 'Bash', { command: 'acme deploy; echo >> shortcut/new' }, true],
  ['bypassPermissions', 'Write', { file_path: '.claude/settings.json' }, true],
  ['bypassPermissions', 'Bash', { command: 'acme deploy . > a.txt' }, false],
  ['bypassPermissions', 'Write', { file_path: '.claude/worktrees/one/a.txt' }, false],
  ['acceptEdits', 'Write', { file_path: '.claude/settings.json' }, false],
])('in %s, an ask on %s %j would be lost: %s', (permission_mode, tool_name, tool_input, isLost) => {
  const use = dialect.useOf({ cwd: place.cwd, permission_mode, tool_name, tool_input }, { env: {} });
  expect(dialect.objectsToAsk(use, place) !== undefined).toBe(isLost);
});
