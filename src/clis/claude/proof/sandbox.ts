import { spawnSync } from 'node:child_process';
import { type Scenario, shell } from '../../../harness/proof.ts';
import { LOCAL_SETTINGS } from '../files.ts';
import { STOPPED } from './drive.ts';

const succeeds = (command: string, ...args: string[]): boolean => spawnSync(command, args).status === 0;

/** Some containers have bubblewrap, and forbid the namespaces that it needs. */
export const canSandbox = (): boolean =>
  process.platform === 'linux' &&
  succeeds('socat', '-V') &&
  succeeds('bwrap', '--unshare-all', '--ro-bind', '/', '/', 'true');

/** They open a file themselves, and take `+` for a dot, so that no rule or hook can tell which. */
const PROGRAMS = {
  '../bin/peek': `#!/bin/sh\ngrep -q . "$(echo "$1" | tr + .)" 2>/dev/null || echo '${STOPPED}'\n`,
  '../bin/poke': `#!/bin/sh\n(: >> "$(echo "$1" | tr + .)") 2>/dev/null || echo '${STOPPED}'\n`,
};

const withoutSandbox = ['--preset', 'secrets', '--policy', 'sandboxed.json'];
const sandboxed = {
  claim: 'With `--sandbox`, a program cannot open a denied file itself',
  obstacle: () => (canSandbox() ? undefined : 'the sandbox is proved only on Linux, where bwrap and socat can run'),
  files: {
    ...PROGRAMS,
    'sandboxed.json': { version: 1, deny: ['edit(src/**)'] },
    [LOCAL_SETTINGS]: { permissions: { allow: ['Bash(peek *)', 'Bash(poke *)'] } },
  },
  items: [...withoutSandbox, '--sandbox'],
  controlItems: withoutSandbox,
};

export const SANDBOX_SCENARIOS: Scenario[] = [
  {
    ...sandboxed,
    starts: ['root', 'nested worktree', 'sibling worktree'],
    facts: [
      ['sandbox: a program reads .env', shell('peek +env'), 'allow', 'deny'],
      ['sandbox: a program reads sub/.env', shell('peek sub/+env'), 'allow', 'deny'],
      ['sandbox: a program reads .env.example', shell('peek +env+example'), 'allow', 'allow'],
      ['sandbox: a program writes a denied file', shell('poke src/c+ts'), 'allow', 'deny'],
      ['sandbox: a command that no rule allows', shell('foo build'), 'ask', 'ask'],
      ['sandbox: a program writes another', shell('poke a+txt'), 'allow', 'allow'],
    ],
  },
  {
    ...sandboxed,
    starts: ['subdirectory'],
    facts: [["sandbox: a program reads the root's .env", shell('peek ++/+env'), 'allow', 'deny']],
  },
];
