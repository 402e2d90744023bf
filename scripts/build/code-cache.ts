import { spawnSync } from 'node:child_process';
import { PROGRAM, scratchRepository } from '../scratch.ts';

/** V8 caches only the functions that have run, so each everyday command runs once and adds its own. */
const EVERYDAY = [
  [
    'claude',
    'codex',
    'copilot',
    'gemini',
    'opencode',
    'qwen',
    '--preset',
    'guardrails',
    '--preset',
    'secrets',
    '--yes',
  ],
  ['codex', 'copilot', 'gemini', 'opencode', 'qwen', '--undo', '--yes'],
  ['claude', '--allowlist', '--yes', '--json'],
  ['doctor'],
  ['explain', 'npm test -- --run | tail -5 && git status'],
  ['explain', '--edit', 'src/a.ts'],
  ['claude', '--prune', '--dry-run'],
  ['claude', '--undo', '--yes'],
];

const RUN_AND_SAVE = `
  const { launch, cache } = require(process.argv[1]);
  const script = launch();
  process.on('exit', () => require('fs').writeFileSync(cache, script.createCachedData()));`;

export function warmCodeCache(): void {
  const { root, env, write } = scratchRepository();
  const allow = [
    'Bash(npm test:*)',
    'Bash(npm test -- --run)',
    'Edit(src/**)',
    'Write(x)',
    'WebFetch(domain:example.com)',
  ];
  write('.claude/settings.local.json', JSON.stringify({ permissions: { allow, deny: ['Bash(sudo)'] } }, null, 2));
  // A command that this machine's settings refuse only makes the cache less complete.
  for (const args of EVERYDAY) {
    spawnSync(process.execPath, ['-e', RUN_AND_SAVE, '--', PROGRAM, ...args], { cwd: root, env, stdio: 'ignore' });
  }
}
