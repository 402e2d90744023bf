import { membersOf, valueAt } from '../../documents/json-value.ts';
import { locate } from '../../engine/places.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { EFFECTS } from '../../model/rule.ts';
import { findingOnKey, invalidFile, type Layer, voidedBy } from '../common/settings-file.ts';
import { NO_START, PROJECT_OFF, projectConfigOff } from './config.ts';
import { CONFIG } from './files.ts';
import { BUILT_IN, keyOf } from './keys.ts';
import { destinationOf } from './write.ts';

/** Our keys work only in their order. `ranks` has those that the record holds for this file. */
function misplacedKeys(layer: Layer, ranks: Map<string | undefined, number>, { scope }: Snapshot): Finding[] {
  const ourKeys = BUILT_IN.flatMap((tool) => EFFECTS.map((effect) => keyOf(tool, effect, scope)));
  let highest = 0;
  return membersOf(valueAt(layer.value, ['permission'])).flatMap(([key]): Finding[] => {
    const finding = (detail: string, remedy: string): Finding[] => [
      { ...findingOnKey(layer, ['permission', key], 'rule-void', `the key "${key}" ${detail}.`, remedy), name: key },
    ];
    const rank = ranks.get(key);
    highest = Math.max(highest, rank ?? 0);
    const stray = 'is not in our record, and ours would merge with it out of order';
    if (rank === undefined)
      return ourKeys.includes(key) ? finding(stray, "Remove it, or give it its tool's plain name.") : [];
    const undo = `git setup-cli opencode --undo${scope === 'global' ? ' --global' : ''}`;
    return rank < highest
      ? finding('has moved behind stricter rules of ours, and beats them', `Run \`${undo}\`, then apply again.`)
      : [];
  });
}

export function faults(snapshot: Snapshot): Finding[] {
  if (snapshot.scope === 'repository' && projectConfigOff(snapshot))
    return [voidedBy(PROJECT_OFF, `OpenCode skip ${CONFIG}`)];
  const { config, file } = destinationOf(snapshot);
  const ranks = new Map(
    snapshot.record.entries.flatMap((entry) =>
      entry.file === file && entry.path[0] === 'permission' ? [[entry.path[1], entry.rank ?? 0]] : [],
    ),
  );
  return config.layers
    .filter(({ skipped }) => skipped?.cause !== 'unread')
    .flatMap((layer) => [
      ...invalidFile(layer.file, layer.problem, NO_START),
      ...misplacedKeys(layer, layer.file === locate(snapshot, file) ? ranks : new Map(), snapshot),
    ]);
}
