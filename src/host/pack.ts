import { fstatSync, openSync, readSync } from 'node:fs';

// A pack is many named parts in one file: a line with its stamp, a line of JSON that says where each part lies, and
// then their bytes.

export interface Pack {
  stamp: string;
  names: string[];
  /** Whether the file is as long as it says. */
  isWhole(): boolean;
  /** Undefined if it is missing or damaged. The next read reuses the memory. */
  read(name: string): Buffer | undefined;
}

type Places = Record<string, [start: number, length: number, copies: number]>;

/** All but the stamp's line. A second copy of each part shows damage, where loading a hash would take too long. */
export function packBody(parts: Map<string, Buffer>, copies: 1 | 2 = 1): Buffer {
  const places: Places = {};
  let start = 0;
  for (const [name, { length }] of parts) {
    places[name] = [start, length, copies];
    start += length * copies;
  }
  const bytes = [...parts.values()].flatMap((part) => Array(copies).fill(part));
  return Buffer.concat([Buffer.from(`${JSON.stringify(places)}\n`), ...bytes]);
}

export const stamped = (stamp: string, body: Buffer): Buffer => Buffer.concat([Buffer.from(`${stamp}\n`), body]);

const LARGEST_PART = 1024 * 1024;
const CHUNK = 16 * 1024;
// Fresh memory costs more than the reading does. Only the pages that are used count.
const memory = Buffer.allocUnsafeSlow(LARGEST_PART);
const chunk = Buffer.allocUnsafeSlow(CHUNK);

/** Throws if the file is no pack. It stays open, so that all parts come from one version of it. */
export function openPack(path: string): Pack {
  const file = openSync(path, 'r');
  const [stamp = '', index = ''] = chunk.toString('latin1', 0, readSync(file, chunk, 0, CHUNK, 0)).split('\n', 2);
  const places: Places = JSON.parse(index);
  const body = stamp.length + index.length + 2;
  return {
    stamp,
    names: Object.keys(places),
    isWhole: () => fstatSync(file).size === Object.values(places).reduce((end, at) => end + at[1] * at[2], body),
    read(name) {
      const [start = 0, length = -1, copies = 1] = places[name] ?? [];
      if (length < 0 || length > LARGEST_PART || readSync(file, memory, 0, length, body + start) < length) return;
      for (let at = 0; copies > 1 && at < length; at += CHUNK) {
        const size = Math.min(CHUNK, length - at);
        const count = readSync(file, chunk, 0, size, body + start + length + at);
        if (memory.compare(chunk, 0, count, at, at + size) !== 0) return;
      }
      return memory.subarray(0, length);
    },
  };
}
