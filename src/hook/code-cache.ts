import { readFileSync } from 'node:fs';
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
  const script = new Script(`(function(exports,require){${source}\n})`, { filename, cachedData });
  const judge = {} as Judge;
  script.runInThisContext()(judge, load);
  return { script, judge };
}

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
