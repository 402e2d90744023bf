import { addTo } from '../basics/collections.ts';
import { fitsInOrder } from './glob.ts';

// Compares patterns in which `*` is any text, `?` is one character, and a final ` *` may also match nothing.

const forms = (pattern: string): string[] => (pattern.endsWith(' *') ? [pattern, pattern.slice(0, -2)] : [pattern]);

/** Whether some sequence fits both patterns, in which `star` stands for any number of items. */
export function meetInOrder(
  a: ArrayLike<string>,
  b: ArrayLike<string>,
  star: string,
  meet: (x: string, y: string) => boolean,
): boolean {
  const seen = new Set<number>();
  const todo: [number, number][] = [[0, 0]];
  for (let next = todo.pop(); next; next = todo.pop()) {
    const [i, j] = next;
    const [x, y, state] = [a[i], b[j], i * (b.length + 1) + j];
    if (x === undefined && y === undefined) return true;
    if (seen.has(state)) continue;
    seen.add(state);
    if (x === star || y === star) {
      if (x !== undefined) todo.push([i + 1, j]);
      if (y !== undefined) todo.push([i, j + 1]);
    } else if (x !== undefined && y !== undefined && meet(x, y)) todo.push([i + 1, j + 1]);
  }
  return false;
}

const charactersMeet = (x: string, y: string): boolean => x === y || x === '?' || y === '?';
const characterCovers = (wide: string, narrow: string): boolean => narrow !== '*' && (wide === narrow || wide === '?');

/** Most pairs differ before the first wildcard, and need no walk. */
function startAlike(a: string, b: string): boolean {
  for (let index = 0; index < Math.min(a.length, b.length); index++) {
    if ('*?'.includes(a.charAt(index)) || '*?'.includes(b.charAt(index))) return true;
    if (a[index] !== b[index]) return false;
  }
  return true;
}

/** Whether some text matches both. */
export const overlap = (a: string, b: string): boolean =>
  startAlike(a, b) && forms(a).some((x) => forms(b).some((y) => meetInOrder(x, y, '*', charactersMeet)));

/** True only if `wide` matches every text that `narrow` does. */
export const covers = (wide: string, narrow: string): boolean =>
  startAlike(wide, narrow) &&
  forms(narrow).every((y) => forms(wide).some((x) => fitsInOrder(x, y, '*', characterCovers)));

const leadOf = (pattern: string): string => pattern.replace(/ ?[*?].*/s, '').slice(0, 40);

/** Finds the items whose pattern overlaps another, in order. It tries only those that start with the same text. */
export function overlapFinder<T extends { pattern: string }>(items: readonly T[]): (pattern: string) => T[] {
  const [byLead, byStart] = [new Map<string, number[]>(), new Map<string, number[]>()];
  const startsOf = (lead: string): string[] => Array.from({ length: lead.length + 1 }, (_, end) => lead.slice(0, end));
  for (const [index, { pattern }] of items.entries()) {
    addTo(byLead, leadOf(pattern), index);
    for (const start of startsOf(leadOf(pattern))) addTo(byStart, start, index);
  }
  return (pattern) => {
    const lead = leadOf(pattern);
    const shorter = startsOf(lead)
      .slice(0, -1)
      .flatMap((start) => byLead.get(start) ?? []);
    return [...shorter, ...(byStart.get(lead) ?? [])]
      .sort((a, b) => a - b)
      .flatMap((index) => items[index] ?? [])
      .filter((item) => overlap(item.pattern, pattern));
  };
}
