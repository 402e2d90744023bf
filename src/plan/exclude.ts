import { GIT_FOLDER } from '../model/entry.ts';
import type { Target } from '../model/outcome.ts';
import type { Snapshot } from '../model/place.ts';
import type { RecordedEntry } from '../model/record.ts';
import type { Claim } from './claims.ts';
import type { FileResult } from './file.ts';

export const EXCLUDE: Target = { file: `${GIT_FOLDER}/info/exclude`, format: 'lines' };

/** Stands in `items` for an exclude line, which its file wants rather than any item. */
const FILE = 'file';

/**
 * Whether a file needs a line in `info/exclude`. One that we did not make, and that is not personal, never does:
 * git overwrites an ignored file without asking.
 */
export function excludeClaim(
  cli: string,
  { file, personal }: Target,
  { plan, ours, memory }: FileResult,
  { record, ignored, tracked }: Snapshot,
): { claim?: Claim; caution?: string } {
  const recorded = record.entries.find(({ hides }) => hides === file);
  const isOurs = memory.created || (personal && ours.length > 0);
  const needed = plan.after !== undefined && isOurs && (ours.length > 0 || !tracked.has(plan.path));
  const applying = plan.add.length > 0 || ours.some(({ entry }) => entry.items.length > 0);
  if (!needed) return { claim: recorded && { recorded, entry: { ...recorded, items: [] } } };
  const entry: RecordedEntry = recorded ?? {
    cli,
    file: EXCLUDE.file,
    kind: 'lines',
    path: [],
    value: `/${file}`,
    items: [FILE],
    hides: file,
  };
  const git = applying && !recorded ? ignored.get(file) : undefined;
  if (applying && (recorded || git?.state === 'visible')) {
    return {
      claim: {
        recorded,
        entry: { ...entry, items: [FILE] },
        wanted: { ...entry, reason: 'keeps the file out of commits' },
      },
    };
  }
  const caution =
    plan.add.length > 0 && git?.state === 'unignored'
      ? `Git will not ignore ${file}: the "!" line at ${git.source} beats info/exclude. Remove that line, or take care not to commit the file.`
      : undefined;
  return { claim: recorded && { recorded, entry: { ...recorded, items: [FILE] } }, caution };
}
