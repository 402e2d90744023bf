import { addTo } from '../../basics/collections.ts';
import { fitsInOrder, meetInOrder } from '../../text/glob.ts';

// Compares OpenCode's patterns, in which `*` is any text, `?` is one character, and a final ` *` may also match nothing.

const forms = (pattern: string): string[] => (pattern.endsWith(' *') ? [pattern, pattern.slice(0, -2)] : [pattern]);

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
export const patternsOverlap = (a: string, b: string): boolean =>
  startAlike(a, b) && forms(a).some((x) => forms(b).some((y) => meetInOrder(x, y, '*', charactersMeet)));

/** True only if `wide` matches every text that `narrow` does. */
export const patternCovers = (wide: string, narrow: string): boolean =>
  startAlike(wide, narrow) &&
  forms(narrow).every((y) => forms(wide).some((x) => fitsInOrder(x, y, '*', characterCovers)));

const leadOf = (pattern: string): string => pattern.replace(/ ?[*?].*/s, '').slice(0, 40);

/** Finds the items whose pattern overlaps another, in order. It tries only those that start with the same text. */
export function patternFinder<T extends { pattern: string }>(items: readonly T[]): (pattern: string) => T[] {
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
      .filter((item) => patternsOverlap(item.pattern, pattern));
  };
}
