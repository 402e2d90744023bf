import { distinct } from '../basics/collections.ts';
import { Refusal } from '../basics/errors.ts';
import { targetsOf } from '../clis/cli.ts';
import { locate } from '../engine/places.ts';
import { OWN_FOLDER } from '../model/entry.ts';
import { statusOf } from '../model/finding.ts';
import type { Snapshot } from '../model/place.ts';
import type { RecordedItem } from '../model/record.ts';
import { scriptsIn } from '../policy/item.ts';
import { type Claim, claimsOf, isLeaving, shapeTest } from './claims.ts';
import { EXCLUDE, excludeClaim } from './exclude.ts';
import { type FileResult, planFile } from './file.ts';
import { nextRecord, recordDuring } from './next-record.ts';
import { actionOf, type FilePlan, type Plan, type Request } from './plan.ts';
import { prune } from './prune.ts';
import { RECORD_FILE } from './record.ts';
import { checkContent, checkPlace, foldersOf } from './safe-target.ts';
import { surveyScript } from './scripts.ts';
import { spellsRoot, translateItem } from './wanted.ts';

interface Part extends Pick<Plan, 'notEnforced' | 'notes' | 'cautions'> {
  applied: RecordedItem[];
  results: FileResult[];
  excludes: Claim[];
}

/** Written means in force: nothing is added to a file that the CLI would ignore. */
function refuseFaults({ cli }: Request, snapshot: Snapshot): void {
  const fault = cli.faults(snapshot).find((finding) => statusOf(finding) === 'fail');
  if (!fault) return;
  const place = [fault.file, fault.line].filter((part) => part !== undefined).join(':');
  throw new Refusal(place ? `${place}: ${fault.detail}` : fault.detail, fault.remedy);
}

function planCli(request: Request, snapshot: Snapshot): Part {
  const { cli, apply } = request;
  const { record, root } = snapshot;
  const translations = new Map(apply.map((item) => [item.id, translateItem(cli, item, snapshot)]));
  const claims = claimsOf(request, translations, snapshot);
  const jobs = targetsOf(cli, snapshot)
    .map((target) => ({
      target,
      claims: claims.filter(({ entry }) => entry.file === target.file),
      removals: request.prune.filter(({ file }) => file === target.file),
      unprune: record.pruned.filter(({ file }) => request.unprune && file === target.file),
    }))
    .filter(({ target, claims, removals, unprune }) => {
      const hidden = record.entries.some(({ hides }) => hides === target.file);
      return hidden || claims.length + removals.length + unprune.length > 0;
    });
  const touched = jobs.filter(
    ({ claims, removals, unprune }) =>
      removals.length + unprune.length > 0 || claims.some((claim) => claim.wanted || isLeaving(claim)),
  );
  for (const { target } of touched) checkPlace(target.file, cli.name, snapshot);
  if (!request.undoing) refuseFaults(request, snapshot);
  for (const { target, claims, unprune } of jobs) {
    checkContent(target, [...claims.map(({ entry }) => entry), ...unprune.flatMap(({ entries }) => entries)], snapshot);
  }

  const part: Part = {
    applied: apply.map(({ id, policy, except, source }) => {
      const absolute = spellsRoot(translations.get(id)?.entries ?? [], root);
      return { cli: cli.name, id, policy, except, source, root: absolute ? root : undefined };
    }),
    results: [],
    excludes: [],
    notEnforced: [...translations.values()].flatMap(({ notEnforced }) =>
      notEnforced.map((row) => ({ cli: cli.name, ...row })),
    ),
    notes: [...translations.values()].flatMap(({ notes }) => notes),
    cautions: [...translations.values()].flatMap(({ cautions = [] }) => cautions),
  };
  const isOurs = shapeTest(cli, snapshot);
  for (const job of jobs) {
    const pruner = job.removals.length > 0 ? (raw: string) => prune(raw, job.removals, cli.name) : undefined;
    const result = planFile({ ...job, canonical: cli.canonical, isOurs, prune: pruner }, snapshot);
    if (!touched.includes(job) && actionOf(result.plan) !== 'none') checkPlace(job.target.file, cli.name, snapshot);
    const { claim, caution } = excludeClaim(cli.name, job.target, result, snapshot);
    part.results.push(result);
    part.notes.push(...result.notes);
    if (claim) part.excludes.push(claim);
    if (caution) part.cautions.push(caution);
  }
  return part;
}

function planExclude(claims: Claim[], snapshot: Snapshot): FileResult[] {
  if (claims.length === 0) return [];
  if (claims.some((claim) => claim.wanted || isLeaving(claim))) checkPlace(EXCLUDE.file, undefined, snapshot);
  checkContent(EXCLUDE, [], snapshot);
  return [planFile({ target: EXCLUDE, claims, isOurs: ({ value, hides }) => value === `/${hides}` }, snapshot)];
}

/** What others depend on is written first and removed last: the exclude line, then each CLI's targets in order. */
function inWritingOrder(files: FilePlan[]): FilePlan[] {
  const gains = ({ add }: FilePlan): boolean => add.length > 0;
  return [...files.filter(gains), ...files.filter((file) => !gains(file)).reverse()];
}

/** Apply, re-apply, undo and prune. It sees the disk only through the snapshot, and refuses before anything is written. */
export function makePlan(requests: Request[], snapshot: Snapshot): Plan {
  checkPlace(RECORD_FILE, undefined, snapshot);
  const parts = requests.map((request) => planCli(request, snapshot));
  const results = [
    ...planExclude(
      parts.flatMap(({ excludes }) => excludes),
      snapshot,
    ),
    ...parts.flatMap((part) => part.results),
  ];
  const files = inWritingOrder(results.map(({ plan }) => plan));
  const named = requests.flatMap(({ apply }) => apply);
  const scripts = scriptsIn(named.filter(({ implied }) => !implied)).map((script) => surveyScript(script, snapshot));
  const missing = [...new Set(files.flatMap(({ file, after }) => (after ? foldersOf(file) : [])))].filter(
    (folder) => folder !== OWN_FOLDER && !snapshot.disk.stat(locate(snapshot, folder)),
  );

  const before = snapshot.record;
  const after = nextRecord(before, {
    requests,
    applied: parts.flatMap(({ applied }) => applied),
    results,
    scripts,
    missing,
  });
  const gains = files.some(({ add }) => add.length > 0) || after.pruned.length > before.pruned.length;
  const loses = requests.some(({ undoing }) => undoing) || files.some(({ remove }) => remove.length > 0);
  const absolute = (folders: string[]): string[] => folders.map((folder) => locate(snapshot, folder));
  return {
    files,
    scripts: scripts.map((plan) => (Object.hasOwn(after.scripts, plan.script) ? plan : { ...plan, fresh: [] })),
    notEnforced: distinct([...named, ...parts].flatMap(({ notEnforced = [] }) => notEnforced)),
    withheld: (gains && named.find(({ withheld }) => withheld)?.withheld) || [],
    notes: distinct([...named, ...parts].flatMap(({ notes = [] }) => notes)),
    cautions: distinct([...named, ...parts].flatMap(({ cautions = [] }) => cautions)),
    folders: {
      make: absolute(missing),
      remove: absolute(before.folders.filter((folder) => !after.folders.includes(folder))),
    },
    record: { before, during: !gains ? before : loses ? recordDuring(before, after, results) : after, after },
  };
}
