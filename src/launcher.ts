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
const modules = new Map<string, object>();

/** Those that have run. */
export const parts: { script: Script; cache: string }[] = [];

/** Each part is one function. */
function run(name: string, exports: object): void {
  const filename = `${__dirname}/parts/${name.slice(2)}`;
  const cache = `${filename}.${release}.cache`;
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = withDefaultFlags(() => new Script(readFileSync(filename, 'utf8'), { filename, cachedData }));
  parts.push({ script, cache });
  script.runInThisContext()(exports, load, filename, __dirname, turnOffCompiler);
}

/** The parts' `require`. A part runs when one of its exports is first used, so an undo never loads the shell parser. */
function load(name: string): unknown {
  if (!name.startsWith('./')) return withDefaultFlags(() => require(name));
  if (modules.has(name)) return modules.get(name);
  const get = (_: object, key: string | symbol): unknown => {
    run(name, Object.setPrototypeOf(exports, Object.prototype));
    return exports[key];
  };
  const exports: Record<string | symbol, unknown> = Object.create(new Proxy({}, { get }));
  modules.set(name, exports);
  return exports;
}

export function launch(): void {
  const exports = {};
  modules.set('./main.js', exports);
  run('./main.js', exports);
}

if (require.main === module) launch();
