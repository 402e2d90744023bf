#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { openProgram } from './host/parts.ts';

// A run is over before V8's optimising compiler pays for itself: with it, doctor takes half as long again at 2,000 rules.
// In Node 22, `--no-opt` cannot be taken back.
const optimiseUpTo = (bytes: number): void => setFlagsFromString(`--max-optimized-bytecode-size=${bytes}`);

/** Node's code cache for its own modules fits only the default flags. */
function loadBuiltin(name: string): object {
  optimiseUpTo(61_440);
  const module = require(name);
  optimiseUpTo(0);
  return module;
}

export const program = openProgram<typeof import('./main.ts')>(`${__dirname}/git-setup-cli`, loadBuiltin);

export function launch(): void {
  optimiseUpTo(0);
  program.exports.main(process.argv.slice(2));
}

if (require.main === module) launch();
