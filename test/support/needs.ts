import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { TestRunner } from 'vitest';

const succeeds = (program, ...args) => spawnSync(program, args).status === 0;
const isOnPath = (program) => process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, program)));

/** Any other name is that of a program on PATH. */
const CHECKS = {
  root: () => process.getuid?.() === 0,
  Linux: () => process.platform === 'linux',
  'bash-completion': () => existsSync('/usr/share/bash-completion/bash_completion'),
  'pid namespaces': () => succeeds('unshare', '-Urpf', '--mount-proc', 'true'),
};

/** Skips the running test and says why. `.ci/run` installs everything, so there the test fails instead. */
export function skipFor(missing) {
  const reason = `needs ${missing}, which is not available here`;
  if (process.env.SETUP_CLI_NO_SKIPS) throw new Error(`This test ${reason}.`);
  const test = TestRunner.getCurrentTest();
  console.warn(`Skipped "${test.name}": it ${reason}.`);
  test.context.skip(reason);
}

/** Call it inside a test that needs more than git and Node, as in `needs('zsh', 'root')`. */
export function needs(...names) {
  const missing = names.filter((name) => !(CHECKS[name] ?? isOnPath)(name));
  if (missing.length > 0) skipFor(missing.join(' and '));
}
