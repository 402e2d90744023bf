import { NotAttempted } from '../../basics/errors.ts';
import { loadCli } from '../../clis/index.ts';
import { commandAtRoot } from '../../engine/places.ts';
import { readSnapshot } from '../../host/read.ts';
import { whileGitRuns } from '../../host/warm-up.ts';
import type { Snapshot } from '../../model/place.ts';
import { type ItemOptions, idsOf, namesAnItem } from '../../plan/items/options.ts';
import type { Proposal } from '../../plan/items/proposal.ts';
import { checkSupport } from '../../plan/items/read-items.ts';
import { changedFiles, changesNothing, shownFiles } from '../../plan/plan.ts';
import { flagOf } from '../../policy/item.ts';
import { canAsk, requireConsent } from '../ui/consent.ts';
import { isTerminal, painter, print, printJson, STDERR, STDOUT } from '../ui/output.ts';
import { planDocument } from '../ui/plan-json.ts';
import { safe } from '../ui/text.ts';

export interface ApplyOptions extends ItemOptions {
  undo?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

function checkUsage(names: string[], options: ApplyOptions): void {
  if (names.length === 0)
    throw new NotAttempted('no CLI is named.', 'Name one, as in `git setup-cli claude --preset guardrails`.');
  if (options.trust) {
    throw new NotAttempted(
      '--trust is not supported: trust lives in user-level files, and we never write those.',
      'Start the CLI in this repository once, and accept its trust dialog.',
    );
  }
  if (options.undo && options.except)
    throw new NotAttempted('--except does not go with --undo.', 'Undo the whole item.');
  if (!options.undo && !namesAnItem(options)) {
    throw new NotAttempted(
      'no item is named.',
      'Add one, such as --allowlist or --preset guardrails. `git setup-cli -h` lists them.',
    );
  }
}

function undoCommand(names: string[], options: ApplyOptions, snapshot: Snapshot): string {
  const flags = idsOf(options, snapshot).map((id) => flagOf({ id }));
  return [commandAtRoot(snapshot), ...names, ...flags, ...(options.prune ? ['--prune'] : []), '--undo'].join(' ');
}

export async function apply(names: string[], options: ApplyOptions): Promise<number> {
  const clis = await Promise.all([...new Set(names)].map(loadCli));
  checkUsage(names, options);
  if (!options.undo) for (const cli of clis) checkSupport(cli, options);

  let snapshot: Snapshot;
  let proposal: Proposal;
  // With --json, stdout holds the document alone. A plan that asks for consent must be where the user can see it.
  const unseen = !options.yes && !options.dryRun && canAsk() && !isTerminal(STDOUT);
  const screen = options.json || unseen ? STDERR : STDOUT;
  const planAndShow = async (): Promise<[Snapshot, Proposal]> => {
    const [seen, [{ propose }, { planLines }]] = await Promise.all([
      readSnapshot(clis, { toCreate: options.undo ? options.prune : namesAnItem({ ...options, prune: false }) }),
      whileGitRuns(() => Promise.all([import('../../plan/items/proposal.ts'), import('../ui/plan-text.ts')])),
    ]);
    const proposed = await propose(clis, options, seen);
    const lines = options.json && options.dryRun ? [] : planLines(proposed, seen.cwd, painter(screen));
    if (lines.length > 0) print([...lines, ''], screen);
    return [seen, proposed];
  };
  const finish = (applied: boolean, message: string): number => {
    if (options.json) printJson(planDocument(proposal, snapshot.root, applied));
    else print([safe(message)]);
    return 0;
  };

  [snapshot, proposal] = await planAndShow();
  const idle = changesNothing(proposal.plan) && proposal.snippets.length === 0;
  const [gap] = shownFiles(proposal.plan).length === 0 && !options.undo ? proposal.plan.notEnforced : [];
  const nothingToDo = gap ? 'Nothing more can be enforced, so there is nothing to do.' : 'There is nothing to do.';
  if (options.dryRun) return finish(false, idle ? nothingToDo : 'Dry run: nothing was written.');

  if (idle && gap && !namesAnItem({ ...options, mode: undefined, addDir: undefined })) {
    if (options.json) finish(false, '');
    throw new NotAttempted(
      `${gap.rule} is not supported in these settings.`,
      `Pass it for one run: git setup-cli run ${gap.cli} ITEM`,
    );
  }

  const { commit, exclusively, hasLeftovers, isStale } = await import('../../host/write.ts');
  if (idle) {
    if (hasLeftovers(snapshot)) await exclusively(snapshot, async () => {});
    return finish(false, nothingToDo);
  }
  if (!options.yes) {
    const question = changedFiles(proposal.plan).length > 0 ? 'Write this plan?' : 'Record this?';
    await requireConsent(question, 'nothing was written').catch((error) => {
      if (options.json) finish(false, '');
      throw error;
    });
  }
  await exclusively(snapshot, async () => {
    // --yes holds for any plan, so a run that queued behind another plans again. A typed yes holds for one plan.
    if (options.yes && isStale(proposal.plan, snapshot)) {
      print(['The files have changed. This is the new plan.', ''], screen);
      [snapshot, proposal] = await planAndShow();
    }
    commit(proposal.plan, snapshot);
  });
  return finish(true, options.undo ? 'Undone.' : `Applied. To take it back: ${undoCommand(names, options, snapshot)}`);
}
