import { hasHook, programState } from '../../clis/common/hook-program.ts';
import type { Finding } from '../../model/finding.ts';
import { flagOf, HOOKS } from '../../policy/item.ts';
import type { Context } from './context.ts';

/** The hook's program is not as this release writes it. */
export function programDrift({ cli, snapshot, sync }: Context): Finding[] {
  if (!hasHook(cli.name, snapshot.record)) return [];
  const { path, damage, isOld } = programState(snapshot.ownFolder, snapshot);
  if (!damage && !isOld) return [];
  const detail = damage ?? "The hook's program is from another release.";
  const code = damage ? 'entry-missing' : 'out-of-date';
  return [{ code, name: flagOf({ id: HOOKS }), detail, remedy: `Run ${sync}.`, file: path }];
}
