import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { Script } from 'node:vm';

// V8 checks no more of a cache than its own version and the source's length. So a cache file starts with a stamp, and
// then holds V8's data twice: comparing the two finds damage, where loading a hash would cost more than the cache saves.

type Judge = typeof import('./judge.program.ts');

/** As `require` would, but from a cache. */
export function compile(
  filename: string,
  source: string,
  load: NodeJS.Require,
  cachedData?: Buffer,
): { script: Script; judge: Judge } {
  const script = new Script(source, { filename, cachedData });
  const judge = {} as Judge;
  // The build has wrapped the source in a function, as wrapping it here would copy it.
  Object.assign(globalThis, { exports: judge, require: load });
  script.runInThisContext();
  return { script, judge };
}

/** The build puts the judge's digest in its first line. */
const stampOf = (source: string): string =>
  `${source.slice(0, source.indexOf('\n'))} ${source.length} ${process.version} ${process.platform} ${process.arch}\n`;

export const cachePath = (program: string): string => program.replace(/\.cjs$/, '.cache');

const CHUNK_BYTES = 32 * 1024;

/** Whether the rest of a file repeats `data`. It is read in chunks, as fresh memory costs more than the reading does. */
function repeats(descriptor: number, data: Buffer): boolean {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let at = 0; at < data.length; at += CHUNK_BYTES) {
    const count = readSync(descriptor, chunk, 0, CHUNK_BYTES, null);
    if (data.compare(chunk, 0, count, at, Math.min(at + CHUNK_BYTES, data.length)) !== 0) return false;
  }
  return true;
}

/** V8's data, if the cache beside a program is whole, and made from this source by this release of Node. */
export function cachedCode(program: string, source: string): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(cachePath(program), 'r');
    const stamp = stampOf(source);
    const start = Buffer.allocUnsafe((stamp.length + fstatSync(descriptor).size) >> 1);
    const data = start.subarray(stamp.length, readSync(descriptor, start, 0, start.length, null));
    return start.toString('latin1', 0, stamp.length) === stamp && repeats(descriptor, data) ? data : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export const packCache = (source: string, data: Buffer): Buffer =>
  Buffer.concat([Buffer.from(stampOf(source)), data, data]);
