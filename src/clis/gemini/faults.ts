import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { invalidFile } from '../common/settings-file.ts';
import { layersOf, POLICY, resolvePath, USER_POLICY } from './files.ts';
import { readPolicyFile } from './policy-file.ts';
import { NO_RULES, NO_START, settingsProblem } from './read.ts';

export function faults(snapshot: Snapshot): Finding[] {
  const { root, scope } = snapshot;
  const policy = resolvePath({ ...snapshot, cwd: root }, scope === 'global' ? USER_POLICY : POLICY);
  return [
    ...layersOf(snapshot, scope === 'global' ? undefined : root).flatMap((layer) =>
      invalidFile(layer.file, settingsProblem(layer), NO_START),
    ),
    ...invalidFile(policy, readPolicyFile(snapshot, policy).problem, NO_RULES),
  ];
}
