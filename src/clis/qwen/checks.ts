import { locate } from '../../engine/places.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { lastSet, syntaxFaults } from '../settings-file.ts';
import { notTrusted } from '../trusted-folders.ts';
import { isTrusted, layersOf, SETTINGS, settingsOff, trustFile } from './files.ts';
import { droppedIn, MODE_KEY } from './translate.ts';

export function faults(snapshot: Snapshot): Finding[] {
  const findings = layersOf(snapshot, snapshot.root).flatMap((layer) => {
    const resets = layer.problem && layer.file === locate(snapshot, SETTINGS);
    return syntaxFaults(
      layer,
      resets ? 'Qwen Code would reset the file and run without its rules' : 'Qwen Code does not start',
    );
  });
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

export async function audit(snapshot: Snapshot): Promise<Finding[]> {
  const { record, root } = snapshot;
  const items = record.items.filter(({ cli }) => cli === 'qwen');
  if (items.length === 0) return [];
  const findings = isTrusted(snapshot, root) ? [] : [notTrusted('qwen', trustFile(snapshot), root)];
  const { value, file, line } = lastSet(layersOf(snapshot, root), ...MODE_KEY);
  const [reason] = items.flatMap(({ policy }) => policy.rules.flatMap((rule) => droppedIn(value, rule) ?? []));
  if (reason) {
    const remedy = 'Remove that key, or run `git setup-cli qwen --mode default`.';
    findings.push({ code: 'rule-void', name: MODE_KEY.join('.'), detail: `${reason}.`, remedy, file, line });
  }
  return findings;
}
