// Prints a code cache for the hook beside it. V8 caches only the functions that have run, so it judges some calls first.
// It is a process of its own because a cache fits only the V8 flags that it was made under.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { FOLDER_NAME, RECORD_NAME } from '../clis/common/hook-files.ts';
import { packBody, stamped } from '../host/pack.ts';
import { cacheStamp, MAIN_PART, openProgram } from '../host/parts.ts';

const SHELL_TOOLS = { claude: 'Bash', codex: 'Bash', copilot: 'bash', gemini: 'run_shell_command', qwen: 'monitor' };

const RULES = [
  ...['push', 'discard', 'remove-wide'].map((pattern) => ({ effect: 'deny', tool: 'action', pattern })),
  ...['read', 'edit'].map((tool) => ({
    effect: 'deny',
    tool,
    anchor: 'disk',
    pattern: '**/.env*',
    unless: ['**/*.a'],
  })),
  ...['fetch', 'mcp'].map((tool) => ({ effect: 'deny', tool, pattern: 'a.test' })),
  { effect: 'ask', tool: 'shell', pattern: 'acme ship *', reason: 'it ships' },
  { effect: 'allow', tool: 'shell', pattern: './ci.sh *' },
];

const LINES = [
  'cd . && npm test -- --run 2>&1 | tail -n 20; git -C . diff --stat > out.txt || cat .env "$HOME/a" ~/b *.txt',
  `git add -A && git commit -m "$(cat <<'E'\nText\nE\n)" && git push -u origin HEAD; git checkout -- a # done`,
  `env sh -c 'acme -v ship' </dev/null; echo "a\\n" | xargs grep -n a; find . -name '*.ts' -exec wc -l {} +; ./ci.sh`,
];

const { exports: hook, source, scripts } = openProgram<typeof import('./respond.ts')>(join(__dirname, 'hook'));
const cwd = mkdtempSync(join(tmpdir(), 'git-setup-cli-cache-'));
process.env = { HOME: cwd, USERPROFILE: cwd };
try {
  const folder = join(cwd, '.git', FOLDER_NAME);
  const items = Object.keys(SHELL_TOOLS).map((cli) => ({ cli, policy: { rules: RULES } }));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, RECORD_NAME), JSON.stringify({ items, scripts: { 'ci.sh': [] } }));

  // A cache marks each function that the baseline compiler took up, and every later run would compile it at once.
  setFlagsFromString('--no-sparkplug');
  for (const [cli, tool] of Object.entries(SHELL_TOOLS)) {
    const calls = [...LINES.map((command) => [tool, { command }]), ['Edit', { file_path: 'a' }], ['mcp__a__b', {}]];
    for (const [name, args] of calls) {
      const payload = { cwd, tool_name: name, tool_input: args, toolName: name, toolArgs: args };
      hook.respond({ cli, level: 'repository', folder }, JSON.stringify(payload));
    }
  }
  // The other parts are compiled whole, as no such call runs much of them.
  setFlagsFromString('--no-lazy');
  const all = source.names.map(
    (name) => (name === MAIN_PART && scripts.get(name)) || new Script(String(source.read(name))),
  );
  setFlagsFromString('--lazy');
  setFlagsFromString('--sparkplug');
  const caches = new Map(all.map((script, at) => [source.names[at] ?? '', script.createCachedData()]));
  process.stdout.write(stamped(cacheStamp(source), packBody(caches, 2)));
} finally {
  rmSync(cwd, { recursive: true });
}
