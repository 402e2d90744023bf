import { join, resolve } from 'node:path';
import { NotAttempted } from '../../basics/errors.ts';
import { type Cli, isWritten, type Launch } from '../../clis/cli.ts';
import { notEnforced, ruleKey, ruleWithEffect } from '../../engine/rules/text.ts';
import type { Item, NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Policy, RunMode } from '../../model/policy.ts';
import { HOOKS, mergedPolicy, scriptsIn, TEAM_POLICY } from '../../policy/item.ts';
import { digest } from '../../text/digest.ts';
import type { ScriptPlan } from '../plan.ts';
import { recordedFor } from '../record.ts';
import { surveyScript } from '../scripts.ts';
import { policyFor, translateItem } from '../wanted.ts';
import { sandboxPolicy } from './followers.ts';
import { type ItemOptions, namesAnItem } from './options.ts';
import { readItems } from './read-items.ts';
import { unprotectable } from './request.ts';
import { rowItems } from './row-items.ts';

export interface RunOptions extends Omit<ItemOptions, 'mode'> {
  mode?: RunMode;
}

export interface RunPlan extends Launch {
  policy: Policy;
  scripts: ScriptPlan[];
  cautions: string[];
  /** Those of the notes that are said even where no consent is needed. */
  notices: string[];
  /** Whether it carries, or drops, anything that the user has not consented to before. */
  needsConsent: boolean;
}

const samePolicy = (a: Item, b: Item): boolean =>
  a.id === b.id && JSON.stringify(a.policy) === JSON.stringify(b.policy);

/** What is applied for this CLI always comes along. If there is none and no item is named, what is applied for others does. */
function appliedItems(cli: Cli, options: ItemOptions, snapshot: Snapshot): NamedItem[] {
  const own = recordedFor(cli, snapshot);
  return own.length > 0 || namesAnItem(options) ? own : snapshot.record.items.filter(({ id }) => id !== HOOKS);
}

/** The applied policy files, and the team's, may have gained asks and denies. A run takes those, and nothing that loosens. */
async function withNewGuards(items: NamedItem[], snapshot: Snapshot): Promise<{ items: NamedItem[]; notes: string[] }> {
  const team = snapshot.disk.stat(join(snapshot.checkout, TEAM_POLICY)) ? [`policy:${TEAM_POLICY}`] : [];
  const ids = new Set([...items.map(({ id }) => id).filter((id) => id.startsWith('policy:')), ...team]);
  const result = { items: [...items], notes: [] as string[] };
  for (const id of ids) {
    const old = items.find((item) => item.id === id);
    const bytes = snapshot.disk.read(resolve(snapshot.checkout, id.slice('policy:'.length)));
    if (!bytes || digest(bytes) === old?.source) continue;
    const [next] = await rowItems([id], [], items, snapshot);
    const known = new Set(old?.policy.rules.map(ruleKey));
    const rules = next?.policy.rules.filter((rule) => rule.effect !== 'allow' && !known.has(ruleKey(rule))) ?? [];
    const added = rules.filter(({ standsIn }) => !standsIn).map(ruleWithEffect);
    const state = `${id.slice('policy:'.length)} ${old ? 'has changed since it was applied' : 'is not applied'}`;
    const takes =
      added.length > 0 ? `This run adds its new asks and denies: ${added.join(', ')}.` : 'It has no new ask or deny.';
    result.notes.push(`${state}. ${takes} To apply it: git setup-cli sync`);
    result.items.push({ id, policy: { rules, directories: [] } });
  }
  return result;
}

export async function planRun(
  cli: Cli,
  { mode, ...options }: RunOptions,
  { folder, args }: { folder: string; args: string[] },
  snapshot: Snapshot,
): Promise<RunPlan> {
  if (!cli.launch)
    throw new NotAttempted(
      `${cli.title} takes no rules for one run.`,
      `See \`git setup-cli ${cli.name} ITEM --dry-run\`.`,
    );
  const recorded = recordedFor(cli, snapshot);
  const named = await readItems(cli, options, snapshot);
  const blocked = unprotectable(cli, named);
  if (blocked) throw blocked;
  const recordedItems = appliedItems(cli, options, snapshot).filter(({ id }) => !named.some((item) => item.id === id));
  const applied = await withNewGuards(recordedItems, snapshot);
  const some = [...applied.items, ...named];
  const items = some.map((item) => (item.policy.sandbox ? { ...item, policy: sandboxPolicy([]) } : item));
  const own = policyFor(cli, mergedPolicy(items), false);
  const withheld = mode === 'none' || mode === 'dangerouslyAllowAll' ? own.policy.rules : [];
  const policy = withheld.length > 0 ? { ...own.policy, rules: [] } : own.policy;
  const launch = cli.launch({ policy, mode, folder, args }, snapshot);
  const gaps = [
    ...withheld.map((rule) => notEnforced(rule, `the mode ${mode} passes no rules on`)),
    ...launch.notEnforced,
  ];
  const scripts = scriptsIn([{ id: '', policy }]).map((script) => surveyScript(script, snapshot));

  const knownGaps = new Set(
    isWritten(cli)
      ? recorded.flatMap((item) => translateItem(cli, item, snapshot).notEnforced.map(({ rule }) => rule))
      : [],
  );
  const dropped = gaps.some(({ rule, effect }) => effect !== 'allow' && !knownGaps.has(rule));
  return {
    ...launch,
    policy,
    scripts,
    notices: applied.notes,
    notEnforced: [...named.flatMap(({ notEnforced = [] }) => notEnforced), ...own.notEnforced, ...gaps],
    notes: [
      ...(items.length === 0
        ? ['Nothing is applied in the main checkout and no item is named, so this run has no rules of ours.']
        : []),
      ...named.flatMap(({ notes = [] }) => notes),
      ...applied.notes,
      ...launch.notes,
      ...(withheld.length > 0 ? [`Rules in the files that ${cli.title} reads from here still hold.`] : []),
    ],
    cautions: [...named, launch].flatMap(({ cautions = [] }) => cautions),
    needsConsent:
      dropped ||
      (mode !== undefined && mode !== mergedPolicy(recorded).mode) ||
      scripts.some(({ fresh }) => fresh.length > 0) ||
      [...recordedItems, ...named].some((item) => !recorded.some((old) => samePolicy(old, item))),
  };
}
