import type { Summary } from '../../analysis/learn/summary.ts';
import { NotAttempted, Refusal } from '../../basics/errors.ts';
import { type Cli, isWritten, type PlanOnlyCli, type Snippet } from '../../clis/cli.ts';
import type { Snapshot } from '../../model/place.ts';
import { mergedPolicy } from '../../policy/item.ts';
import { makePlan } from '../make-plan.ts';
import type { Plan } from '../plan.ts';
import { policyFor } from '../wanted.ts';
import { withoutLearned } from './learned-item.ts';
import { type ItemOptions, namesAnItem } from './options.ts';
import { readItems, singleRuleItems } from './read-items.ts';
import { applyRequest, undoRequest, unprotectable } from './request.ts';

/** A change that `sync` makes only on a typed yes, or with its item named. */
export interface Waiting {
  cli: string;
  item?: string;
  change: string;
}

/** All that the user is shown before consent. */
export interface Proposal {
  plan: Plan;
  /** For the CLIs that we do not write. */
  snippets: (Snippet & { cli: string })[];
  waiting?: Waiting[];
  /** With `--learn`. */
  learned?: Summary;
}

async function snippetFor(
  cli: PlanOnlyCli,
  options: ItemOptions,
  snapshot: Snapshot,
): Promise<Proposal['snippets'][number]> {
  const items = await readItems(cli, options, snapshot);
  const own = policyFor(cli, mergedPolicy(items), false);
  const snippet = cli.snippet(own.policy, snapshot);
  return {
    ...snippet,
    cli: cli.name,
    notEnforced: [...items.flatMap(({ notEnforced = [] }) => notEnforced), ...own.notEnforced, ...snippet.notEnforced],
    notes: [...snippet.notes, ...items.flatMap(({ notes = [], cautions = [] }) => [...notes, ...cautions])],
  };
}

/** Settings are written only in the main checkout. */
export function refuseWorktree({
  scope,
  linked,
  lacksMainCheckout,
  checkout,
  root,
  mainCheckout = root,
}: Snapshot): void {
  if (!linked || scope === 'global') return;
  if (lacksMainCheckout) {
    throw new Refusal(
      `${checkout} is a linked worktree, and no main checkout of its repository is known to hold settings.`,
      'Add --global to apply the rules for every repository, or pass them for one run with `git setup-cli run <cli> ITEM`.',
    );
  }
  throw new Refusal(
    `${checkout} is a linked worktree, and settings are written only in the main checkout.`,
    `Run it in the main checkout, ${mainCheckout}. To start an agent here with those rules, use \`git setup-cli run\`.`,
  );
}

/** Every CLI is checked before any is written. Only a dry run may hold what is plan-only. */
export async function propose(
  clis: Cli[],
  options: ItemOptions & { undo?: boolean; dryRun?: boolean },
  snapshot: Snapshot,
): Promise<Proposal> {
  refuseWorktree(snapshot);
  const written = clis.filter(isWritten);
  if (options.undo) {
    const requests = await Promise.all(written.map((cli) => undoRequest(cli, options, snapshot)));
    const single = await singleRuleItems(options, snapshot);
    const amended = requests.map((request) => withoutLearned(request, single, snapshot));
    return { plan: makePlan(amended, snapshot), snippets: [] };
  }

  const unwritten = clis.filter((cli): cli is PlanOnlyCli => !isWritten(cli));
  if (unwritten[0] && !options.dryRun) {
    throw new NotAttempted(
      `${unwritten[0].title} is plan-only: it has user-level settings only, and we have not proved any rule against it.`,
      'Add --dry-run to get a snippet and the file to paste it in.',
    );
  }
  const learning = options.learn
    ? await (await import('./learning.ts')).withLearned(written, options, snapshot)
    : undefined;
  const requests = await Promise.all(written.map((cli) => applyRequest(cli, learning?.options ?? options, snapshot)));
  if (
    options.hooks &&
    !namesAnItem({ ...options, hooks: false }) &&
    requests.every(({ apply }) => apply.length === 0)
  ) {
    throw new NotAttempted(
      '--hooks has no ask, deny or script to guard.',
      'Name it beside an item, such as --preset guardrails. For the user-level hook, add --global.',
    );
  }
  // Beside a CLI that can take the grants, the others get the rest.
  const refusals = requests.flatMap(({ cli, apply }) => unprotectable(cli, apply) ?? []);
  const blocked = refusals.length === requests.length ? refusals : [];
  if (blocked[0] && !options.dryRun) throw blocked[0];
  const plan = makePlan(requests, snapshot);
  return {
    plan: {
      ...plan,
      cautions: [...plan.cautions, ...blocked.map(({ message }) => `${message} It will not be written.`)],
    },
    learned: learning?.summary,
    snippets: await Promise.all(unwritten.map((cli) => snippetFor(cli, options, snapshot))),
  };
}
