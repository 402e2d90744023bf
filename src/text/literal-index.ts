const WINDOW = 8;
/** Up to this many, a native search for each is quicker than hashing the text. */
const FEW = 32;

const extend = (hash: number, text: string, at: number): number =>
  (Math.imul(hash, 0x1000193) + text.charCodeAt(at) + 1) & 0x3fffffff;

function hashOf(text: string, start: number, length: number): number {
  let hash = 0;
  for (let at = start; at < start + length; at++) hash = extend(hash, text, at);
  return hash;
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
  const lengths: boolean[] = [];
  const always: number[] = [];
  items.forEach((item, position) => {
    let best = { hash: 0, length: 0, load: Infinity };
    for (const literal of literalsOf(item).toSorted((a, b) => b.length - a.length)) {
      const length = Math.min(literal.length, WINDOW);
      // From the end, as rules tend to share their beginnings.
      for (let start = literal.length - length; length > 0 && start >= 0 && best.load > 0; start--) {
        const hash = hashOf(literal, start, length);
        const load = buckets.get(hash)?.length ?? 0;
        if (load < best.load) best = { hash, length, load };
      }
    }
    lengths[best.length] = true;
    if (best.length === 0) always.push(position);
    else if (best.load === 0) buckets.set(best.hash, [position]);
    else buckets.get(best.hash)?.push(position);
  });
  return (text) => {
    const hits = new Set<number[]>([always]);
    for (let start = 0; start < text.length && buckets.size > 0; start++) {
      for (let length = 1, hash = 0; length <= WINDOW && start + length <= text.length; length++) {
        hash = extend(hash, text, start + length - 1);
        const bucket = lengths[length] && buckets.get(hash);
        if (bucket) hits.add(bucket);
      }
    }
    const positions = ([] as number[]).concat(...hits);
    return positions.sort((a, b) => a - b).map((position) => items[position] as T);
  };
}
