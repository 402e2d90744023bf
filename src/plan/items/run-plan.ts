import { NotAttempted } from '../../basics/errors.ts';
import { type Cli, isWritten, type Launch } from '../../clis/cli.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Item, NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Policy, RunMode } from '../../model/policy.ts';
import { HOOKS, mergedPolicy, scriptsIn } from '../../policy/item.ts';
import type { ScriptPlan } from '../plan.ts';
import { wantsHook } from '../readiness.ts';
import { recordedFor } from '../record.ts';
import { planScript } from '../scripts.ts';
import { objectionTo, translateItem } from '../wanted.ts';
import { sandboxPolicy } from './followers.ts';
import { withNewGuards } from './new-guards.ts';
import { type ItemOptions, namesAnItem } from './options.ts';
import { readItems } from './read-items.ts';
import { unprotectable } from './request.ts';
import { launchWith } from './run-launch.ts';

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
  const items = [...applied.items, ...named];
  const merged = mergedPolicy(
    items.map((item) => (item.policy.sandbox ? { ...item, policy: sandboxPolicy([]) } : item)),
  );
  const passesNone = mode === 'none' || mode === 'dangerouslyAllowAll';
  const judged = merged.rules.map((rule) => ({
    rule,
    why: objectionTo(rule, cli) ?? (passesNone ? `the mode ${mode} passes no rules on` : undefined),
  }));
  const policy = { ...merged, rules: judged.flatMap(({ rule, why }) => (why ? [] : rule)) };
  const scripts = scriptsIn([{ id: '', policy }]).map((script) => planScript(script, snapshot));
  // The versions that the plan lists are consented to with it, for this run.
  const digests = scripts.map(({ script, fresh }) => [
    script,
    [...(snapshot.record.scripts[script] ?? []), ...fresh.map(({ digest }) => digest)],
  ]);
  const record = { ...snapshot.record, scripts: Object.fromEntries(digests) };
  const hooked =
    isWritten(cli) &&
    !passesNone &&
    options.hooks !== false &&
    items.some((item) => wantsHook(cli, options.hooks ? { ...item, noHooks: false } : item));
  const launch = await launchWith({ ...cli, launch: cli.launch }, { policy, mode, folder, args }, hooked, {
    ...snapshot,
    record,
  });
  const gaps = [
    ...judged.flatMap(({ rule, why }) => (why && !rule.standsIn ? notEnforced(rule, why) : [])),
    ...launch.notEnforced,
  ];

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
    notEnforced: [...named.flatMap(({ notEnforced = [] }) => notEnforced), ...gaps],
    notes: [
      ...(items.length === 0
        ? ['Nothing is applied in the main checkout and no item is named, so this run has no rules of ours.']
        : []),
      ...named.flatMap(({ notes = [] }) => notes),
      ...applied.notes,
      ...launch.notes,
      ...(passesNone && merged.rules.length > 0
        ? [`Rules in the files that ${cli.title} reads from here still hold.`]
        : []),
    ],
    cautions: [...named, launch].flatMap(({ cautions = [] }) => cautions),
    needsConsent:
      dropped ||
      (options.hooks === false && recorded.some(({ id }) => id === HOOKS)) ||
      (mode !== undefined && mode !== mergedPolicy(recorded).mode) ||
      scripts.some(({ fresh }) => fresh.length > 0) ||
      [...recordedItems, ...named].some((item) => !recorded.some((old) => samePolicy(old, item))),
  };
}
