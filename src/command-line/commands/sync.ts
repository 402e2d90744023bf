import { distinct } from '../../basics/collections.ts';
import { loadCli } from '../../clis/index.ts';
import { commandAtRoot } from '../../engine/places.ts';
import { readSnapshot, withFilesOf } from '../../host/read.ts';
import { clisToSync, proposeSync, type SyncOptions, type SyncProposal } from '../../plan/items/sync.ts';
import { plural } from '../../text/quote.ts';
import { printError } from '../ui/error.ts';
import { carryOut, type Planned, type WriteOptions } from './carry-out.ts';

type Options = Omit<SyncOptions, 'unattended'> & WriteOptions;

export async function sync(options: Options): Promise<number> {
  const plan = async () => {
    const found = readSnapshot([], { scope: options.global ? 'global' : 'repository' });
    const clis = await Promise.all(clisToSync(options, found).map(loadCli));
    const snapshot = withFilesOf(clis, found, true);
    return { snapshot, proposal: await proposeSync(clis, { ...options, unattended: options.yes ?? false }, snapshot) };
  };
  const closing = ({ proposal, snapshot }: Planned<SyncProposal>, written: boolean): string => {
    const waiting = options.yes ? distinct(proposal.waiting ?? [], ({ change }) => change).length : 0;
    const rest =
      waiting > 0
        ? ` ${plural(waiting, 'change waits', 'changes wait')} for you: run git setup-cli sync on a terminal.`
        : '';
    if (proposal.elsewhere && snapshot.lacksMainCheckout)
      return 'This worktree has no known main checkout to sync. Apply rules with --global, or use git setup-cli run.';
    if (proposal.elsewhere) return `This is a linked worktree. Sync its main checkout: ${commandAtRoot(snapshot)} sync`;
    if (written) return `Synced.${rest}`;
    return rest || proposal.failures.length > 0 ? `Nothing was written.${rest}` : 'There is nothing to do.';
  };
  const { proposal } = await carryOut({ plan, closing }, options);
  for (const { message, fix } of proposal.failures) printError(message, fix);
  return Number(proposal.failures.length > 0);
}
