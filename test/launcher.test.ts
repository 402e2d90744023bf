import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeRepo, PROGRAM, tempFolder } from './support/repo.ts';

test.each(['doctor', 'explain ls', 'claude --allowlist --dry-run', 'codex --preset guardrails --yes'])(
  'V8 takes the cache of each part for %s',
  (args) => {
    const { root, env } = makeRepo();
    const report = `const { launch, program } = require(process.argv[1]);
      launch();
      process.on('exit', () => console.error(...new Set([...program.scripts.values()].map((script) => script.cachedDataRejected))));`;
    const { stderr } = spawnSync(process.execPath, ['-e', report, '--', PROGRAM, ...args.split(' ')], {
      cwd: root,
      env,
    });
    expect(String(stderr).trim()).toBe('false');
  },
);

test('it runs with no cache, as under another Node release', () => {
  const copy = tempFolder();
  cpSync('dist', copy, { recursive: true, filter: (path) => !path.endsWith('.cache') });
  const { root, env } = makeRepo();
  const { status, stdout } = spawnSync(process.execPath, [join(copy, 'git-setup-cli.cjs'), 'doctor'], {
    cwd: root,
    env,
  });
  expect([status, String(stdout)]).toEqual([0, expect.stringContaining('No problems')]);
});
