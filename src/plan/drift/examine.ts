import { Refusal } from '../../basics/errors.ts';
import type { WrittenCli } from '../../clis/cli.ts';
import { type Finding, unreadable } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { contextOf } from './context.ts';
import { entryMissing } from './entry-missing.ts';
import { fileTracked } from './file-tracked.ts';
import { helperChanged } from './helper-changed.ts';
import { itemState } from './item-state.ts';
import { outOfDate } from './out-of-date.ts';

/** All findings for one CLI. A check that cannot read a file says so, and the others still run. */
export async function examine(cli: WrittenCli, snapshot: Snapshot): Promise<Finding[]> {
  const context = contextOf(cli, snapshot);
  const checks = [
    ...[itemState, entryMissing, outOfDate, helperChanged, fileTracked].map((check) => () => check(context)),
    () => cli.faults(snapshot),
    () => cli.audit?.(snapshot) ?? [],
  ];
  const results: Finding[][] = [];
  const problems = new Map<string, Finding>();
  for (const check of checks) {
    try {
      results.push(await check());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.set(error.message, unreadable(error, cli.title));
    }
  }
  return [...results.flat(), ...problems.values()];
}
