import type { Entry } from '../model/entry.ts';
import type { Memory } from '../model/record.ts';
import { lineEnding, withoutBom } from './raw.ts';

/** A file on its way from old to new. */
export interface Draft {
  raw: string;
  memory: Memory;
}

export interface Placed extends Entry {
  rank?: number;
  /** For a member: the JSON text of the value that it replaces, or to put back in its place. */
  previous?: string;
  /** For a list element that must not go at the end: the index of the one that it goes before. */
  before?: number;
  /** For a whole file. */
  content?: string;
}

/** How one kind of file takes entries. Every function is pure. */
export interface Format {
  /** A test of whether the file holds an entry. With `canonical`, list elements count in any equal spelling. */
  holds(raw: string, canonical?: (value: string) => string): (entry: Entry) => boolean;
  /** Gives the JSON text that adding a member would replace. */
  replaces?(raw: string): (entry: Entry) => string | undefined;
  /** `ours` are the entries of ours that the file already holds. */
  add(draft: Draft, entries: readonly Placed[], ours: readonly Placed[]): Draft;
  remove(draft: Draft, entries: readonly Placed[]): Draft;
  /** Takes out what we made and is now empty. */
  tidy(draft: Draft): Draft;
}

/** New entries in rank order, each with the position of our first entry of a higher rank, if there is one. */
export function inRankOrder(
  entries: readonly Placed[],
  ours: readonly Placed[],
  positionOf: (entry: Entry) => number | undefined,
): { entry: Placed; before: number | undefined }[] {
  if (entries.every(({ rank }) => rank === undefined)) return entries.map((entry) => ({ entry, before: entry.before }));
  const first = new Map<number, number>();
  for (const entry of ours) {
    const position = entry.rank === undefined ? undefined : positionOf(entry);
    if (entry.rank === undefined || position === undefined) continue;
    first.set(entry.rank, Math.min(position, first.get(entry.rank) ?? position));
  }
  return entries
    .toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0))
    .map((entry) => {
      const later = [...first].filter(([rank]) => rank > (entry.rank ?? Infinity)).map(([, position]) => position);
      return { entry, before: later.length > 0 ? Math.min(...later) : entry.before };
    });
}

/** Makes the file ready to take a new line at its end. */
export function terminate({ raw, memory }: Draft): Draft {
  if (withoutBom(raw) === '' || raw.endsWith('\n')) return { raw, memory };
  const ended = raw + (raw.endsWith('\r') ? '\r\n' : lineEnding(raw));
  return { raw: ended, memory: { ...memory, terminatedAt: ended.length } };
}

/** The inverse of `terminate`. Once someone has written after that newline, it is theirs. */
export function unterminate(draft: Draft): Draft {
  const { terminatedAt, ...memory } = draft.memory;
  return draft.raw.length === terminatedAt ? { raw: draft.raw.replace(/\r?\n$/, ''), memory } : draft;
}
