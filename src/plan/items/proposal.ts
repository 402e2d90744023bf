import { NotAttempted, Refusal } from '../../basics/errors.ts';
import { type Cli, isWritten, type PlanOnlyCli, type Snippet } from '../../clis/cli.ts';
import type { Snapshot } from '../../model/place.ts';
import { mergedPolicy } from '../../policy/item.ts';
import { makePlan } from '../make-plan.ts';
import type { Plan } from '../plan.ts';
import { policyFor } from '../wanted.ts';
import type { ItemOptions } from './options.ts';
import { readItems } from './read-items.ts';
import { applyRequest, undoNotes, undoRequest, unprotectable } from './request.ts';

/** All that the user is shown before consent. */
export interface Proposal {
  plan: Plan;
  /** For the CLIs that we do not write. */
  snippets: (Snippet & { cli: string })[];
}

async function snippetFor(
  cli: PlanOnlyCli,
  options: ItemOptions,
  snapshot: Snapshot,
): Promise<Proposal['snippets'][number]> {
  const items = await readItems(cli, options, snapshot);
  const own = policyFor(cli, mergedPolicy(items));
  const snippet = cli.snippet(own.policy, snapshot);
  return {
    ...snippet,
    cli: cli.name,
    notEnforced: [...items.flatMap(({ notEnforced = [] }) => notEnforced), ...own.notEnforced, ...snippet.notEnforced],
    notes: [...snippet.notes, ...items.flatMap(({ notes = [], cautions = [] }) => [...notes, ...cautions])],
  };
}

/** Every CLI is checked before any is written. Only a dry run may hold what is plan-only. */
export async function propose(
  clis: Cli[],
  options: ItemOptions & { undo?: boolean; dryRun?: boolean },
  snapshot: Snapshot,
): Promise<Proposal> {
  if (snapshot.linked) {
    const main = snapshot.root === snapshot.checkout ? 'the main checkout' : `the main checkout, ${snapshot.root}`;
    throw new Refusal(
      `${snapshot.checkout} is a linked worktree, and settings are written only in the main checkout.`,
      `Run it in ${main}. To start an agent here with those rules, use \`git setup-cli run\`.`,
    );
  }
  const written = clis.filter(isWritten);
  if (options.undo) {
    const requests = written.map((cli) => undoRequest(cli, options, snapshot));
    const plan = makePlan(requests, snapshot);
    return {
      plan: { ...plan, notes: [...plan.notes, ...requests.flatMap((request) => undoNotes(request, snapshot))] },
      snippets: [],
    };
  }

  const unwritten = clis.filter((cli): cli is PlanOnlyCli => !isWritten(cli));
  if (unwritten[0] && !options.dryRun) {
    throw new NotAttempted(
      `${unwritten[0].title} is plan-only: it has user-level settings only, and we never write those.`,
      'Add --dry-run to get a snippet and the file to paste it in.',
    );
  }
  const requests = await Promise.all(written.map((cli) => applyRequest(cli, options, snapshot)));
  const blocked = requests.flatMap(({ cli, apply }) => unprotectable(cli, apply) ?? []);
  if (blocked[0] && !options.dryRun) throw blocked[0];
  const plan = makePlan(requests, snapshot);
  return {
    plan: {
      ...plan,
      cautions: [...plan.cautions, ...blocked.map(({ message }) => `${message} It will not be written.`)],
    },
    snippets: await Promise.all(unwritten.map((cli) => snippetFor(cli, options, snapshot))),
  };
}
