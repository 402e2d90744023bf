#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

// Starts each part of the program from V8's code cache, which the build makes. Node's own compile cache would write at
// run time, and a dry run must write nothing. Any other Node release than the build's compiles the parts as usual.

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

const release = `${process.version}-${process.platform}-${process.arch}`;
export const parts = new Map<string, { script: Script; cache: string; exports: object }>();

/** The parts' `require`. Each part is one function. */
function load(name: string): unknown {
  if (!name.startsWith('./')) return withDefaultFlags(() => require(name));
  let part = parts.get(name);
  if (!part) {
    const filename = `${__dirname}/parts/${name.slice(2)}`;
    const cache = `${filename}.${release}.cache`;
    const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
    const script = withDefaultFlags(() => new Script(readFileSync(filename, 'utf8'), { filename, cachedData }));
    part = { script, cache, exports: {} };
    parts.set(name, part);
    script.runInThisContext()(part.exports, load, filename, __dirname, turnOffCompiler);
  }
  return part.exports;
}

export const launch = (): unknown => load('./main.js');

if (require.main === module) launch();
