import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { invalidFile, problemOf, readSettings, voidedBy } from '../common/settings-file.ts';
import { layersOf, settingsOff, trustFile, usesTrust } from './files.ts';
import { NO_START, outcomeOfMistake, problemsOf } from './layers.ts';

export function faults(snapshot: Snapshot): Finding[] {
  const findings = layersOf(snapshot, snapshot.scope === 'global' ? undefined : snapshot.root).flatMap((layer) =>
    problemsOf(layer).flatMap((problem) => invalidFile(layer.file, problem, outcomeOfMistake(layer))),
  );
  const trust = trustFile(snapshot);
  if (usesTrust(snapshot)) findings.push(...invalidFile(trust, problemOf(readSettings(snapshot, trust)), NO_START));
  const name = settingsOff(snapshot);
  if (name) findings.push(voidedBy(name, 'Qwen Code skip all settings'));
  return findings;
}
