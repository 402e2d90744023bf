#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

// Starts each part of the program from V8's code cache, which the build makes. Node's own compile cache would write at
// run time, and a dry run must write nothing. Any other Node release than the build's compiles the parts as usual.

const release = `${process.version}-${process.platform}-${process.arch}`;
export const parts = new Map<string, { script: Script; cache: string; exports: object }>();

export function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  let part = parts.get(name);
  if (!part) {
    const filename = `${__dirname}/parts/${name.slice(2)}`;
    const cache = `${filename}.${release}.cache`;
    const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
    part = { script: new Script(readFileSync(filename, 'utf8'), { filename, cachedData }), cache, exports: {} };
    parts.set(name, part);
    // Each part is one function.
    part.script.runInThisContext()(part.exports, load, filename, __dirname);
  }
  return part.exports;
}

if (require.main === module) load('./main.js');
