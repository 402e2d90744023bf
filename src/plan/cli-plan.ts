import { distinct } from '../basics/collections.ts';
import { Refusal } from '../basics/errors.ts';
import { targetsOf, type WrittenCli } from '../clis/cli.ts';
import { locate } from '../engine/places.ts';
import { OWN_FOLDER } from '../model/entry.ts';
import { statusOf } from '../model/finding.ts';
import type { Target } from '../model/outcome.ts';
import type { Snapshot } from '../model/place.ts';
import type { OwnRules, RecordedPrune } from '../model/record.ts';
import { plural } from '../text/quote.ts';
import { type Claim, claimsOf, isLeaving, shapeTest } from './claims.ts';
import { excludeClaim } from './exclude.ts';
import { type FileResult, forgetFile, planFile } from './file.ts';
import { entryText, lostRules, ownRulesAfter } from './own-rules.ts';
import { actionOf, type Request } from './plan.ts';
import { prune } from './prune.ts';
import { readinessOf } from './readiness.ts';
import { checkContent, checkPlace } from './safe-target.ts';
import { type Translation, translateItem } from './wanted.ts';

/** One CLI's share of a plan. */
export interface CliPlan {
  request: Request;
  /** By item id. */
  translations: Map<string, Translation>;
  results: FileResult[];
  own: OwnRules[];
  /** The user's lost rules that are let go. */
  forgotten: RecordedPrune[];
  excludes: Claim[];
  notes: string[];
  cautions: string[];
}

/** Written means in force: nothing is added to a file that the CLI would ignore. */
function refuseFaults({ cli }: Request, snapshot: Snapshot): void {
  const fault = cli.faults(snapshot).find((finding) => statusOf(finding) === 'fail');
  if (!fault) return;
  const place = [fault.file, fault.line].filter((part) => part !== undefined).join(':');
  throw new Refusal(place ? `${place}: ${fault.detail}` : fault.detail, fault.remedy);
}

/**
 * Today's targets, and the recorded files that are no longer one: an earlier release's hook, or a user-level file from
 * before a variable moved the CLI's home.
 */
function targetsToPlan(cli: WrittenCli, snapshot: Snapshot): Target[] {
  const current = targetsOf(cli, snapshot);
  const files = current.map(({ file }) => file);
  const earlier = snapshot.record.entries
    .filter((entry) => entry.cli === cli.name && !entry.hides && !files.includes(entry.file))
    .filter(({ file }) => snapshot.scope === 'global' || file.startsWith(`${OWN_FOLDER}/`))
    .map(({ file, kind }): Target => ({ file, format: kind === 'whole' || kind === 'lines' ? kind : 'jsonc' }));
  return [...distinct(earlier, ({ file }) => file), ...current];
}

function jobsOf(request: Request, claims: Claim[], snapshot: Snapshot) {
  const { cli, prune, unprune, restore, forgetLost } = request;
  const { record } = snapshot;
  return targetsToPlan(cli, snapshot).flatMap((target) => {
    const isHere = ({ file }: { file: string }): boolean => file === target.file;
    const lost = lostRules(target, snapshot);
    const job = {
      target,
      claims: claims.filter(({ entry }) => isHere(entry)),
      removals: prune.filter(isHere),
      unprune: unprune ? record.pruned.filter(isHere) : [],
      restore: lost.filter((entry) => restore?.(entry)),
      lost: lost.filter((entry) => !restore?.(entry)),
    };
    const adds =
      job.removals.length + job.unprune.length + job.restore.length > 0 || job.claims.some(({ wanted }) => wanted);
    const isKnown =
      job.claims.length > 0 || record.entries.some(({ hides }) => hides === target.file) || record.own.some(isHere);
    const isTracked = !adds && snapshot.scope === 'repository' && snapshot.tracked.has(locate(snapshot, target.file));
    const forgotten = forgetLost ? job.lost.splice(0) : [];
    return adds || isKnown
      ? { ...job, isTracked, forgotten, touched: !isTracked && (adds || job.claims.some(isLeaving)) }
      : [];
  });
}

export function planCli(request: Request, snapshot: Snapshot): CliPlan {
  const { cli, apply } = request;
  const translations = new Map(apply.map((item) => [item.id, translateItem(cli, item, snapshot)]));
  const jobs = jobsOf(request, claimsOf(request, translations, snapshot), snapshot);
  for (const { target, touched } of jobs) if (touched) checkPlace(target.file, cli.name, snapshot);
  if (!request.undoing && !readinessOf(cli, snapshot).noRules) refuseFaults(request, snapshot);
  for (const { target, claims, unprune, restore, isTracked } of jobs) {
    const entries = [...claims.map(({ entry }) => entry), ...unprune.flatMap(({ entries }) => entries), ...restore];
    if (!isTracked) checkContent(target, entries, snapshot);
  }

  const plan: CliPlan = {
    request,
    translations,
    results: [],
    own: [],
    forgotten: [],
    excludes: [],
    notes: [],
    cautions: [],
  };
  const isOurs = shapeTest(cli, snapshot);
  for (const job of jobs) {
    const { target, removals, lost, forgotten } = job;
    const pruner = removals.length > 0 ? (raw: string) => prune(raw, removals, cli.name) : undefined;
    const result = job.isTracked
      ? forgetFile(job, snapshot)
      : planFile({ ...job, canonical: cli.canonical, isOurs, prune: pruner }, snapshot);
    const { path } = result.plan;
    if (!job.touched && actionOf(result.plan) !== 'none') checkPlace(target.file, cli.name, snapshot);
    const { claim, caution } = snapshot.scope === 'global' ? {} : excludeClaim(cli.name, target, result, snapshot);
    plan.results.push(result);
    // What a tracked file holds may be anyone's, and must not come back as the user's own.
    const written = job.isTracked ? { ...result, ours: [] } : result;
    plan.own.push(...ownRulesAfter(cli.name, target, written, lost, snapshot));
    plan.notes.push(...result.notes);
    if (path !== locate(snapshot, target.file)) plan.notes.push(`${locate(snapshot, target.file)} leads to ${path}.`);
    if (lost.length > 0 && !request.restore) {
      plan.notes.push(
        `${plural(lost.length, 'rule')} of yours went when ${target.file} was replaced. To get them back: git setup-cli sync`,
      );
    }
    if (forgotten.length > 0) {
      plan.forgotten.push({ cli: cli.name, file: target.file, entries: forgotten, digest: '', patch: [] });
      plan.notes.push(`Your lost rules count as pruned from now on: ${forgotten.map(entryText).join(', ')}.`);
    }
    if (claim) plan.excludes.push(claim);
    if (caution) plan.cautions.push(caution);
  }
  return plan;
}
