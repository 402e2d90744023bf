import { resolve } from 'node:path';
import { distinct } from '../../basics/collections.ts';
import { type Refusal, refusalIn, refusalOf, unlessRefused } from '../../basics/errors.ts';
import { type Cli, isWritten, targetsOf, type WrittenCli } from '../../clis/cli.ts';
import { WRITTEN_CLIS } from '../../clis/index.ts';
import type { Entry } from '../../model/entry.ts';
import type { Item, NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import { flagOf, HOOKS, scriptsIn, TABLES } from '../../policy/item.ts';
import { isConsent, withProtections } from '../../policy/protect.ts';
import { makePlan } from '../make-plan.ts';
import { entryText, lostRules, tightens } from '../own-rules.ts';
import { changesNothing, type Request } from '../plan.ts';
import { recordedFor } from '../record.ts';
import { planScript } from '../scripts.ts';
import { withFollowers } from './followers.ts';
import { installedClis, noCliFound } from './installed.ts';
import { hasTeamPolicy, type ItemOptions, idsOf, policyFileOf, TEAM_ITEM } from './options.ts';
import type { Proposal, Waiting } from './proposal.ts';
import { emptyRequest } from './request.ts';
import { rowItems } from './row-items.ts';
import { tightened } from './tighten.ts';

export interface SyncOptions extends Pick<ItemOptions, 'allowlist' | 'preset' | 'policy'> {
  /** Take only what was consented to before, what tightens, and the items that are named. */
  unattended: boolean;
}

export interface SyncProposal extends Proposal {
  failures: Refusal[];
  /** It was run in a linked worktree, where nothing is written. */
  elsewhere?: boolean;
}

/** An item as it would be applied today. Only tables and policy files can change. */
export async function freshItem(id: string, recorded: Item[], snapshot: Snapshot): Promise<NamedItem | undefined> {
  const old = recorded.find((item) => item.id === id);
  const file = policyFileOf(id);
  const isReadAgain = file !== undefined && (!old || snapshot.disk.stat(resolve(snapshot.checkout, file)));
  if (TABLES.has(id) || isReadAgain) return (await rowItems([id], [], recorded, snapshot))[0];
  if (!old) return undefined;
  // Their protections are derived, and may be newer.
  const rules = old.policy.sandbox
    ? old.policy.rules
    : withProtections(old.policy.rules.filter((rule) => !isConsent(rule) && !(rule.standsIn && rule.tool === 'shell')));
  return { ...old, policy: { ...old.policy, rules } };
}

/** Those in the record, or all if there is an item that may be new to one. */
export function clisToSync(options: Omit<SyncOptions, 'unattended'>, snapshot: Snapshot): string[] {
  if (hasTeamPolicy(snapshot) || idsOf(options, snapshot).length > 0) return WRITTEN_CLIS;
  const { items, own } = snapshot.record;
  return WRITTEN_CLIS.filter((name) => [...items, ...own].some(({ cli }) => cli === name));
}

/** The ids that a CLI should have: the team policy, and what is named but applied for no CLI yet. */
async function newIds(cli: WrittenCli, installed: boolean, named: string[], snapshot: Snapshot): Promise<string[]> {
  const unapplied = named.filter((id) => !snapshot.record.items.some((item) => item.id === id));
  const ids = [...new Set([...(hasTeamPolicy(snapshot) ? [TEAM_ITEM] : []), ...unapplied])];
  const items = await Promise.all(ids.map((id) => freshItem(id, [], snapshot)));
  return items.flatMap((item) => (item && (item.clis?.includes(cli.name) ?? installed) ? item.id : []));
}

async function syncRequest(
  cli: WrittenCli,
  ids: string[],
  named: string[],
  { unattended }: SyncOptions,
  snapshot: Snapshot,
  failures: Refusal[],
) {
  const recorded = recordedFor(cli, snapshot);
  const waiting: Waiting[] = [];
  const apply: NamedItem[] = [];
  for (const id of ids) {
    const old = recorded.find((item) => item.id === id);
    // A policy file with a mistake in it must not keep what it gave before from being restored.
    const next = await freshItem(id, recorded, snapshot).catch((error) => {
      failures.push(refusalIn(error));
      return old && { ...old, implied: true };
    });
    if (!next) continue;
    const { item, loosenings } = tightened(old, next);
    const versions = scriptsIn([old ?? { id, policy: item.policy }]).flatMap((script) =>
      planScript(script, snapshot).fresh.length > 0 ? `run the new version of ${script}` : [],
    );
    if (!named.includes(id))
      waiting.push(...[...loosenings, ...versions].map((change) => ({ cli: cli.name, item: flagOf(next), change })));
    // What was said when it was first applied is not said again.
    const isSame = old && JSON.stringify(old.policy) === JSON.stringify(next.policy);
    const chosen = unattended && !named.includes(id) ? item : next;
    apply.push(isSame ? { ...chosen, notes: [], cautions: [], withheld: undefined } : chosen);
  }
  const lost = targetsOf(cli, snapshot).flatMap((target) => lostRules(target, snapshot));
  waiting.push(
    ...lost
      .filter((entry) => !tightens(entry))
      .map((entry) => ({ cli: cli.name, change: `put back your own ${entryText(entry)}` })),
  );
  const request = { ...emptyRequest(cli), apply, restore: (entry: Entry) => !unattended || tightens(entry) };
  return { request: withFollowers(request, undefined, snapshot), waiting };
}

/**
 * One plan that restores every recorded item and brings it up to date. A CLI or a policy file that is refused goes into
 * `failures`, and does not hold the others up.
 */
export async function proposeSync(clis: Cli[], options: SyncOptions, snapshot: Snapshot): Promise<SyncProposal> {
  // A post-merge hook runs in worktrees too, and must not fail there.
  if (snapshot.linked && snapshot.scope === 'repository') {
    return { plan: makePlan([], snapshot), snippets: [], failures: [], elsewhere: true };
  }
  const named = idsOf(options, snapshot);
  const installed = installedClis(clis, snapshot);
  const failures: Refusal[] = [];
  const requests: Request[] = [];
  const waiting: Waiting[] = [];
  const failed = (error: unknown): [] => {
    failures.push(refusalIn(error));
    return [];
  };
  for (const cli of clis.filter(isWritten)) {
    const recorded = recordedFor(cli, snapshot).map(({ id }) => id);
    const more = await newIds(cli, installed.includes(cli), named, snapshot).catch(failed);
    const ids = [...new Set([...recorded, ...more])].filter((id) => id !== HOOKS);
    if (recorded.length + ids.length === 0 && !snapshot.record.own.some((row) => row.cli === cli.name)) continue;
    const found = await syncRequest(cli, ids, named, options, snapshot, failures).catch(failed);
    if ('request' in found) {
      requests.push(found.request);
      waiting.push(...found.waiting);
    }
  }
  if (named.length > 0 && installed.length + requests.length + failures.length === 0) failures.push(noCliFound());
  const isPossible = (request: Request): boolean => {
    const refusal = refusalOf(() => makePlan([request], snapshot));
    if (refusal) failures.push(refusal);
    return !refusal;
  };
  const plan = unlessRefused(() => makePlan(requests, snapshot)) ?? makePlan(requests.filter(isPossible), snapshot);
  // With nothing to write, all that could be said was said when it was applied.
  const quiet = { coverage: [], changes: [], files: [], scripts: [], notes: [], cautions: [] };
  return {
    plan: changesNothing(plan) ? { ...plan, ...quiet } : plan,
    snippets: [],
    waiting,
    failures: distinct(failures, ({ message }) => message),
  };
}
