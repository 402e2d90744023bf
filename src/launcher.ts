#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

// Starts the bundle from one of V8's code caches, which the build makes. Node's own compile cache would write at run
// time, and a dry run must write nothing. Any other Node release than the build's compiles the bundle as usual.

/** A cache takes time to load by its size, so each kind of command has its own. Any of them gives the same result. */
function kindOf([first, second = '-', ...rest]: string[]): string {
  const flags = [second, ...rest];
  if (first === 'doctor' || first === 'explain') return first;
  if (flags.includes('--prune') || flags.includes('--repair')) return 'doctor';
  return second.startsWith('-') && !flags.includes('--policy') ? 'apply' : 'other';
}

const bundle = `${__dirname}/main.cjs`;
const release = `${process.version}-${process.platform}-${process.arch}`;
export const cache: string = `${__dirname}/${kindOf(process.argv.slice(2))}-${release}.cache`;

export function launch(): Script {
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  // The bundle is one function, in ASCII.
  const script = new Script(readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });
  script.runInThisContext()(require, bundle, __dirname);
  return script;
}

if (require.main === module) launch();
