import { join } from 'node:path';
import { NotAttempted } from '../../basics/errors.ts';
import type { Cli, WrittenCli } from '../../clis/cli.ts';
import { anchorsOf } from '../../engine/rules/matches.ts';
import { shadowFinder } from '../../engine/rules/rule-index.ts';
import { ruleWithEffect } from '../../engine/rules/text.ts';
import type { Item } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { bare } from '../../policy/except.ts';
import { flagOf, HOOKS, mergedPolicy, scriptsIn, TABLES } from '../../policy/item.ts';
import { nativeForms } from '../../policy/native-forms.ts';
import { allowsAtRoot } from '../claims.ts';
import type { Request } from '../plan.ts';
import { recordedFor } from '../record.ts';
import { withFollowers } from './followers.ts';
import { type ItemOptions, idsOf, namesAnItem } from './options.ts';
import { readItems, singleRuleItems } from './read-items.ts';

/** Why a table of script grants can be shown for this CLI but not written. A policy is applied without such grants. */
export function unprotectable({ noScriptGrants, title }: Cli, items: Item[]): NotAttempted | undefined {
  const item = noScriptGrants && items.find((item) => TABLES.has(item.id) && scriptsIn([item]).length > 0);
  if (!item) return undefined;
  return new NotAttempted(
    `${flagOf(item)} is plan-only for ${title}, as it grants a script that cannot be protected there: ${noScriptGrants.replace(/\.$/, '')}.`,
    'See the plan with --dry-run. To apply the rest, leave the script grants out with --except.',
  );
}

/** The user's own allows that cover what a table withholds. */
async function grantedAnyway(cli: WrittenCli, snapshot: Snapshot): Promise<string[]> {
  const ours = new Set(snapshot.record.entries.map(({ value }) => value));
  if (!allowsAtRoot(cli, snapshot).some(({ text }) => /git-paw|sweep|docs-fetch/.test(text) && !ours.has(text)))
    return [];
  const findings = (await import('../../analysis/audit/unsafe.ts')).unsafeGrantsAtRoot(cli, snapshot);
  return findings.flatMap(({ code, name, remedy }) =>
    code === 'withheld-grant' ? `Your own ${name} allows some of what is withheld here. ${remedy}` : [],
  );
}

/** Each allow of ours that an ask or deny of ours always beats, where either is named now. */
function beatenAllows(named: Item[], others: Item[], snapshot: Snapshot): string[] {
  const rulesOf = (items: Item[]): Rule[] => items.flatMap(({ policy }) => policy.rules);
  const [fresh, all] = [new Set(rulesOf(named)), rulesOf([...named, ...others])];
  const origins = new Map(
    all
      .filter(({ effect }) => effect !== 'allow')
      .flatMap((rule) => nativeForms(rule, true).map((form) => [form, rule])),
  );
  const shadowOf = shadowFinder([...origins.keys()], anchorsOf(snapshot));
  return all.flatMap((rule) => {
    const form = rule.effect === 'allow' && shadowOf(rule);
    const winner = form && origins.get(form);
    const isNews = winner && (fresh.has(rule) || fresh.has(winner));
    return isNews ? `${ruleWithEffect(rule)} has no effect: ${ruleWithEffect(winner)} always beats it.` : [];
  });
}

/** What goes into the user's own settings reaches every clone, and a clone may be anyone's. */
function forEveryRepository(items: Item[]): string[] {
  const [script] = scriptsIn(items);
  if (script !== undefined) {
    throw new NotAttempted(
      `--global cannot grant the script ${script}: it would run a file of that name in any repository.`,
      'Grant it in its own repository, without --global.',
    );
  }
  const allows = mergedPolicy(items).rules.filter(({ effect, tool }) => effect === 'allow' && tool === 'shell');
  const names = allows.map(({ pattern }) => bare(pattern) || 'any command');
  const some = names.slice(0, 4).join(', ') + (names.length > 4 ? ` and ${names.length - 4} more` : '');
  return allows.length > 0
    ? [
        `These allows hold in every repository, also one that you have just cloned, where a command can run that repository's own code: ${some}.`,
      ]
    : [];
}

export const emptyRequest = (cli: WrittenCli): Request => ({
  cli,
  apply: [],
  undo: [],
  prune: [],
  unprune: false,
  undoing: false,
});

export async function applyRequest(cli: WrittenCli, options: ItemOptions, snapshot: Snapshot): Promise<Request> {
  const recorded = recordedFor(cli, snapshot);
  const pruned = options.prune ? await (await import('./pruning.ts')).pruning(cli, options, snapshot) : undefined;
  const named = [...(await readItems(cli, options, snapshot)), ...(pruned?.items ?? [])];
  const items = named.filter(({ clis }) => !options.all || (clis?.includes(cli.name) ?? true));
  const written = cli.targets.map(({ file }) => `policy:${file}`);
  const circular = items.find(({ id }) => written.includes(id));
  if (circular) {
    throw new NotAttempted(
      `${flagOf(circular)} names the file that we write for ${cli.title}.`,
      `Leave ${cli.name} out, or name a copy.`,
    );
  }
  const others = recorded.filter(({ id }) => !items.some((item) => item.id === id));
  const request: Request = {
    ...emptyRequest(cli),
    apply: items,
    prune: pruned?.removals ?? [],
    forgetLost: options.prune,
    notes: beatenAllows(items, others, snapshot),
    cautions: [
      ...(snapshot.scope === 'global' ? forEveryRepository(items) : []),
      ...(!options.prune && items.some(({ withheld }) => withheld) ? await grantedAnyway(cli, snapshot) : []),
    ],
  };
  return withFollowers(request, options.hooks, snapshot);
}

export async function undoRequest(cli: WrittenCli, options: ItemOptions, snapshot: Snapshot): Promise<Request> {
  const { items, entries } = snapshot.record;
  const all = [...items.map(({ id }) => id), ...entries.flatMap((entry) => entry.items)];
  const single = await singleRuleItems(options, snapshot);
  const undo = namesAnItem(options) ? [...idsOf(options, snapshot), ...single.map(({ id }) => id)] : [...new Set(all)];
  const request = { ...emptyRequest(cli), undo, unprune: options.prune ?? false, undoing: true };
  const completed = withFollowers(request, options.hooks ? false : undefined, snapshot);
  return { ...completed, notes: undoNotes(request, snapshot) };
}

/** What an undo leaves that the user may have expected it to take. */
function undoNotes({ cli, undo, unprune }: Request, snapshot: Snapshot): string[] {
  const recorded = recordedFor(cli, snapshot);
  const unknown = undo.find((id) => !recorded.some((item) => item.id === id));
  const staying = recorded.filter(({ id }) => id !== HOOKS && !undo.includes(id));
  const gitPaw =
    snapshot.scope === 'repository' && snapshot.disk.read(join(snapshot.commonDir, 'git-paw', 'cli-setup.json'));
  const pruned = !unprune && snapshot.record.pruned.some((prune) => prune.cli === cli.name);
  return [
    unknown &&
      staying.length > 0 &&
      `${flagOf({ id: unknown })} is not applied for ${cli.name}. These are: ${staying.map(flagOf).join(', ')}.`,
    pruned &&
      `Pruned rules stay out. To put them back: git setup-cli ${cli.name}${snapshot.scope === 'global' ? ' --global' : ''} --prune --undo`,
    gitPaw &&
      !/"entries":\s*\[\s*\]/.test(String(gitPaw)) &&
      `What git-paw wrote counts as yours. To take that back: git paw setup-cli ${cli.name} --undo`,
  ].filter((note) => typeof note === 'string');
}
