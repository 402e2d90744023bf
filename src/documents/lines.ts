import { distinct } from '../basics/collections.ts';
import { remembering } from '../basics/remembering.ts';
import type { Entry } from '../model/entry.ts';
import { type Format, inRankOrder, type Placed, terminate, unterminate } from './draft.ts';
import { lineEnding, rawOf, type Splice, splice, withoutBom } from './raw.ts';

interface Span {
  start: number;
  end: number;
}

/** Finds an entry's lines, whatever their line endings. Of two copies it gives the last. */
function finder(raw: string): (entry: Entry) => Span | undefined {
  const body = withoutBom(raw);
  let offset = raw.length - body.length;
  const lines = body.split(/(?<=\n)/);
  const starts = [offset, ...lines.map(({ length }) => (offset += length))];
  const texts = body.split(/\r?\n/, lines.length);
  const blocksOf = remembering(
    (length: number) => new Map(texts.map((_, at) => [texts.slice(at, at + length).join('\n'), at])),
  );
  return ({ value }) => {
    const text = rawOf(String(value));
    const { length } = text.split('\n');
    const first = blocksOf(length).get(text);
    return first === undefined ? undefined : { start: starts[first] ?? 0, end: starts[first + length] ?? raw.length };
  };
}

export function lineCuts(raw: string, entries: readonly Entry[]): Splice[] {
  const find = finder(raw);
  return distinct(entries.flatMap((entry) => find(entry) ?? []).map((span) => ({ ...span, text: '' })));
}

export const lines: Format = {
  holds(raw) {
    const find = finder(raw);
    return (entry) => find(entry) !== undefined;
  },

  add(draft, entries, ours) {
    const { raw, memory } = terminate(draft);
    const find = finder(raw);
    const text = ({ value }: Placed): string => rawOf(`${value}\n`).replaceAll('\n', lineEnding(draft.raw));
    const splices = inRankOrder(entries, ours, (entry) => find(entry)?.start).map(({ entry, before = raw.length }) => ({
      start: before,
      end: before,
      text: text(entry),
    }));
    return { raw: splice(raw, splices), memory };
  },

  remove: ({ raw, memory }, entries) => ({ raw: splice(raw, lineCuts(raw, entries)), memory }),

  tidy: unterminate,
};
