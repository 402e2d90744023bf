import { type Audited, auditedOf } from '../../analysis/audit/audited.ts';
import { audit } from '../../analysis/audit/index.ts';
import { refusalIn } from '../../basics/errors.ts';
import type { WrittenCli } from '../../clis/cli.ts';
import { rememberingDisk } from '../../engine/overlay-disk.ts';
import { type Finding, unreadable } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { syncFindings } from '../items/sync-findings.ts';
import { contextOf } from './context.ts';
import { entryMissing } from './entry-missing.ts';
import { fileTracked } from './file-tracked.ts';
import { helperChanged } from './helper-changed.ts';
import { hookBlocked, rulesAwaitTrust } from './hook-blocked.ts';
import { notInForce, uncoveredWorktrees } from './in-force.ts';
import { itemState } from './item-state.ts';
import { outOfDate } from './out-of-date.ts';
import { programDrift } from './program.ts';

/** All findings for one CLI. A check that cannot read a file says so, and the others still run. */
export async function examine(cli: WrittenCli, found: Snapshot): Promise<Finding[]> {
  // Each worktree and each call asks about the same paths. The search for look-alikes lists every folder, but once.
  const snapshot = { ...found, disk: { ...rememberingDisk(found.disk), list: found.disk.list } };
  const context = contextOf(cli, snapshot);
  let audited: Audited | undefined;
  const here = (): Audited => (audited ??= auditedOf(cli, snapshot));
  const from = (top: string): Audited =>
    top === snapshot.cwd
      ? here()
      : auditedOf(cli, { ...snapshot, cwd: top, checkout: top, linked: top !== snapshot.root });
  // From such a worktree, the checkout that holds what we wrote cannot be found.
  const lacksOurFiles = snapshot.linked && snapshot.root === snapshot.checkout;
  const drift = [itemState, entryMissing, outOfDate, programDrift, helperChanged, fileTracked].map(
    (check) => () => check(context),
  );
  const checks = [
    ...(lacksOurFiles ? [] : [...drift, () => syncFindings(cli, snapshot)]),
    () => audit(here(), from),
    () => hookBlocked(context),
    () => rulesAwaitTrust(here()),
    () => notInForce(context, here(), () => from(snapshot.root)),
    () => uncoveredWorktrees(context, from),
  ];
  const results: Finding[][] = [];
  const problems = new Map<string, Finding>();
  for (const check of checks) {
    try {
      results.push(await check());
    } catch (error) {
      const refusal = refusalIn(error);
      problems.set(refusal.message, unreadable(refusal, cli.title));
    }
  }
  const findings = results.flat();
  // One step trusts them all.
  const firstUntrusted = findings.find(({ code }) => code === 'not-trusted');
  return [...findings.filter((one) => one.code !== 'not-trusted' || one === firstUntrusted), ...problems.values()];
}
