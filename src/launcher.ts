#!/usr/bin/env node
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

// Starts the bundle from V8's code cache, which the build makes. Node's own compile cache would write at run time,
// and a dry run must write nothing. Any other Node release than the build's compiles the bundle as usual.

export const bundle: string = join(__dirname, 'main.cjs');
export const cache: string = join(__dirname, `main.${process.version}-${process.platform}-${process.arch}.cache`);

export function launch(): Script {
  const source = `(function (require, __filename, __dirname) {${readFileSync(bundle, 'latin1')}\n})`;
  const script = new Script(source, {
    filename: bundle,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  script.runInThisContext()(require, bundle, __dirname);
  return script;
}

if (require.main === module) launch();
