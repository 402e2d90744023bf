import { spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PROGRAM, tempFolder } from '../support/repo.ts';
import { PINS } from './pins.ts';

function verify({ cli, version, folder, PATH }, program = PROGRAM) {
  const options = { cwd: tempFolder(), env: { ...process.env, PATH }, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, 'verify', cli.name, '--json'], options);
  expect(stderr).toBe('');
  const { results, holes, notTried } = JSON.parse(stdout);
  expect(results[0].version, `${results[0].observed}\nDelete ${folder} to install it again.`).toBe(version);
  return { status, failed: results.filter(({ expected, observed }) => expected !== observed), holes, notTried };
}

/** This program, but each apply then loses something from Claude Code's settings. */
function damaged(change) {
  const program = join(tempFolder(), 'damaged.cjs');
  cpSync(dirname(PROGRAM), dirname(program), { recursive: true });
  const source = `
    const fs = require('node:fs');
    const file = '.claude/settings.local.json';
    process.on('exit', () => {
      if (!['--allowlist', 'secrets'].some((item) => process.argv.includes(item))) return;
      const settings = JSON.parse(fs.readFileSync(file, 'utf8'));
      (${change})(settings);
      fs.writeFileSync(file, JSON.stringify(settings));
    });
    require('./git-setup-cli.cjs').launch();`;
  writeFileSync(program, source);
  return program;
}

describe.each(PINS)('$id', (pin) => {
  test('every fact holds, and every hole that the docs name is open', () => {
    const { status, failed, holes, notTried } = verify(pin);
    expect({ status, failed }).toEqual({ status: 0, failed: [] });
    expect(holes.filter(({ call, state }) => call && state !== 'open')).toEqual([]);
    if (process.env.SETUP_CLI_NO_SKIPS) expect(notTried.filter(({ fact }) => fact.startsWith('sandbox'))).toEqual([]);
  });

  test.runIf(pin.cli.name === 'claude' && pin.version === pin.cli.provedAgainst[0])(
    'fails without the denies and the hook',
    () => {
      const program = damaged((settings) => {
        settings.permissions.deny = [];
        settings.hooks = {};
      });
      const { status, failed } = verify(pin, program);
      expect(status).toBe(1);
      for (const fact of [
        'acceptEdits: editing a helper',
        'guard: a swapped script',
        'guard: a look-alike after cd',
        "the repository's hook alone",
      ]) {
        expect(failed).toContainEqual(expect.objectContaining({ fact, observed: 'allow' }));
      }
      expect(failed.at(-1)).toMatchObject({
        expected: 'exact',
        observed: expect.stringContaining('settings.local.json'),
      });
    },
  );
});
