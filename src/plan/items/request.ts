import { join } from 'node:path';
import { NotAttempted } from '../../basics/errors.ts';
import type { Cli, WrittenCli } from '../../clis/cli.ts';
import type { Item, NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import { flagOf, HOOKS, scriptsIn } from '../../policy/item.ts';
import type { Request } from '../plan.ts';
import { guardItem } from './guard.ts';
import { type ItemOptions, idsOf, namesAnItem } from './options.ts';
import { readItems, recordedFor } from './read-items.ts';

/** Why these items can be shown for this CLI but not written. */
export function unprotectable({ noScriptGrants, title }: Cli, items: Item[]): NotAttempted | undefined {
  const item = noScriptGrants === undefined ? undefined : items.find((item) => scriptsIn([item]).length > 0);
  return (
    item &&
    new NotAttempted(
      `${flagOf(item)} is plan-only for ${title}, as it grants a script that cannot be protected there: ${noScriptGrants?.replace(/\.$/, '')}.`,
      'See the plan with --dry-run. To apply the rest, leave the script grants out with --except.',
    )
  );
}

const UNGUARDED = 'Add --hooks to stop a swapped or look-alike script from running unprompted.';

/** The user's own allows that cover what a table withholds. */
async function grantedAnyway(cli: WrittenCli, snapshot: Snapshot): Promise<string[]> {
  const ours = new Set(snapshot.record.entries.map(({ value }) => value));
  if (!cli.grants?.(snapshot).some(({ value }) => /git-paw|sweep|docs-fetch/.test(value) && !ours.has(value)))
    return [];
  const findings = (await cli.audit?.(snapshot)) ?? [];
  return findings.flatMap(({ code, name, remedy }) =>
    code === 'withheld-grant' ? `Your own ${name} allows some of what is withheld here. ${remedy}` : [],
  );
}

export async function applyRequest(cli: WrittenCli, options: ItemOptions, snapshot: Snapshot): Promise<Request> {
  const recorded = recordedFor(cli, snapshot);
  const items = await readItems(cli, options, snapshot);
  const circular = items.find(({ id }) => cli.targets.some(({ file }) => id === `policy:${file}`));
  if (circular) {
    throw new NotAttempted(
      `${flagOf(circular)} names the file that we write for ${cli.title}.`,
      `Leave ${cli.name} out, or name a copy.`,
    );
  }
  const guard = guardItem(recorded, items, [], options.hooks ?? false);
  if (options.hooks && guard?.policy.guarded?.length === 0) {
    throw new NotAttempted(
      '--hooks has no script to guard.',
      'Name it beside an item that grants a script, such as --allowlist or --policy FILE.',
    );
  }
  const unguarded = cli.hook.targets.length > 0 && !guard && !recorded.some(({ id }) => id === HOOKS);
  const cautions = items.some(({ withheld }) => withheld) ? await grantedAnyway(cli, snapshot) : [];
  const noted = (item: NamedItem): NamedItem => ({
    ...item,
    notes: [...(item.notes ?? []), ...(unguarded && scriptsIn([item]).length > 0 ? [UNGUARDED] : [])],
    cautions: [...(item.cautions ?? []), ...(options.prune ? [] : cautions)],
  });
  const prune = (options.prune && (await cli.prune?.(snapshot))) || [];
  return {
    cli,
    apply: [...items.map(noted), ...(guard ? [guard] : [])],
    undo: [],
    prune,
    unprune: false,
    undoing: false,
  };
}

export function undoRequest(cli: WrittenCli, options: ItemOptions, snapshot: Snapshot): Request {
  const recorded = recordedFor(cli, snapshot);
  const all = [...recorded.map(({ id }) => id), ...snapshot.record.entries.flatMap(({ items }) => items)];
  const undo = namesAnItem(options) ? idsOf(options, snapshot) : [...new Set(all)];
  const guard = guardItem(recorded, [], undo, false);
  return { cli, apply: guard ? [guard] : [], undo, prune: [], unprune: options.prune ?? false, undoing: true };
}

/** What an undo leaves that the user may have expected it to take. */
export function undoNotes({ cli, undo, unprune }: Request, snapshot: Snapshot): string[] {
  const recorded = recordedFor(cli, snapshot);
  const unknown = undo.some((id) => !snapshot.record.entries.some(({ items }) => items.includes(id)));
  const staying = recorded.filter(({ id }) => !undo.includes(id));
  const gitPaw = snapshot.disk.read(join(snapshot.commonDir, 'git-paw', 'cli-setup.json'));
  const pruned = !unprune && snapshot.record.pruned.some((prune) => prune.cli === cli.name);
  return [
    unknown && staying.length > 0 && `Applied for ${cli.name}: ${staying.map(flagOf).join(', ')}.`,
    pruned && `Pruned rules stay out. To put them back: git setup-cli ${cli.name} --prune --undo`,
    gitPaw &&
      !/"entries":\s*\[\s*\]/.test(String(gitPaw)) &&
      `What git-paw wrote counts as yours. To take that back: git paw setup-cli ${cli.name} --undo`,
  ].filter((note) => typeof note === 'string');
}
