import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

// V8 checks no more of a cache than its own version and the source's length. So a cache file starts with a stamp, and
// then holds V8's data twice: comparing the two finds damage, where loading a hash would cost more than the cache saves.

export const wrapped = (source: string): string => `(function(exports,require,module){${source}\n})`;

/** The build puts the judge's digest in its first line. */
const stampOf = (source: string): string =>
  `${source.slice(0, source.indexOf('\n'))} ${source.length} ${process.version} ${process.platform} ${process.arch}\n`;

export const cachePath = (program: string): string => program.replace(/\.cjs$/, '.cache');

/** V8's data, if the cache beside a program is whole, and made from this source by this release of Node. */
export function cachedCode(program: string, source: string): Buffer | undefined {
  try {
    const [bytes, stamp] = [readFileSync(cachePath(program)), stampOf(source)];
    const data = bytes.subarray(stamp.length, (stamp.length + bytes.length) / 2);
    const fits =
      bytes.toString('latin1', 0, stamp.length) === stamp && data.equals(bytes.subarray(stamp.length + data.length));
    return fits ? data : undefined;
  } catch {
    return undefined;
  }
}

export const packCache = (source: string, data: Buffer): Buffer =>
  Buffer.concat([Buffer.from(stampOf(source)), data, data]);

/** Compiles every function, not only those that some sample call would run. It needs a process with default flags. */
export function cacheOf(source: string): Buffer {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--no-lazy');
  const script = new Script(wrapped(source));
  setFlagsFromString('--lazy');
  return packCache(source, script.createCachedData());
}
