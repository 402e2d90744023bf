import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { readSettings, syntaxFaults } from '../common/settings-file.ts';
import { layersOf, settingsOff, trustFile, usesTrust } from './files.ts';
import { faultsOf } from './layers.ts';

export function faults(snapshot: Snapshot): Finding[] {
  const findings = layersOf(snapshot, snapshot.scope === 'global' ? undefined : snapshot.root).flatMap(faultsOf);
  if (usesTrust(snapshot))
    findings.push(...syntaxFaults(readSettings(snapshot, trustFile(snapshot)), 'Qwen Code does not start'));
  const name = settingsOff(snapshot);
  if (name)
    findings.push({
      code: 'rule-void',
      name,
      detail: `${name} makes Qwen Code skip all settings.`,
      remedy: `Unset ${name}.`,
    });
  return findings;
}
