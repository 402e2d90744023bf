import { NotAttempted } from '../../basics/errors.ts';
import { type Cli, isWritten, type Launch } from '../../clis/cli.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Item, NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Policy, RunMode } from '../../model/policy.ts';
import { HOOKS, mergedPolicy, scriptsIn } from '../../policy/item.ts';
import type { ScriptPlan } from '../plan.ts';
import { surveyScript } from '../scripts.ts';
import { policyFor, translateItem } from '../wanted.ts';
import { type ItemOptions, namesAnItem } from './options.ts';
import { readItems, recordedFor } from './read-items.ts';
import { unprotectable } from './request.ts';

export interface RunOptions extends Omit<ItemOptions, 'mode'> {
  mode?: RunMode;
}

export interface RunPlan extends Launch {
  policy: Policy;
  scripts: ScriptPlan[];
  cautions: string[];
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
  if (options.hooks && !recorded.some(({ id }) => id === HOOKS)) {
    throw new NotAttempted(
      '--hooks is not supported for one run, as the guard needs the digests in the record.',
      `Apply it in the main checkout, from where it reaches every worktree: git setup-cli ${cli.name} ITEM --hooks`,
    );
  }
  const named = await readItems(cli, options, snapshot);
  const blocked = unprotectable(cli, named);
  if (blocked) throw blocked;
  const applied = appliedItems(cli, options, snapshot).filter(({ id }) => !named.some((item) => item.id === id));
  const items = [...applied, ...named];
  const own = policyFor(cli, mergedPolicy(items));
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
  const dropped = gaps.some(({ rule }) => !rule.startsWith('allow ') && !knownGaps.has(rule));
  return {
    ...launch,
    policy,
    scripts,
    notEnforced: [...named.flatMap(({ notEnforced = [] }) => notEnforced), ...own.notEnforced, ...gaps],
    notes: [
      ...(items.length === 0
        ? ['Nothing is applied in the main checkout and no item is named, so this run has no rules of ours.']
        : []),
      ...named.flatMap(({ notes = [] }) => notes),
      ...launch.notes,
      ...(withheld.length > 0 ? [`Rules in the files that ${cli.title} reads from here still hold.`] : []),
    ],
    cautions: [...named, launch].flatMap(({ cautions = [] }) => cautions),
    needsConsent:
      dropped ||
      (mode !== undefined && mode !== mergedPolicy(recorded).mode) ||
      scripts.some(({ fresh }) => fresh.length > 0) ||
      items.some((item) => !recorded.some((old) => samePolicy(old, item))),
  };
}
