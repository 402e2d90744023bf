import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize } from 'node:v8';
import { MAIN_CLI, WRITTEN_CLIS } from '../../src/clis/index.ts';
import { openPack, packBody, stamped } from '../../src/host/pack.ts';
import { cacheStamp } from '../../src/host/parts.ts';
import { PROGRAM, scratchRepository } from '../scratch.ts';

const LINE = 'cd . && git log -3 | head && npm test -- --run 2>&1; make "$HOME"';

/** V8 caches only the functions that have run, so each everyday command runs once and adds its own. */
const EVERYDAY = [
  [...WRITTEN_CLIS, '--preset', 'guardrails', '--preset', 'secrets', '--policy', 'policy.yaml', '--yes'],
  ['doctor'],
  ['explain', 'all', LINE],
  ['list'],
  ['sync', '--yes'],
  ['run', MAIN_CLI, '--print'],
  [...WRITTEN_CLIS, '--undo', '--yes'],
  [MAIN_CLI, '--allowlist', '--preset', 'guardrails', '--learn', '--allow', 'just check *', '--yes'],
  [MAIN_CLI, '--preset', 'node', '--dry-run', '--json'],
  ['doctor'],
  ['explain', LINE],
  ['explain', '--edit', 'src/a.ts'],
  ['diff'],
  [MAIN_CLI, '--prune', '--repair', '--yes'],
  [MAIN_CLI, '--undo', '--yes'],
];

// A cache marks each function that V8's baseline compiler took up, and every later run would compile it at once. So
// that compiler is off, except while a cache is read or made, as it fits only the flags of its making.
const RUN_AND_SEND = `
  const { serialize, setFlagsFromString } = require('v8');
  const vm = require('vm');
  const { Script } = vm;
  vm.Script = function (...args) {
    setFlagsFromString('--sparkplug');
    const script = new Script(...args);
    setFlagsFromString('--no-sparkplug');
    return script;
  };
  const { launch, program } = require(process.argv[1]);
  launch();
  process.on('exit', () => {
    setFlagsFromString('--sparkplug');
    const caches = [...program.scripts].map(([name, script]) => [name, script.createCachedData()]);
    require('fs').writeFileSync('../caches', serialize(caches));
  });`;

const ALLOWS = ['Bash(npm test:*)', 'Bash(npm test -- --run)', 'Edit(src/**)', 'Write(x)', 'WebFetch(domain:a.test)'];
const settings = (allow: string[], deny: string[]): string => JSON.stringify({ permissions: { allow, deny } }, null, 2);

export function warmCodeCache(): void {
  const { root, env, write, git } = scratchRepository();
  write('.claude/settings.json', settings(['Bash(make lint)'], ['Bash(acme *)', 'Read(.env)']));
  write('package.json', '{"scripts": {"lint": "eslint ."}}');
  git('add', '.');
  git('commit', '-m', 'Add settings');
  write('.claude/settings.json', settings(['Bash(make lint *)'], ['Read(.env)']));
  write('.claude/settings.local.json', settings(ALLOWS, ['Bash(sudo)']));
  write('policy.yaml', 'version: 1\nallow:\n  - "shell(make test:*)"\n  - edit(docs/**)\ndeny: [read(.env)]\n');
  const call = { type: 'tool_use', id: 'a', name: 'Bash', input: { command: LINE } };
  const history = [call, { type: 'tool_result', tool_use_id: 'a' }].map((block) =>
    JSON.stringify({ type: block === call ? 'assistant' : 'user', cwd: root, message: { content: [block] } }),
  );
  write(`../home/.claude/projects/${root.replace(/[^a-z\d]/gi, '-')}/a.jsonl`, history.join('\n'));
  const stamp = cacheStamp(openPack('dist/git-setup-cli.parts'));
  const caches = new Map<string, Buffer>();
  // A command that this machine's settings refuse only makes the cache less complete.
  for (const args of EVERYDAY) {
    spawnSync(process.execPath, ['-e', RUN_AND_SEND, '--', PROGRAM, ...args], { cwd: root, env, stdio: 'ignore' });
    for (const [name, cache] of deserialize(readFileSync(join(root, '../caches')))) caches.set(name, cache);
    writeFileSync('dist/git-setup-cli.cache', stamped(stamp, packBody(caches)));
  }
}
