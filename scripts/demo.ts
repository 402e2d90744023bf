// The main job, on a throwaway repository: apply, ask what changed, and undo.
import { spawnSync } from 'node:child_process';
import { shellQuote } from '../src/text/quote.ts';
import { PROGRAM, scratchRepository } from './scratch.ts';

const PUSH = 'env git -C . push 2>&1';
const { root, env } = scratchRepository();

for (const args of [
  ['explain', '--expect', 'ask', PUSH],
  ['claude', '--preset', 'guardrails', '--allow', 'npm test *', '--yes'],
  ['explain', '--expect', 'deny', PUSH],
  ['explain', '--expect', 'allow', 'npm test -- --run'],
  ['doctor', '--strict'],
  ['claude', '--undo', '--yes'],
]) {
  console.log(`\n$ git setup-cli ${args.map(shellQuote).join(' ')}`);
  const { NO_COLOR, TERM } = process.env;
  const { status } = spawnSync(process.execPath, [PROGRAM, ...args], {
    cwd: root,
    env: { ...env, NO_COLOR, TERM },
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(status ?? 1);
}
