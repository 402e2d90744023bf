import { expect, test } from 'vitest';
import { settingsAsPolicy } from '../../src/clis/import/settings-as-policy.ts';
import { settingsKindOf } from '../../src/clis/import/settings-kind.ts';
import { ruleWithEffect } from '../../src/engine/rules/text.ts';
import { snapshotOf } from '../support/memory.ts';
import { LOCAL, makeRepo } from '../support/repo.ts';

const gemini = (...tables) => tables.map((table) => `[[rule]]\ntoolName = "run_shell_command"\n${table}\n`).join('');
const FILES = {
  codex:
    'prefix_rule(pattern=["make", ["a", "b"]], decision="allow")\nprefix_rule(pattern=["acme"], decision="forbidden")\n',
  gemini: gemini(
    'commandPrefix = "make"\ndecision = "allow"\npriority = 1',
    'commandPrefix = "acme"\ndecision = "deny"\npriority = 2',
  ),
  qwen: '{"$version":4,"permissions":{"allow":["run_shell_command(make *)"],"deny":["Bash(acme *)"]}}',
  opencode: '\uFEFF{\r\n"permission":{"bash":{"*":"ask","make *":"allow","acme *":"deny"}}}',
  copilot: '{"allowedUrls":["docs.test"],"deniedUrls":["bad.test"]}',
};

async function imported(text) {
  const bytes = Buffer.from(text);
  const { rules, notEnforced } = await settingsAsPolicy(settingsKindOf('copy', bytes), 'copy', bytes, snapshotOf({}));
  return [...rules.map(ruleWithEffect), ...notEnforced.map(({ effect }) => `left out: ${effect}`)].sort();
}

test.each([
  ['codex', ['allow shell(make a *)', 'allow shell(make b *)', 'deny shell(acme *)']],
  ['gemini', ['allow shell(make *)', 'deny shell(acme *)']],
  ['qwen', ['allow shell(make *)', 'deny shell(acme *)']],
  ['opencode', ['allow shell(make *)', 'deny shell(acme *)', 'left out: ask']],
  ['copilot', ['allow fetch(docs.test)', 'deny fetch(bad.test)']],
])("%s's file is a policy under any name", async (cli, rules) => expect(await imported(FILES[cli])).toEqual(rules));

test('an allow goes with a limit on it that a policy cannot say', async () => {
  const text = gemini(
    'commandPrefix = "git"\ndecision = "allow"\npriority = 1',
    'commandRegex = "git (push|pull)+[0-9]"\ndecision = "deny"\npriority = 2',
  );
  expect(await imported(text)).toEqual(['left out: allow', 'left out: deny']);
});

test.each(['version: 1\nallow: [\'shell(jq "permission": {)\']', '{"permissions":{"allow":["Bash(make *)"]}}'])(
  '%j is for the other readers',
  (text) => expect(settingsKindOf('/repo/p.json', Buffer.from(text))).toBeUndefined(),
);

test('moving from one CLI to another is one command, and a broken file is refused with its line', () => {
  const repo = makeRepo({ '.codex/rules/team.rules': FILES.codex, 'bad.rules': '\nprefix_rule(' });
  repo.run('claude --policy .codex/rules/team.rules --yes');
  expect(repo.json(LOCAL).permissions.allow).toEqual(['Bash(make a *)', 'Bash(make b *)']);
  expect(repo.run('claude --policy bad.rules --yes')).toMatchObject({
    status: 1,
    text: expect.stringContaining('bad.rules:2'),
  });
});
