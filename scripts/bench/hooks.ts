import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Scratch } from '../scratch.ts';
import type { Job } from './measure.ts';

const claudeLike = (tool_name: string) => (command: string, cwd: string) => ({
  hook_event_name: 'PreToolUse',
  permission_mode: 'default',
  cwd,
  tool_name,
  tool_input: { command },
});

export const claudeCall = claudeLike('Bash');

/** Where each CLI's hook is declared, in the repository and in the home folder, and what the CLI sends it. */
const DECLARED: Record<string, [local: string, user: string, call: (command: string, cwd: string) => object]> = {
  claude: ['.claude/settings.local.json', '.claude/settings.json', claudeCall],
  codex: ['.codex/hooks.json', '.codex/hooks.json', claudeCall],
  copilot: [
    '.github/hooks/git-setup-cli.json',
    '.copilot/hooks/git-setup-cli.json',
    (command, cwd) => ({ cwd, toolName: 'bash', toolArgs: { command } }),
  ],
  gemini: ['.gemini/settings.json', '.gemini/settings.json', claudeLike('run_shell_command')],
  qwen: ['.qwen/settings.json', '.qwen/settings.json', claudeLike('run_shell_command')],
};

/** OpenCode loads the plugin once and keeps it, so a new process for each call overstates its cost. */
function pluginJob(command: string, { root }: Scratch): Job {
  const plugin = JSON.stringify(pathToFileURL(join(root, '.opencode/plugins/git-setup-cli.js')));
  const code = `const hooks = await (await import(${plugin})).GitSetupCli({ directory: process.cwd() });
    await hooks['tool.execute.before']({ tool: 'bash' }, { args: { command: process.argv[1] } }).catch(console.log);`;
  return { command: ['node', '--input-type=module', '--experimental-default-type=module', '-e', code, command] };
}

/** The installed hook's whole line, through a shell, as the CLI runs it. */
export function hookJob(cli: string, command: string, repository: Scratch, isGlobal = false): Job {
  const declared = DECLARED[cli];
  if (!declared) return pluginJob(command, repository);
  const [local, user, call] = declared;
  const file = isGlobal ? join(repository.env.HOME ?? '', user) : join(repository.root, local);
  let line = '';
  JSON.parse(readFileSync(file, 'utf8'), (key, value) => {
    if (key === 'command' || key === 'bash') line = value;
    return value;
  });
  return { command: ['sh', '-c', line], input: JSON.stringify(call(command, repository.root)) };
}
