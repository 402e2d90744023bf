import { NotAttempted } from '../../basics/errors.ts';
import { type Cli, isWritten } from '../../clis/cli.ts';
import type { Item, NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import { bare, isNamedBy } from '../../policy/except.ts';
import { flagOf, TABLES, tableItem } from '../../policy/item.ts';
import { withProtections } from '../../policy/protect.ts';
import { didYouMean } from '../../text/suggest.ts';
import { extraFolder } from './folder.ts';
import { folderId, type ItemOptions, idsOf } from './options.ts';

export const recordedFor = ({ name }: Cli, { record }: Snapshot): Item[] =>
  record.items.filter(({ cli }) => cli === name);

/** Refuses an item that a CLI has no way to take, before anything is read. */
export function checkSupport(cli: Cli, options: ItemOptions): void {
  const written = isWritten(cli) ? cli : undefined;
  const lacks = [
    options.hooks && !written?.hook.targets.length && '--hooks',
    options.prune && !written?.prune && '--prune',
    options.repair && !written?.repair && '--repair',
  ].find(Boolean);
  if (lacks)
    throw new NotAttempted(`${lacks} is not supported for ${cli.title}.`, `Leave ${cli.name} or ${lacks} out.`);
}

async function readRuleItem(id: string, except: string[], snapshot: Snapshot): Promise<NamedItem> {
  const table = TABLES.get(id);
  return table ? tableItem(id, table, except) : (await import('./policy-file.ts')).policyItem(id, except, snapshot);
}

/** Tables and policy files. Each keeps the exceptions that it was applied with, and gains those that name a row of it. */
async function ruleItems(ids: string[], named: string[], recorded: Item[], snapshot: Snapshot): Promise<NamedItem[]> {
  const unused = new Set(named);
  const rows: string[] = [];
  const items: NamedItem[] = [];
  for (const id of ids) {
    const full = await readRuleItem(id, [], snapshot);
    const remembered = recorded.find((item) => item.id === id)?.except ?? [];
    const except = [...new Set([...remembered, ...named])].filter((text) => full.policy.rules.some(isNamedBy(text)));
    for (const text of except) unused.delete(text);
    if (unused.size > 0) for (const { pattern } of full.policy.rules) rows.push(bare(pattern));
    const item = except.length > 0 ? await readRuleItem(id, except, snapshot) : full;
    const note = `Left out of ${flagOf(item)}: ${except.join(', ')}. This is remembered while any of the item stays applied.`;
    items.push(except.length > 0 ? { ...item, notes: [...(item.notes ?? []), note] } : item);
  }
  for (const text of unused) {
    const cause = `--except "${text}" names no row of these items.${didYouMean(text, rows)}`;
    throw new NotAttempted(cause, 'Run it with --dry-run and without --except to see the rows.');
  }
  return items;
}

/** Earlier repairs stay: once in force, they are no longer found. */
async function repairItem(cli: Cli, recorded: Item[], snapshot: Snapshot): Promise<NamedItem> {
  const found = (isWritten(cli) && (await cli.repair?.(snapshot))) || [];
  const earlier =
    recorded.find(({ id }) => id === 'repair')?.policy.rules.filter(({ tool }) => tool === 'native') ?? [];
  return { id: 'repair', policy: { rules: withProtections([...earlier, ...found]), directories: [] } };
}

/** The named items, all but the guard, which depends on the others. */
export async function readItems(cli: Cli, options: ItemOptions, snapshot: Snapshot): Promise<NamedItem[]> {
  const { allowlist, preset, policy, addDir = [], mode, except = [] } = options;
  if (mode === true) throw new NotAttempted('--mode needs a value.', 'Write, for example, --mode acceptEdits.');
  const recorded = recordedFor(cli, snapshot);
  const folders = addDir.map((folder): NamedItem => {
    const { real, caution } = extraFolder(folder, snapshot.cwd, snapshot);
    return { id: folderId(folder, snapshot), policy: { rules: [], directories: [real] }, cautions: [caution] };
  });
  return [
    ...(await ruleItems(idsOf({ allowlist, preset, policy }, snapshot), except, recorded, snapshot)),
    ...folders,
    ...(mode ? [{ id: 'mode', policy: { rules: [], directories: [], mode } }] : []),
    ...(options.repair ? [await repairItem(cli, recorded, snapshot)] : []),
  ];
}
