import { Script } from 'node:vm';
import { openPack, type Pack } from './pack.ts';

// Starts a program from its pack, `NAME.parts`, with V8's code cache from `NAME.cache` if that fits. Node's own compile
// cache would write at run time, and neither a dry run nor the hook may.

/** Of its cache, V8 itself checks little more than the length of the source. */
export const cacheStamp = ({ stamp }: Pack): string =>
  `${stamp} ${process.platform} ${process.arch} ${Object.values(process.versions)}`;

/** The cache at this path, if it was made from this source by this build of Node. */
export function openCache(path: string, source: Pack): Pack | undefined {
  try {
    const cache = openPack(path);
    return cache.stamp === cacheStamp(source) ? cache : undefined;
  } catch {
    return undefined;
  }
}

export const MAIN_PART = './main';

export interface Program<T> {
  /** The main part runs when one of these is first used. */
  exports: T;
  source: Pack;
  cache?: Pack;
  /** The parts that have run. */
  scripts: Map<string, Script>;
}

export function openProgram<T>(name: string, loadBuiltin: (name: string) => object = require): Program<T> {
  const source = openPack(`${name}.parts`);
  const cache = openCache(`${name}.cache`, source);
  const scripts = new Map<string, Script>();
  const modules = new Map<string, object>();

  /** Each part is one function. */
  function run(part: string, exports: object): void {
    const code = source.read(part)?.toString();
    if (code === undefined) throw new Error(`${name}.parts is damaged`);
    const script = new Script(code, { filename: part, cachedData: cache?.read(part) });
    scripts.set(part, script);
    script.runInThisContext()(exports, load, __dirname);
  }

  /** A part runs when one of its exports is first used, so an undo never loads the shell parser. */
  function onFirstUse(part: string): object {
    const get = (_: object, key: string | symbol): unknown => {
      run(part, Object.setPrototypeOf(exports, Object.prototype));
      return exports[key];
    };
    const exports: Record<string | symbol, unknown> = Object.create(new Proxy({}, { get }));
    return exports;
  }

  /** The parts' `require`. */
  function load(id: string): unknown {
    if (!modules.has(id)) modules.set(id, id[0] === '.' ? onFirstUse(id) : loadBuiltin(id));
    return modules.get(id);
  }

  return { exports: load(MAIN_PART) as T, source, cache, scripts };
}
