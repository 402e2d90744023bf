import type { Removal } from '../clis/cli.ts';
import { containerOf, identity } from '../documents/json.ts';
import { keyOf, nodeAt, removal } from '../documents/json-splice.ts';
import { treeOf } from '../documents/json-tree.ts';
import { lineCuts } from '../documents/lines.ts';
import { type Splice, splice } from '../documents/raw.ts';
import type { Entry, Json } from '../model/entry.ts';
import type { RecordedPrune } from '../model/record.ts';
import { digest } from '../text/digest.ts';
import { holdsCertainSecret } from '../text/secrets/shaped.ts';
import { holdsSecret } from '../text/secrets.ts';
import type { Row } from './plan.ts';

type Cut = Row & { index?: number };

function cutsFor(raw: string, rows: Cut[]): Splice[] {
  if (rows[0]?.kind === 'lines') return lineCuts(raw, rows);
  const tree = rows.length > 0 ? treeOf(raw) : undefined;
  const containers = new Map(rows.map((row) => [identity(containerOf(row)), containerOf(row)]));
  return [...containers].flatMap(([name, path]) => {
    const container = nodeAt(raw, tree, path);
    const indexes = rows
      .filter((row) => identity(containerOf(row)) === name)
      .flatMap(
        ({ index, path }) =>
          index ?? container?.children.flatMap((child, at) => (keyOf(raw, child) === path.at(-1) ? at : [])) ?? [],
      );
    return container ? removal(raw, container, new Set(indexes)) : [];
  });
}

/** Renumbers list elements for a list that has lost `gone`. */
function renumbered(rows: Cut[], gone: Cut[]): Cut[] {
  const lost = new Map<string, number>();
  const isGone = new Set(gone);
  return [...rows, ...gone]
    .sort((a, b) => (a.index ?? 0) - (b.index ?? 0))
    .flatMap((row) => {
      const before = lost.get(identity(row.path)) ?? 0;
      if (!isGone.has(row)) return row.index === undefined ? row : { ...row, index: row.index - before };
      lost.set(identity(row.path), before + 1);
      return [];
    });
}

export interface Pruning {
  raw: string;
  rows: Row[];
  /** Absent if only tokens went. */
  recorded?: RecordedPrune;
  notes: string[];
}

const holds = (test: (text: string) => boolean, value: Json): boolean =>
  typeof value === 'string' ? test(value) : Object.values(value ?? {}).some((child) => holds(test, child));

const holdsIn = (test: (text: string) => boolean, { kind, path, value }: Entry): boolean =>
  holds(test, kind === 'member' ? [path, value] : value);

function secretNotes(tokens: Row[], rest: Row[]): string[] {
  const names = (rows: Row[]): string =>
    rows.map(({ kind, path, value }) => (kind === 'member' ? path.at(-1) : value)).join(', ');
  const suspects = rest.filter((row) => holdsIn(holdsSecret, row));
  return [
    tokens.length > 0 &&
      `Gone for good, as the record keeps no token or private key: ${names(tokens)}. Undo does not bring that back. Rotate the credentials.`,
    suspects.length > 0 &&
      `These may hold a credential, and stay in the private record so that undo can bring them back: ${names(suspects)}. Rotate any that is real.`,
  ].filter((note) => note !== false);
}

/** Tokens go first and leave no trace, so that the patch for the rest holds none. A guess is no reason to lose a rule. */
export function prune(raw: string, rows: Removal[], cli: string): Pruning {
  const secrets = new Set(rows.filter((row) => holdsIn(holdsCertainSecret, row)));
  const clean = splice(raw, cutsFor(raw, [...secrets]));
  const rest = renumbered(
    rows.filter((row) => !secrets.has(row)),
    [...secrets],
  );
  const cuts = cutsFor(clean, rest).sort((a, b) => a.start - b.start);
  const pruned = splice(clean, cuts);
  let shift = 0;
  const patch = cuts.map(({ start, end }): [number, string] => {
    shift += end - start;
    return [end - shift, clean.slice(start, end)];
  });
  const earlier = new Map<string, number>();
  const entries = rest.map(({ file, kind, path, value, index }) => {
    const count = earlier.get(identity(path)) ?? 0;
    earlier.set(identity(path), count + 1);
    return { file, kind, path, value, before: index === undefined ? undefined : index - count };
  });
  // Only a key that stands twice can hide a secret from the check above. The entries then come back by value.
  const isClean = !patch.some(([, text]) => holdsCertainSecret(text));
  const exact = isClean ? { digest: digest(pruned), patch } : { digest: '', patch: [] };
  const recorded = entries[0] && { cli, file: entries[0].file, entries, ...exact };
  return { raw: pruned, rows, recorded, notes: secretNotes([...secrets], rest) };
}

/** Reverses the latest prunes byte for byte, for as long as the file is as each one left it. */
export function unpatch(
  raw: string,
  prunes: RecordedPrune[],
): { raw: string; restored: Entry[]; left: RecordedPrune[] } {
  const last = prunes.at(-1);
  if (!last || last.digest !== digest(raw)) return { raw, restored: [], left: prunes };
  const inserts = last.patch.map(([start, text]) => ({ start, end: start, text }));
  const earlier = unpatch(splice(raw, inserts), prunes.slice(0, -1));
  return { ...earlier, restored: [...earlier.restored, ...last.entries] };
}
