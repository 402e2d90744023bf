import { addTo } from '../basics/collections.ts';
import { once } from '../basics/remembering.ts';

const WINDOW = 8;
const SLOTS = 2 ** 16;
/** Filing the items takes about as long as looking through them this many times. */
const SCANS_PER_INDEX = 32;
/** Hashing at one character of a text takes about as long as a native search for this many items. */
const ITEMS_PER_CHARACTER = 6;

const extend = (hash: number, text: string, at: number): number =>
  (Math.imul(hash, 0x1000193) + text.charCodeAt(at) + 1) & 0x3fffffff;

function hashOf(text: string, start: number, length: number): number {
  let hash = 0;
  for (let at = start; at < start + length; at++) hash = extend(hash, text, at);
  return hash;
}

/** Empty if there is no literal. */
function leastUsedRun(literals: string[], buckets: Map<number, number[]>): string {
  let [best, least] = ['', Infinity];
  for (const literal of literals.toSorted((a, b) => b.length - a.length)) {
    const length = Math.min(literal.length, WINDOW);
    // From the end, as rules tend to share their beginnings.
    for (let start = literal.length - length; length > 0 && start >= 0 && least > 0; start--) {
      const load = buckets.get(hashOf(literal, start, length))?.length ?? 0;
      if (load >= least) continue;
      best = literal.slice(start, start + length);
      least = load;
    }
  }
  return best;
}

/** Files each item under its least used run of 8 characters. Gives the positions of those whose run is in a text. */
function hashed(literals: string[][]): (text: string) => number[] {
  const buckets = new Map<number, number[]>();
  /** By the low bits of a hash, whether a filed run may start so. Most searches end at the second character. */
  const starts = new Uint8Array(SLOTS);
  const always: number[] = [];
  literals.forEach((own, position) => {
    const run = leastUsedRun(own, buckets);
    let hash = 0;
    for (let at = 0; at < run.length; at++) {
      hash = extend(hash, run, at);
      starts[hash % SLOTS] = 1;
    }
    if (run === '') always.push(position);
    else addTo(buckets, hash, position);
  });
  return (text) => {
    const hits = new Set<number[]>([always]);
    for (let start = 0; start < text.length; start++) {
      const end = Math.min(start + WINDOW, text.length);
      for (let at = start, hash = 0; at < end; at++) {
        hash = extend(hash, text, at);
        if (starts[hash % SLOTS] === 0) break;
        const bucket = buckets.get(hash);
        if (bucket) hits.add(bucket);
      }
    }
    return ([] as number[]).concat(...hits).sort((a, b) => a - b);
  };
}

const longer = (a: string, b: string): string => (b.length > a.length ? b : a);

/**
 * Finds the few items that a text might match, in their given order. `literalsOf` gives strings that every matching text
 * must contain. Many items get an index, once there have been enough questions to pay for it.
 */
export function literalIndex<T>(items: readonly T[], literalsOf: (item: T) => string[]): (text: string) => T[] {
  const literals = items.map(literalsOf);
  const longest = literals.map((own) => own.reduce(longer, ''));
  const index = once(() => hashed(literals));
  const count = items.length;
  let scans = 0;
  return (text) => {
    if (count > ITEMS_PER_CHARACTER * text.length && ++scans > SCANS_PER_INDEX)
      return index()(text).map((position) => items[position] as T);
    const found: T[] = [];
    for (let at = 0; at < count; at++) {
      if (text.includes(longest[at] as string) && literals[at]?.every((literal) => text.includes(literal)))
        found.push(items[at] as T);
    }
    return found;
  };
}
