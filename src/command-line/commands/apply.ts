import { NotAttempted, refusalIn } from '../../basics/errors.ts';
import { isWritten } from '../../clis/cli.ts';
import { CLI_NAMES, loadCli } from '../../clis/index.ts';
import { commandAtRoot } from '../../engine/places.ts';
import { readSnapshot } from '../../host/read.ts';
import { EFFECTS } from '../../model/rule.ts';
import { installedClis, noCliFound } from '../../plan/items/installed.ts';
import { type ItemOptions, idsOf, namesAnItem } from '../../plan/items/options.ts';
import { type Proposal, propose, refuseWorktree } from '../../plan/items/proposal.ts';
import { checkSupport } from '../../plan/items/read-items.ts';
import { type Plan, shownFiles } from '../../plan/plan.ts';
import { flagOf } from '../../policy/item.ts';
import { sentence, shellQuote } from '../../text/quote.ts';
import { canAsk, choose } from '../ui/consent.ts';
import { print } from '../ui/output.ts';
import { wrap } from '../ui/text.ts';
import { carryOut, type Planned, type WriteOptions } from './carry-out.ts';

export interface ApplyOptions extends ItemOptions, WriteOptions {
  undo?: boolean;
}

function checkUsage(names: string[], options: ApplyOptions): void {
  if (names.length === 0)
    throw new NotAttempted('no CLI is named.', 'Name one, as in `git setup-cli claude --preset guardrails`.');
  if (options.trust) {
    throw new NotAttempted(
      '--trust is not supported: whether to trust a folder is for you to tell each CLI.',
      'Start the CLI in this repository once, and accept its trust dialog.',
    );
  }
  if (options.undo && options.except)
    throw new NotAttempted('--except does not go with --undo.', 'Undo the whole item.');
  if (options.global && options.learn) {
    throw new NotAttempted('--learn is for one repository, and does not go with --global.', 'Leave --global out.');
  }
  if (options.undo && options.hooks === false)
    throw new NotAttempted('--no-hooks does not go with --undo.', 'Use --hooks --undo.');
  if (!options.undo && !namesAnItem(options)) {
    throw new NotAttempted(
      'no item is named.',
      'Add one, such as --allowlist or --preset guardrails. `git setup-cli -h` lists them.',
    );
  }
}

function undoCommand(names: string[], options: ApplyOptions, { snapshot, proposal }: Planned): string {
  const { before, after } = proposal.plan.record;
  // A ticked clean-up adds single rules that no option named.
  const isNew = (id: string): boolean => /^(?:allow|ask):/.test(id) && !before.items.some((item) => item.id === id);
  const flags = [
    ...idsOf(options, snapshot).map((id) => flagOf({ id })),
    ...EFFECTS.flatMap((effect) => (options[effect] ?? []).map((rule) => `--${effect} ${shellQuote(rule)}`)),
    ...(options.prune ? ['--prune'] : []),
    ...new Set(options.prune ? after.items.filter(({ id }) => isNew(id)).map(flagOf) : []),
  ];
  const start = options.global ? 'git setup-cli' : commandAtRoot(snapshot);
  return [start, ...names, ...flags, ...(options.global ? ['--global'] : []), '--undo'].join(' ');
}

/** Only a user-level hook reaches every folder in most CLIs. It is outside the repository, so it is a question of its own. */
async function offerUserHook({ plan }: Proposal): Promise<void> {
  const names = plan.coverage.flatMap(({ cli, needsUserHook }) => (needsUserHook ? cli : []));
  if (names.length === 0) return;
  print([
    '',
    ...wrap(
      `The user-level hook would make the asks and denies hold in every folder and worktree for ${names.join(', ')}.`,
    ),
    '',
  ]);
  await apply(names, { hooks: true, global: true }).catch((error) => {
    const why = error instanceof NotAttempted ? '' : `${sentence(refusalIn(error).message)} `;
    print(wrap(`${why}To install it later: git setup-cli ${names.join(' ')} --hooks --global`));
  });
}

export async function apply(names: string[], given: ApplyOptions): Promise<number> {
  const all = names.includes('all');
  const named = await Promise.all([...new Set(names)].filter((name) => name !== 'all').map(loadCli));
  const candidates = all ? await Promise.all(CLI_NAMES.map(loadCli)) : named;
  const canChoose = canAsk() && !given.yes && !given.dryRun && !given.json;
  const options = { choose: canChoose ? choose : undefined, ...given, all };
  checkUsage(names, options);
  if (!options.undo) checkSupport(all ? [...named, ...candidates.filter(isWritten)] : named, options);

  const plan = async (): Promise<Planned> => {
    const toCreate = options.undo ? options.prune : namesAnItem({ ...options, prune: false });
    const snapshot = readSnapshot(candidates, { toCreate, scope: options.global ? 'global' : 'repository' });
    const clis = all ? [...new Set([...installedClis(candidates, snapshot), ...named])] : named;
    if (clis.length === 0 && !options.undo) throw noCliFound();
    if (options.learn && !options.undo) {
      refuseWorktree(snapshot);
      options.history ??= await (await import('./learn.ts')).historyWithProgress(snapshot);
    }
    return { snapshot, proposal: await propose(clis, options, snapshot) };
  };
  const gapIn = ({ proposal }: Planned): Plan['notEnforced'][number] | undefined =>
    shownFiles(proposal.plan).length === 0 && !options.undo ? proposal.plan.notEnforced[0] : undefined;
  const closing = (planned: Planned, written: boolean): string => {
    if (!written)
      return gapIn(planned) ? 'Nothing more can be enforced, so there is nothing to do.' : 'There is nothing to do.';
    return options.undo ? 'Undone.' : `Applied. To take it back: ${undoCommand(names, options, planned)}`;
  };
  const onIdle = (planned: Planned): void => {
    const gap = gapIn(planned);
    if (!gap || namesAnItem({ ...options, mode: undefined, addDir: undefined })) return;
    throw new NotAttempted(
      `${gap.rule} is not supported in these settings.`,
      `Pass it for one run: git setup-cli run ${gap.cli} ITEM`,
    );
  };

  const { written, proposal } = await carryOut({ plan, closing, onIdle }, options);
  if (written && !options.yes && !options.json && !options.global) await offerUserHook(proposal);
  return 0;
}
