import { distinct, groupBy } from '../basics/collections.ts';
import type { Placed } from '../documents/draft.ts';
import { FORMATS } from '../documents/formats.ts';
import { identity, jsonOf } from '../documents/json.ts';
import { JSONC, readJson } from '../documents/json-read.ts';
import { asText, isObject, valueAt } from '../documents/json-value.ts';
import { locate } from '../engine/places.ts';
import { type Entry, GIT_FOLDER, type Json } from '../model/entry.ts';
import type { Target } from '../model/outcome.ts';
import type { Snapshot } from '../model/place.ts';
import type { OwnRules } from '../model/record.ts';
import { holdsCertainSecret } from '../text/secrets/shaped.ts';
import type { FileResult } from './file.ts';

// Git overwrites an ignored file without asking, and so do `git clean -x` and some CLIs. The record therefore keeps a
// copy of the user's own rules in each settings file that we write.

/** Keys such as `$schema` and `version` are no rules, and a CLI that resets a file writes them again. */
const isRule = ({ path }: Entry): boolean => !/^(?:\$|version$)/.test(path[0] ?? '');

/** We never write this key, but several CLIs take rules there too, as in `tools.exclude`. */
const TOOL_LISTS = 'tools';

const isJson = ({ file, format }: Target): boolean => format.startsWith('json') && !file.startsWith(GIT_FOLDER);

function leavesOf(file: string, path: string[], value: Json | undefined): Entry[] {
  if (Array.isArray(value)) return value.map((element) => ({ file, kind: 'element', path, value: element }));
  if (isObject(value)) return Object.keys(value).flatMap((key) => leavesOf(file, path.concat(key), value[key]));
  return value === undefined ? [] : [{ file, kind: 'member', path, value }];
}

const entriesOf = ({ file, kind, path, values }: OwnRules): Entry[] =>
  values.map((value) => ({ file, kind, path, value }));

/** A member is known by its key alone, so that one of ours hides the user's older value. */
const slotOf = ({ kind, path, value }: Entry): string =>
  `${path.join('\0')}\0${kind === 'member' ? '' : identity(value)}`;

/** Putting it back can only stop more. */
export const tightens = ({ kind, path, value }: Entry): boolean =>
  /^(?:ask|deny|exclude)$/.test(String(kind === 'member' ? value : path.at(-1)));

/** The user's rules that went when the file was replaced: it is missing, or holds none of our entries. */
export function lostRules(target: Target, snapshot: Snapshot): Entry[] {
  const copies = snapshot.record.own.filter(({ file }) => file === target.file);
  if (copies.length === 0) return [];
  const path = locate(snapshot, target.file);
  const bytes = snapshot.disk.read(path) ?? Buffer.alloc(0);
  if (readJson(bytes, path, JSONC).problem) return [];
  const holds = FORMATS.json.holds(bytes.toString('latin1'));
  const ours = snapshot.record.entries.filter(({ file }) => file === target.file);
  const replaced = !ours.filter(isRule).some(holds);
  const missing = copies
    .filter(({ lost }) => lost || replaced)
    .flatMap(entriesOf)
    .filter((entry) => !holds(entry));
  const taken = new Set(missing.length > 0 ? ours.map(slotOf) : []);
  return distinct(missing, slotOf).filter((entry) => !taken.has(slotOf(entry)));
}

function rowsOf(cli: string, entries: Entry[], lost?: true): OwnRules[] {
  return Array.from(groupBy(entries, ({ path }) => path.join('\0')).values(), (same) => {
    const { file, kind, path } = same[0] as Entry;
    return { cli, file, kind, path, values: same.map(({ value }) => value), lost };
  });
}

/** Where each key of a file stood in the copy, as a negative rank: the user's rules come before all of ours. */
export function ownRanks(file: string, { record }: Snapshot): Map<string, Placed> {
  const rows = record.own.filter((row) => row.file === file);
  return new Map(
    rows.map(({ path }, index) => [
      identity(path),
      { file, kind: 'member', path, value: null, rank: index - rows.length },
    ]),
  );
}

/** The copy to keep once a plan has been carried out. `lost` are the rules that it does not put back. */
export function ownRulesAfter(
  cli: string,
  target: Target,
  { plan, ours }: FileResult,
  lost: Entry[],
  snapshot: Snapshot,
): OwnRules[] {
  if (!isJson(target)) return [];
  const root = ours.length > 0 && plan.after ? jsonOf(plan.after.toString('latin1')) : undefined;
  const taken = new Set(ours.map(({ entry }) => slotOf(entry)));
  const present = [...(target.keys ?? []), TOOL_LISTS]
    .map((key) => key.split('.'))
    .flatMap((path) => leavesOf(target.file, path, valueAt(root, path)))
    .filter((entry) => !taken.has(slotOf(entry)) && isRule(entry));
  const holdsToken = (value: unknown): boolean => holdsCertainSecret(JSON.stringify(value));
  const kept = holdsToken(present) ? present.filter((entry) => !holdsToken(entry)) : present;
  const rows = [...rowsOf(cli, kept), ...rowsOf(cli, lost, true)];
  if (lost.length === 0) return rows;
  // Where the last match wins, a lost rule must come back in its old place.
  const ranks = ownRanks(target.file, snapshot);
  const rankOf = ({ path }: OwnRules): number => ranks.get(identity(path))?.rank ?? 0;
  return rows.sort((a, b) => rankOf(a) - rankOf(b));
}

/** As its file spells it. */
export function entryText({ kind, path, value }: Entry): string {
  return kind === 'member' ? `${path.at(-1)}: ${asText(value)}` : asText(value);
}
