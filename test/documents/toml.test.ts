import { expect, test } from 'vitest';
import { loadCli } from '../../src/clis/index.ts';
import { snapshotOf } from '../support/memory.ts';

test.each([
  ['gemini', '.gemini/policies/a.toml', '[[rule]]\ntoolName = "a"\ndecision = "deny"\npriority.a = 1\n'],
  ['gemini', '.gemini/policies/a.toml', '[[rule]]\ntoolName = "a"\ndecision = "deny"\npriority = 1\nmodes = [{}]\n'],
  ['codex', '.codex/config.toml', '[mcp_servers.a]\ncommand = "a"\ndefault_tools_approval_mode.a = 1\n'],
])('for %s, a table in the place of a word in %s puts no rule in force: %j', async (name, file, text) => {
  const config = (await loadCli(name)).read(snapshotOf({ [`/home/me/${file}`]: text }));
  expect(config.files.map((one) => one.file)).toContain(`/home/me/${file}`);
  expect(config.rules.filter(({ skipped }) => !skipped)).toEqual([]);
});
