import { join } from 'node:path';
import { targetsOf, type WrittenCli } from '../../clis/cli.ts';
import { commandAtRoot, locate } from '../../engine/places.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { flagOf, TEAM_POLICY } from '../../policy/item.ts';
import { entryText, lostRules } from '../own-rules.ts';
import { wantsHook } from '../readiness.ts';
import { recordedFor } from '../record.ts';
import { translateItem } from '../wanted.ts';
import { installedClis } from './installed.ts';
import { TEAM_ITEM } from './options.ts';

/** Doctor's findings on what only `sync` mends: the user's lost rules, and a team policy that is not applied. */
export async function syncFindings(cli: WrittenCli, snapshot: Snapshot): Promise<Finding[]> {
  const sync = `\`${commandAtRoot(snapshot)} sync\``;
  const lost = targetsOf(cli, snapshot).flatMap((target) => lostRules(target, snapshot));
  const findings = lost.map(
    (entry): Finding => ({
      code: 'rules-lost',
      name: entryText(entry),
      detail: `It was your own, in ${entry.path.join('.')}, and went when the file was replaced.`,
      remedy: `Run ${sync} to put it back, or \`${commandAtRoot(snapshot)} ${cli.name} --prune\` to let it go.`,
      file: locate(snapshot, entry.file),
      line: 1,
    }),
  );
  const file = join(snapshot.root, TEAM_POLICY);
  if (!snapshot.disk.stat(file) || recordedFor(cli, snapshot).some((item) => item.id === TEAM_ITEM)) return findings;
  const atRoot = { ...snapshot, checkout: snapshot.root };
  const item = await (await import('./sync.ts')).freshItem(TEAM_ITEM, [], atRoot);
  const isMeant = item?.clis?.includes(cli.name) ?? installedClis([cli], snapshot).length > 0;
  // An item that leaves this CLI nothing to hold is never recorded.
  if (!item || !isMeant || (!wantsHook(cli, item) && translateItem(cli, item, atRoot).entries.length === 0))
    return findings;
  const detail = `The team's policy is not applied for ${cli.title}.`;
  return [...findings, { code: 'out-of-date', name: flagOf(item), detail, remedy: `Run ${sync}.`, file, line: 1 }];
}
