import { renewHookCache } from '../../hook/write-cache.ts';
import { commit, isStale, removeFolders } from '../../host/commit.ts';
import { exclusively, hasLeftovers } from '../../host/exclusive.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Proposal } from '../../plan/items/proposal.ts';
import { changedFiles, changesNothing, refuseUnenforced } from '../../plan/plan.ts';
import { canAsk, requireConsent } from '../ui/consent.ts';
import { isTerminal, painter, print, printJson, STDERR, STDOUT } from '../ui/output.ts';
import { planDocument } from '../ui/plan-json.ts';
import { planLines } from '../ui/plan-text.ts';
import { safe } from '../ui/text.ts';

export interface WriteOptions {
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
  strict?: boolean;
  verbose?: boolean;
  global?: boolean;
}

/** A plan, with the state of the disk that it was made from. */
export interface Planned<P extends Proposal = Proposal> {
  snapshot: Snapshot;
  proposal: P;
}

export interface Job<P extends Proposal> {
  plan(): Promise<Planned<P>>;
  /** The last line, after a write or with nothing to do. */
  closing(planned: Planned<P>, written: boolean): string;
  /** May refuse a plan that changes nothing. */
  onIdle?(planned: Planned<P>): void;
}

/** Shows a plan, gets consent, and writes it under the lock. */
export async function carryOut<P extends Proposal>(
  job: Job<P>,
  options: WriteOptions,
): Promise<Planned<P> & { written: boolean }> {
  // With --json, stdout holds the document alone. A plan that asks for consent must be where the user can see it.
  const unseen = !options.yes && !options.dryRun && canAsk() && !isTerminal(STDOUT);
  const screen = options.json || unseen ? STDERR : STDOUT;
  const planAndShow = async (): Promise<Planned<P>> => {
    const next = await job.plan();
    const lines =
      options.json && options.dryRun ? [] : planLines(next.proposal, next.snapshot, painter(screen), options.verbose);
    if (lines.length > 0) print([...lines, ''], screen);
    return next;
  };
  let planned = await planAndShow();
  const report = (written: boolean, message?: string): void => {
    if (options.json) printJson(planDocument(planned.proposal, planned.snapshot, written));
    else if (message) print([safe(message)]);
  };
  const finish = (written: boolean, message = job.closing(planned, written)): Planned<P> & { written: boolean } => {
    report(written, message);
    return { ...planned, written };
  };
  /** The JSON document is the plan, also where it is not carried out. */
  const orReport = async (step: () => unknown): Promise<void> => {
    try {
      await step();
    } catch (error) {
      report(false);
      throw error;
    }
  };
  const checkStrictly = (): void => {
    if (options.strict) refuseUnenforced(planned.proposal.plan.notEnforced, 'nothing was written');
  };

  await orReport(checkStrictly);
  const idle = changesNothing(planned.proposal.plan) && planned.proposal.snippets.length === 0;
  if (options.dryRun) return idle ? finish(false) : finish(false, 'Dry run: nothing was written.');
  if (idle) {
    await orReport(() => job.onIdle?.(planned));
    // After an upgrade of Node, the old cache no longer fits.
    renewHookCache(planned.snapshot);
    if (hasLeftovers(planned.snapshot)) await exclusively(planned.snapshot, async () => {});
    return finish(false);
  }
  const question = changedFiles(planned.proposal.plan).length > 0 ? 'Write this plan?' : 'Record this?';
  if (!options.yes) await orReport(() => requireConsent(question, 'nothing was written'));
  await exclusively(planned.snapshot, async () => {
    // --yes holds for any plan, so a run that queued behind another plans again. A typed yes holds for one plan.
    if (options.yes && isStale(planned.proposal.plan, planned.snapshot)) {
      print(['The files have changed. This is the new plan.', ''], screen);
      planned = await planAndShow();
      checkStrictly();
    }
    commit(planned.proposal.plan, planned.snapshot);
    renewHookCache(planned.snapshot);
  });
  removeFolders(planned.proposal.plan);
  return finish(true);
}
