import { NotAttempted } from '../../basics/errors.ts';
import { type Cli, isWritten } from '../../clis/cli.ts';
import { MAIN_CLI } from '../../clis/index.ts';
import type { Item, NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import { EFFECTS } from '../../model/rule.ts';
import { SANDBOX } from '../../policy/item.ts';
import { withProtections } from '../../policy/protect.ts';
import { recordedFor } from '../record.ts';
import { extraFolder } from './folder.ts';
import { sandboxPolicy } from './followers.ts';
import { folderId, type ItemOptions, idsOf } from './options.ts';
import { rowItems } from './row-items.ts';

/** Refuses an item that none of the named CLIs has a way to take, before anything is read. */
export function checkSupport(clis: Cli[], options: ItemOptions): void {
  const [first] = clis;
  const unwritten = clis.find((cli) => !isWritten(cli));
  const flag = (['hooks', 'prune', 'repair', 'learn'] as const).find((key) => options[key]);
  if (unwritten && flag) {
    throw new NotAttempted(
      `--${flag} is not supported for ${unwritten.title}.`,
      `Leave ${unwritten.name} or --${flag} out.`,
    );
  }
  if (first && options.sandbox && !clis.some((cli) => isWritten(cli) && cli.hasSandbox)) {
    throw new NotAttempted(
      `--sandbox is not supported for ${first.title}.`,
      `Name ${MAIN_CLI}, or leave --sandbox out.`,
    );
  }
}

export const singleRuleItems = async (options: ItemOptions, snapshot: Snapshot): Promise<NamedItem[]> =>
  EFFECTS.some((effect) => options[effect]) ? (await import('./own-item.ts')).singleRules(options, snapshot) : [];

function sandboxItem(cli: Cli): NamedItem {
  const item = { id: SANDBOX, policy: sandboxPolicy([]) };
  if (isWritten(cli) && cli.hasSandbox) return item;
  const notEnforced = [{ rule: `sandbox for ${cli.name}`, reason: `we do not set up a sandbox in ${cli.title}` }];
  return { id: '', policy: { rules: [], directories: [] }, notEnforced };
}

/** Earlier repairs stay: once in force, they are no longer found. */
async function repairItem(cli: Cli, recorded: Item[], snapshot: Snapshot): Promise<NamedItem> {
  const { repairs } = await import('../../analysis/audit/repair.ts');
  const { rules = [], skipped = [] } = isWritten(cli) ? repairs(cli, snapshot) : {};
  const earlier = recorded.find(({ id }) => id === 'repair')?.policy.rules.filter(({ standsIn }) => !standsIn) ?? [];
  return {
    id: 'repair',
    policy: { rules: withProtections([...earlier, ...rules]), directories: [] },
    notEnforced: skipped,
  };
}

/** The named items, all but the hook, which depends on the others. */
export async function readItems(cli: Cli, options: ItemOptions, snapshot: Snapshot): Promise<NamedItem[]> {
  const { allowlist, preset, policy, addDir = [], mode, except = [] } = options;
  if (mode === true) throw new NotAttempted('--mode needs a value.', 'Write, for example, --mode acceptEdits.');
  const recorded = recordedFor(cli, snapshot);
  const folders = addDir.map((folder): NamedItem => {
    const { real, caution } = extraFolder(folder, snapshot.cwd, snapshot);
    return { id: folderId(folder, snapshot), policy: { rules: [], directories: [real] }, cautions: [caution] };
  });
  return [
    ...(await rowItems(idsOf({ allowlist, preset, policy }, snapshot), except, recorded, snapshot)),
    ...(await singleRuleItems(options, snapshot)),
    ...[options.learned?.[cli.name] ?? []].flat(),
    ...folders,
    ...(options.sandbox ? [sandboxItem(cli)] : []),
    ...(mode ? [{ id: 'mode', policy: { rules: [], directories: [], mode } }] : []),
    ...(options.repair ? [await repairItem(cli, recorded, snapshot)] : []),
  ];
}
