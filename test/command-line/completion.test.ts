import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { APPLY, COMMANDS, spelling } from '../../src/command-line/definitions.ts';
import { needs } from '../support/needs.ts';
import { makeRepo, PROGRAM } from '../support/repo.ts';
import { onTerminal } from '../support/terminal.ts';

/** Each is set up as the docs say. */
const SHELLS = {
  bash: {
    file: '.bashrc',
    rc: '. /usr/share/bash-completion/bash_completion\neval "$(git setup-cli completion bash)"\nPS1="ready "',
  },
  zsh: {
    file: '.zshrc',
    rc: 'mkdir ~/.zfunc; git setup-cli completion zsh > ~/.zfunc/_git-setup-cli; fpath+=~/.zfunc\nautoload -U compinit; compinit -u; PS1="ready "',
  },
  fish: {
    file: '.config/fish/config.fish',
    rc: 'mkdir -p ~/.local/share/fish/generated_completions; git setup-cli completion fish | source\nset fish_autosuggestion_enabled 0; function fish_prompt; echo -n "ready "; end',
  },
};
const TYPED = [
  ['doc', 'doctor'],
  ['cla\t--allowl', 'claude --allowlist'],
  ['claude --preset guar', 'claude --preset guardrails'],
  ['claude --policy team-', 'claude --policy team-policy.yml'],
  ['run gem\t--mode dang', 'run gemini --mode dangerouslyAllowAll'],
  ['doctor --st', 'doctor --strict'],
];

describe.each(Object.entries(SHELLS))('%s', (shell, { file, rc }) => {
  test('completes after `git setup-cli`', async () => {
    needs('Linux', shell, ...(shell === 'bash' ? ['bash-completion'] : []));
    const repo = makeRepo({ 'team-policy.yml': '' });
    mkdirSync(repo.path('../bin'));
    symlinkSync(PROGRAM, repo.path('../bin/git-setup-cli'));
    repo.write(`${repo.home}/${file}`, `${rc}\n`);
    const terminal = onTerminal([shell, '-i'], {
      cwd: repo.root,
      env: { ...repo.env, PATH: `${repo.path('../bin')}:${repo.env.PATH}` },
    });
    await terminal.sees('ready');
    for (const [index, [typed, completed]] of TYPED.entries()) {
      // Ctrl-A, then `printf`, prints the completed line instead of running it.
      terminal.type(`git setup-cli ${typed}\t\x01printf '%s+' ${index} \r`);
      await terminal.sees(`${index}+git+setup-cli+`);
      expect(terminal.text()).toContain(`${index}+git+setup-cli+${completed.replaceAll(' ', '+')}+`);
    }
    // A shell that is hung up on writes its history while its home is being removed.
    terminal.type('exit\r');
    await terminal.exit;
  });
});

test.each([APPLY, ...COMMANDS])('-h of "$name" lists each flag within 80 columns', ({ name, flags }) => {
  const { status, stdout } = makeRepo().run(`${name} -h`);
  expect([status, stdout.split('\n').filter((line) => line.length > 80)]).toEqual([0, []]);
  expect(stdout).toContain(`usage: git setup-cli ${name}`);
  for (const flag of flags) expect(stdout).toContain(`  ${spelling(flag)}`);
});
