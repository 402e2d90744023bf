import { distinct } from '../basics/collections.ts';
import { identity } from '../documents/json.ts';
import type { Entry } from '../model/entry.ts';
import type { Memory, RecordedEntry, RecordedItem, SetupRecord } from '../model/record.ts';
import { HOOKS, scriptsIn } from '../policy/item.ts';
import type { CliPlan } from './cli-plan.ts';
import type { FileResult } from './file.ts';
import type { ScriptPlan } from './plan.ts';
import { wantsHook } from './readiness.ts';
import { isEmpty } from './record.ts';
import { foldersOf } from './safe-target.ts';

interface Planned {
  parts: CliPlan[];
  applied: RecordedItem[];
  results: FileResult[];
  scripts: ScriptPlan[];
  /** Folders that must be made. */
  missing: string[];
  /** The folders that the user's record lies in. */
  aboveRecord: string[];
}

const itemKey = ({ cli, id }: { cli: string; id: string }): string => `${cli} ${id}`;
const placedKey = ({ file, path, value }: Entry): string => `${file}\0${path}\0${identity(value)}`;

/** What stays keeps its place, and what is new comes last, so that apply then undo gives the record its old bytes too. */
export function nextRecord(
  before: SetupRecord,
  { parts, applied, results, scripts, missing, aboveRecord }: Planned,
): SetupRecord {
  const requests = parts.map(({ request }) => request);
  const planned = new Set(results.map(({ plan }) => plan.file));
  const replanned = ({ file, hides }: RecordedEntry): boolean => planned.has(file) && planned.has(hides ?? file);
  const claims = results.flatMap(({ ours }) => ours);
  const successors = new Map(claims.map(({ recorded, entry }) => [recorded, entry]));
  const entries = before.entries
    .map((entry) => (replanned(entry) ? successors.get(entry) : entry))
    .filter((entry) => entry !== undefined)
    .concat(claims.filter(({ recorded }) => !recorded).map(({ entry }) => entry));

  // An item is recorded while it has an entry, or rules for the hook. The hook's declaration may be the user's own.
  const wanting = new Set<string>();
  for (const { cli, items } of entries) for (const id of items) wanting.add(itemKey({ cli, id }));
  const items = distinct([...before.items, ...applied], itemKey).filter((item) => {
    const part = parts.find(({ request }) => request.cli.name === item.cli);
    if (!part || wanting.has(itemKey(item))) return true;
    if (part.request.undo.includes(item.id)) return false;
    return item.id === HOOKS ? part.translations.get(HOOKS)?.entries.length !== 0 : wantsHook(part.request.cli, item);
  });

  const inUse = new Set([...entries.map(({ file }) => file), ...entries.map(({ hides }) => hides)]);
  const memories: [string, Memory][] = [
    ...Object.entries(before.files),
    ...results.map(({ plan, memory }): [string, Memory] => [plan.file, memory]),
  ];
  const files = [...new Map(memories)].filter(([file, memory]) => inUse.has(file) && JSON.stringify(memory) !== '{}');
  const above = new Set([...inUse].flatMap((file) => foldersOf(file ?? '')));

  const consented = (script: string): string[] => [
    ...new Set([
      ...((Object.hasOwn(before.scripts, script) && before.scripts[script]) || []),
      ...(scripts.find((plan) => plan.script === script)?.fresh.map(({ digest }) => digest) ?? []),
    ]),
  ];
  const unpruned = requests.flatMap(({ cli, unprune }) => (unprune ? cli.name : []));
  const own = [...before.own.filter(({ file }) => !planned.has(file)), ...parts.flatMap((part) => part.own)];
  const record: SetupRecord = {
    version: before.version,
    items,
    entries,
    files: Object.fromEntries(files),
    folders: [],
    scripts: Object.fromEntries(scriptsIn(items).map((script) => [script, consented(script)])),
    // A prune that was killed before it changed the file is in the record already.
    pruned: distinct([
      ...before.pruned.filter(({ cli }) => !unpruned.includes(cli)),
      ...parts.flatMap(({ forgotten }) => forgotten),
      ...results.flatMap(({ pruned }) => pruned ?? []),
    ]),
    own: own.toSorted((a, b) => (a.file < b.file ? -1 : Number(a.file > b.file))),
  };
  const isNeeded = (folder: string): boolean => above.has(folder) || (aboveRecord.includes(folder) && !isEmpty(record));
  return { ...record, folders: [...new Set([...before.folders, ...missing])].filter(isNeeded) };
}

/** The record while the files are being written: the new state, and what is on its way out, wanted by no item. */
export function recordDuring(before: SetupRecord, after: SetupRecord, results: FileResult[]): SetupRecord {
  const forgotten = new Set(results.flatMap(({ plan }) => plan.dropped.map(placedKey)));
  const staying = new Set(after.entries.map(placedKey));
  const leaving = before.entries.filter((entry) => !staying.has(placedKey(entry)) && !forgotten.has(placedKey(entry)));
  const both = <T>(a: T[] = [], b: T[] = []): T[] | undefined =>
    a.length + b.length > 0 ? distinct([...a, ...b]) : undefined;
  const memory = (file: string): Memory => {
    const [old, next] = [before.files[file], after.files[file]];
    return {
      ...old,
      ...next,
      containers: both(old?.containers, next?.containers),
      blanks: both(old?.blanks, next?.blanks),
    };
  };
  return {
    ...after,
    entries: [...after.entries, ...leaving.map((entry) => ({ ...entry, items: [] }))],
    files: Object.fromEntries(Object.keys({ ...before.files, ...after.files }).map((file) => [file, memory(file)])),
    folders: [...new Set([...before.folders, ...after.folders])],
    pruned: [...new Set([...before.pruned, ...after.pruned])],
    own: distinct([...after.own, ...before.own.filter(({ lost }) => lost)]),
  };
}
