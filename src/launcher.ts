#!/usr/bin/env node
import { openProgram } from './host/parts.ts';

const COMPILERS = {
  baseline: { on: '--sparkplug', off: '--no-sparkplug' },
  // In Node 22, `--no-opt` cannot be taken back.
  optimising: { on: '--max-optimized-bytecode-size=61440', off: '--max-optimized-bytecode-size=0' },
};
const compilersOff = new Set<keyof typeof COMPILERS>();

function switchCompilers(state: 'on' | 'off'): void {
  for (const name of compilersOff) process.getBuiltinModule('node:v8').setFlagsFromString(COMPILERS[name][state]);
}

export function turnOffCompiler(name: keyof typeof COMPILERS): void {
  compilersOff.add(name);
  switchCompilers('off');
}

/** A cache fits only the flags that it was saved under. */
export function withDefaultFlags<T>(action: () => T): T {
  switchCompilers('on');
  const result = action();
  switchCompilers('off');
  return result;
}

export const program = openProgram<typeof import('./main.ts')>(`${__dirname}/git-setup-cli`, withDefaultFlags);

export function launch(): void {
  Object.assign(globalThis, { turnOffCompiler });
  program.exports.main(process.argv.slice(2));
}

if (require.main === module) launch();
