import { distinct } from '../basics/collections.ts';
import { Refusal } from '../basics/errors.ts';
import { MAX_FILE_BYTES } from '../basics/limits.ts';
import type { Draft, Format, Placed } from '../documents/draft.ts';
import { FORMATS } from '../documents/formats.ts';
import { identity, jsonOf } from '../documents/json.ts';
import { differsOnlyBy } from '../documents/json-check.ts';
import { valueAt } from '../documents/json-value.ts';
import type { Entry } from '../model/entry.ts';
import type { Target } from '../model/outcome.ts';
import type { Snapshot } from '../model/place.ts';
import type { Memory, RecordedEntry, RecordedPrune } from '../model/record.ts';
import { type Claim, isLeaving } from './claims.ts';
import { ownRanks } from './own-rules.ts';
import type { FilePlan, Row } from './plan.ts';
import { type Pruning, unpatch } from './prune.ts';
import { pathToWrite } from './safe-target.ts';

export interface FileJob {
  target: Target;
  claims: Claim[];
  canonical?: (value: string) => string;
  /** Whether a recorded entry may be removed. */
  isOurs(entry: RecordedEntry): boolean;
  prune?(raw: string): Pruning;
  unprune?: RecordedPrune[];
  /** The user's lost rules to put back. */
  restore?: Entry[];
}

export interface FileResult {
  plan: FilePlan;
  /** The claims whose entries the record holds afterwards. */
  ours: Claim[];
  memory: Memory;
  pruned?: RecordedPrune;
  notes: string[];
}

const rowOf = ({ entry, wanted, spelledOut }: Claim, reason = wanted?.rule?.reason ?? wanted?.reason): Row => {
  const { file, kind, path, value, previous } = entry;
  const summarised = !spelledOut && previous === undefined;
  return { file, kind, path, value, previous, reason, rule: wanted?.rule, summarised };
};

/** Our later value for the same key, if it replaced this one, as `--mode plan` does an earlier `--mode acceptEdits`. */
export const replacerOf = <T extends Placed>(entry: Placed, others: readonly T[]): T | undefined =>
  entry.kind !== 'member'
    ? undefined
    : others.find(
        ({ previous, path }) =>
          previous !== undefined && identity([path, JSON.parse(previous)]) === identity([entry.path, entry.value]),
      );

/** For a replaced value that leaves: an undo of its replacer must now bring back what stood before both. */
function skipOver(entry: RecordedEntry, claims: Claim[]): boolean {
  if (entry.kind !== 'member') return false;
  const others = claims.map((claim) => claim.entry).filter((other) => other !== entry);
  const replacer = replacerOf(entry, others);
  if (replacer) replacer.previous = entry.previous;
  return replacer !== undefined;
}

/** A protection that has outlived its item stays recorded only while it is in the file. */
function releaseLostProtections(raw: string, { target, claims }: FileJob): void {
  const orphans = claims.filter(({ entry }) => entry.items.length === 0 && entry.protects);
  const holds = FORMATS[target.format].holds(orphans.length > 0 ? raw : '');
  for (const { entry } of orphans) if (!holds(entry)) entry.protects = undefined;
}

function removeLeaving(draft: Draft, { target, claims, isOurs }: FileJob, plan: FilePlan): Draft {
  const leaving = claims.filter(isLeaving);
  if (leaving.length === 0) return draft;
  const format = FORMATS[target.format];
  const holds = format.holds(draft.raw);
  const present = new Set(leaving.filter(({ entry }) => holds(entry)));
  const replaced = new Set(leaving.filter((claim) => !present.has(claim) && skipOver(claim.entry, claims)));
  const isNeededByUser = ({ keepIfUserAdds, path }: RecordedEntry): boolean => {
    const isHere = (other: string[]): boolean => identity(other) === identity(path);
    const list = keepIfUserAdds && draft.memory.containers?.some(isHere) && valueAt(jsonOf(draft.raw), path);
    return Array.isArray(list) && list.length > [...present].filter(({ entry }) => isHere(entry.path)).length;
  };
  for (const claim of leaving) {
    if (replaced.has(claim)) continue;
    if (!present.has(claim)) plan.dropped.push(rowOf(claim, 'changed or gone since we wrote it'));
    else if (isNeededByUser(claim.entry)) plan.dropped.push(rowOf(claim, 'what you have added here depends on it'));
    else if (claim.recorded && isOurs(claim.recorded)) plan.remove.push(rowOf(claim));
    else plan.dropped.push(rowOf(claim, 'not something that its item writes'));
  }
  return plan.remove.length > 0 ? format.remove(draft, plan.remove) : draft;
}

/** Gives the claims that are ours afterwards. */
function addWanted(draft: Draft, { target, claims, canonical }: FileJob, plan: FilePlan): [Draft, Claim[]] {
  const format = FORMATS[target.format];
  const staying = claims.filter((claim) => !isLeaving(claim));
  if (!staying.some(({ wanted }) => wanted)) return [draft, staying];
  const holds = format.holds(draft.raw, canonical);
  const replaces = format.replaces?.(draft.raw);
  const added: Placed[] = [];
  const present: Placed[] = [];
  const ours = staying.filter((claim) => {
    const { entry, wanted, recorded } = claim;
    if (holds(entry)) {
      if (recorded) present.push(entry);
      else plan.held.push(rowOf(claim));
      return recorded;
    }
    if (!wanted) return true;
    if (recorded) skipOver(entry, staying);
    entry.previous = replaces?.(entry);
    added.push(wanted.content === undefined ? entry : { ...entry, content: wanted.content });
    plan.add.push(rowOf(claim));
    return true;
  });
  return [added.length > 0 ? format.add(draft, added, present) : draft, ours];
}

/** By value, for a file that has changed since the prune. */
function putBack(draft: Draft, prunes: RecordedPrune[], format: Format, plan: FilePlan): Draft {
  const exact = unpatch(draft.raw, prunes);
  const holds = format.holds(exact.raw);
  const replaces = format.replaces?.(exact.raw);
  const pruned = distinct(
    exact.left.flatMap(({ entries }) => entries),
    ({ path, value }) => identity([path, value]),
  );
  const missing = pruned.filter((entry) => (entry.kind === 'member' ? replaces?.(entry) === undefined : !holds(entry)));
  plan.add = [...plan.add, ...exact.restored, ...missing];
  return format.add({ ...draft, raw: exact.raw }, missing, []);
}

/** Each key goes back in its old place, before ours: an allow that came last would cancel the denies above it. */
function restoreLost(
  draft: Draft,
  { target, claims, restore = [] }: FileJob,
  plan: FilePlan,
  snapshot: Snapshot,
): Draft {
  if (restore.length === 0) return draft;
  const replaces = FORMATS.json.replaces?.(draft.raw);
  const ranks = ownRanks(target.file, snapshot);
  const rows = restore.map((entry) => ({
    ...entry,
    previous: replaces?.(entry),
    reason: 'yours, lost when the file was replaced',
  }));
  plan.add.push(...rows);
  const others = [...ranks.values(), ...claims.map(({ entry }) => ({ ...entry, rank: 0 }))];
  const withParents = others.flatMap((entry) =>
    entry.kind === 'member' ? entry.path.map((_, depth) => ({ ...entry, path: entry.path.slice(0, depth + 1) })) : [],
  );
  const ranked = rows.map((row) =>
    row.kind === 'member' ? { ...row, rank: ranks.get(identity(row.path))?.rank } : row,
  );
  return FORMATS.json.add(draft, ranked, withParents);
}

export function emptyPlan(file: string, snapshot: Snapshot): FilePlan {
  const path = pathToWrite(file, snapshot);
  const before = snapshot.disk.read(path);
  return { file, path, before, after: before, add: [], remove: [], held: [], kept: [], dropped: [] };
}

/** Git has come to track the file, so it is never written again. What leaves it is only forgotten. */
export function forgetFile({ target, claims }: Pick<FileJob, 'target' | 'claims'>, snapshot: Snapshot): FileResult {
  const plan = emptyPlan(target.file, snapshot);
  const holds = FORMATS[target.format].holds(plan.before?.toString('latin1') ?? '');
  const leaving = claims.filter(({ entry }) => entry.items.length === 0);
  plan.dropped = leaving.flatMap((claim) =>
    holds(claim.entry) ? rowOf(claim, 'git tracks the file now, so remove it by hand') : [],
  );
  return { plan, ours: claims.filter(({ entry }) => entry.items.length > 0), memory: {}, notes: [] };
}

export function planFile(job: FileJob, snapshot: Snapshot): FileResult {
  const { file, format } = job.target;
  const plan = emptyPlan(file, snapshot);
  const { path, before } = plan;
  const original = before?.toString('latin1') ?? '';
  const pruning = job.prune?.(original);
  const early = unpatch(pruning?.raw ?? original, job.unprune ?? []);

  releaseLostProtections(early.raw, job);
  const memory = before ? (snapshot.record.files[file] ?? {}) : { created: true };
  const cleared = removeLeaving({ raw: early.raw, memory }, job, plan);
  let [draft, ours] = addWanted(restoreLost(cleared, job, plan, snapshot), job, plan);
  if (plan.remove.length > 0 || (plan.add.length === 0 && !pruning)) draft = FORMATS[format].tidy(draft);
  if (early.left.length > 0) draft = putBack(draft, early.left, FORMATS[format], plan);
  plan.add = [...plan.add, ...early.restored];
  plan.remove = [...plan.remove, ...(pruning?.rows ?? [])];
  plan.kept = ours.filter(({ entry }) => entry.items.length === 0).map((claim) => rowOf(claim));

  const isJson = format === 'json' || format === 'jsonc';
  if (isJson && draft.raw !== original && !differsOnlyBy(jsonOf(original), jsonOf(draft.raw), plan.remove, plan.add)) {
    throw new Refusal(
      `${path} cannot be edited without touching other values.`,
      'Remove any key that stands twice in it.',
    );
  }
  if (draft.raw.length > MAX_FILE_BYTES) {
    throw new Refusal(`${path} would grow past the limit of 2 MiB a file.`, 'Apply fewer rules, or prune it first.');
  }
  plan.after = draft.memory.created && draft.raw.trim() === '' ? undefined : Buffer.from(draft.raw, 'latin1');
  const notes = pruning?.notes ?? [];
  return { plan, ours, memory: draft.memory, pruned: pruning?.recorded, notes };
}
