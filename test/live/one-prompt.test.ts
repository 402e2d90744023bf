// `verify` cannot say yes to a prompt of Codex or Copilot, so their interactive forms are driven here.
import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { trustFor } from '../../src/clis/codex/hook/trust.ts';
import { disableKey } from '../../src/clis/copilot/settings.ts';
import { acme, HOOKED } from '../../src/harness/hook-facts.ts';
import { edit } from '../../src/harness/proof.ts';
import { openSandbox } from '../../src/harness/sandbox.ts';
import { PROGRAM } from '../support/repo.ts';
import { watch as codex } from './codex-app-server.ts';
import { watch as copilot } from './copilot-terminal.ts';
import { PINS } from './pins.ts';

const ASKS = ['--ask', 'acme deploy *', '--ask', 'edit(src)'];
const approved = (call) => ({ ...call, approved: true });
const pinsOf = (name) => PINS.filter(({ cli }) => cli.name === name);

async function withBothHooks({ cli, proof, PATH }) {
  vi.stubEnv('PATH', PATH);
  const sandbox = await openSandbox(PROGRAM);
  onTestFinished(sandbox.remove);
  sandbox.write({ ...proof.files, ...HOOKED.files });
  await sandbox.setupCli([cli.name, ...ASKS, '--yes']);
  await sandbox.setupCli([cli.name, '--hooks', '--global', '--yes']);
  const textOf = (file) => readFileSync(sandbox.path(file), 'utf8');
  return { sandbox, textOf, jsonOf: (file) => JSON.parse(textOf(file)) };
}

describe.each(pinsOf('codex'))('$id', (pin) => {
  test("prompts once with the repository's hook and the user's", async () => {
    const { sandbox, textOf, jsonOf } = await withBothHooks(pin);
    const [group] = jsonOf('.codex/hooks.json').hooks.PreToolUse;
    const { key, hash } = trustFor(sandbox.path('.codex/hooks.json'), 0, group);
    const trust = `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${hash}"\n`;
    sandbox.write({ '~/.codex/config.toml': `${textOf('~/.codex/config.toml')}\n${trust}` });
    const hidden = acme('deploy hidden', 'env acme deploy hidden 2>&1');
    const calls = [acme('deploy a'), acme('deploy a'), acme('deploy c', 'acme deploy b && acme deploy c'), hidden];
    const verdicts = () => codex(pin, sandbox, { calls: calls.map(approved) });
    expect(await verdicts()).toEqual(['ask', 'ask', 'ask', 'deny']);

    // The same rule in the user's file as well.
    await sandbox.setupCli(['codex', ...ASKS, '--global', '--yes']);
    expect(await verdicts()).toEqual(['ask', 'ask', 'ask', 'deny']);

    // The repository's hook did run: alone, it still refuses.
    sandbox.write({ '~/.codex/hooks.json': null });
    expect(await codex(pin, sandbox, { calls: [hidden] })).toEqual(['deny']);
  });
});

describe.each(pinsOf('copilot'))('$id', (pin) => {
  const calls = [acme('deploy a'), acme('deploy a'), acme('deploy b', "sh -c 'acme deploy b'"), edit('src/c.ts')];
  const USER = '~/.copilot/hooks/git-setup-cli.json';
  const PROJECT = '.github/hooks/git-setup-cli.json';

  test("prompts once with the repository's hook, the user's, Claude Code's and that of `run`", async () => {
    const { sandbox } = await withBothHooks(pin);
    await sandbox.setupCli(['claude', ...ASKS, '--yes']);
    for (const visit of [{}, { flags: ['--yolo'] }, { flags: ['--yolo'], run: ['copilot', ...ASKS] }]) {
      const verdicts = await copilot(pin, sandbox, { ...visit, calls: calls.map(approved) });
      expect(verdicts, JSON.stringify(visit)).toEqual(calls.map(() => 'ask'));
    }
  });

  test("a second prompt would be seen: another's hook that asks adds one", async () => {
    const { sandbox } = await withBothHooks(pin);
    const bash = `echo '{"permissionDecision":"ask","permissionDecisionReason":"mine"}'`;
    sandbox.write({ '~/.copilot/hooks/mine.json': { version: 1, hooks: { preToolUse: [{ type: 'command', bash }] } } });
    expect(await copilot(pin, sandbox, { calls: [approved(calls[0])] })).toEqual(['error: it prompted 2 times']);
  });

  test('explain knows which settings stop the hooks', async () => {
    const { sandbox, jsonOf } = await withBothHooks(pin);
    const keys = [USER, PROJECT].map((file) => disableKey(jsonOf(file).hooks.preToolUse[0]));
    const [users, projects] = ['~/.copilot/settings.json', '.github/copilot/settings.json'];
    for (const [files, expected] of [
      [{ [users]: { disabledHooks: keys } }, 'allow'],
      [{ [users]: { disabledHooks: [keys[0]] } }, 'ask'],
      [{ [users]: { disabled_hooks: [keys[1]] } }, 'ask'],
      [{ [users]: { disableAllHooks: true } }, 'ask'],
      [{ [projects]: { disabledHooks: keys } }, 'ask'],
      [{ [projects]: { disable_all_hooks: true } }, 'allow'],
    ]) {
      sandbox.write({ [users]: null, [projects]: null, ...files });
      const explained = await sandbox.setupCli([
        'explain',
        'copilot',
        '--mode=bypassPermissions',
        '--json',
        calls[0].input,
      ]);
      const [seen] = await copilot(pin, sandbox, { flags: ['--yolo'], calls: [approved(calls[0])] });
      expect.soft([seen, JSON.parse(explained).verdict], JSON.stringify(files)).toEqual([expected, expected]);
    }
  });
});
