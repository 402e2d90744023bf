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

/** `loading` is put round each step that takes code from a cache, ours or Node's. */
export function openProgram<T>(name: string, loading = <R>(step: () => R): R => step()): Program<T> {
  const source = openPack(`${name}.parts`);
  const cache = openCache(`${name}.cache`, source);
  const scripts = new Map<string, Script>();
  const modules = new Map<string, object>();

  /** Each part is one function. */
  function run(part: string, exports: object): void {
    const code = source.read(part)?.toString();
    if (code === undefined) throw new Error(`${name}.parts is damaged`);
    const script = loading(() => new Script(code, { filename: part, cachedData: cache?.read(part) }));
    scripts.set(part, script);
    script.runInThisContext()(exports, load, __dirname);
  }

  /** The parts' `require`. A part runs when one of its exports is first used, so an undo never loads the shell parser. */
  function load(part: string): unknown {
    if (part[0] !== '.') return loading(() => require(part));
    if (modules.has(part)) return modules.get(part);
    const get = (_: object, key: string | symbol): unknown => {
      run(part, Object.setPrototypeOf(exports, Object.prototype));
      return exports[key];
    };
    const exports: Record<string | symbol, unknown> = Object.create(new Proxy({}, { get }));
    modules.set(part, exports);
    return exports;
  }

  return { exports: load(MAIN_PART) as T, source, cache, scripts };
}
