import { addTo } from '../basics/collections.ts';

const WINDOW = 8;
const SLOTS = 2 ** 16;
/** Up to this many, a native search for each is quicker than hashing the text. */
const FEW = 32;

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

/**
 * Finds the few items that a text might match, in their given order, without trying them all. `literalsOf` gives
 * strings that every matching text must contain. Each item is filed under its least used run of 8 characters.
 */
export function literalIndex<T>(items: readonly T[], literalsOf: (item: T) => string[]): (text: string) => T[] {
  if (items.length <= FEW) {
    const literals = items.map(literalsOf);
    return (text) => items.filter((_, position) => literals[position]?.every((literal) => text.includes(literal)));
  }
  const buckets = new Map<number, number[]>();
  /** By the low bits of a hash, whether a filed run may start so. Most searches end at the second character. */
  const starts = new Uint8Array(SLOTS);
  const always: number[] = [];
  items.forEach((item, position) => {
    const run = leastUsedRun(literalsOf(item), buckets);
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

    const positions = ([] as number[]).concat(...hits);
    return positions.sort((a, b) => a - b).map((position) => items[position] as T);
  };
}
