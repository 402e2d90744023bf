import { HOOK_LOADER, HOOK_PARTS } from '../clis/common/hook-files.ts';
import { shipped, stampIn } from '../clis/common/hook-program.ts';
import { OWN_FOLDER } from '../model/entry.ts';
import type { Snapshot } from '../model/place.ts';
import type { SetupRecord } from '../model/record.ts';
import { HOOKS } from '../policy/item.ts';
import type { CliPlan } from './cli-plan.ts';
import { emptyPlan } from './file.ts';
import { actionOf, type FilePlan, type Row } from './plan.ts';
import { checkPlace } from './safe-target.ts';

// The program needs no entry in the record. It lies in our own folder, and stays while any CLI has the hook.

const REASONS = { [HOOK_PARTS]: "the hook's program", [HOOK_LOADER]: 'starts it' };

export const PROGRAM_FILES = Object.keys(REASONS).map((name) => `${OWN_FOLDER}/${name}`);

/** Declaring the hook for any CLI brings the one copy up to date. */
export function planProgram(parts: CliPlan[], after: SetupRecord, snapshot: Snapshot): FilePlan[] {
  const isDeclared = parts.some(({ translations }) => translations.get(HOOKS)?.entries.length);
  if (parts.length === 0 || (!isDeclared && after.items.some(({ id }) => id === HOOKS))) return [];
  const plans = Object.entries(REASONS).map(([name, reason]) => {
    const plan = emptyPlan(`${OWN_FOLDER}/${name}`, snapshot);
    return { reason, plan: { ...plan, after: isDeclared ? shipped(name, snapshot) : undefined } };
  });
  const value = stampIn(plans[0]?.plan.after ?? plans[0]?.plan.before ?? Buffer.alloc(0));
  return plans.flatMap(({ reason, plan }) => {
    if (actionOf(plan) === 'none') return [];
    checkPlace(plan.file, undefined, snapshot);
    const rows: Row[] = [{ file: plan.file, kind: 'whole', path: [], value, reason, summarised: true }];
    return isDeclared ? { ...plan, add: rows } : { ...plan, remove: rows };
  });
}
