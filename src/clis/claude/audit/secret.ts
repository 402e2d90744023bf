import type { Finding } from '../../../model/finding.ts';
import type { Snapshot } from '../../../model/place.ts';
import type { Layer } from '../layers.ts';
import { findingAt, removing, type Survey } from './survey.ts';
import type { Unsafe } from './unsafe.ts';

async function exposure({ file, scope }: Layer, snapshot: Snapshot): Promise<string> {
  if (scope === 'user' || scope === 'managed') return '';
  const { npmWouldPack } = await import('./npm-pack.ts');
  const tracked = snapshot.tracked.has(file) ? ' The file is tracked by git, so the history may hold it too.' : '';
  return tracked + (npmWouldPack(file, snapshot) ? ' `npm pack` would ship the file.' : '');
}

export async function savedSecrets(survey: Survey, { secret }: Unsafe): Promise<Finding[]> {
  const exposures = new Map<Layer, string>();
  for (const { layer } of secret)
    if (!exposures.has(layer)) exposures.set(layer, await exposure(layer, survey.snapshot));
  return Array.from(secret, (rule) => {
    const detail = `The rule holds a credential in plain text.${exposures.get(rule.layer)}`;
    return findingAt(rule, 'rule-secret', detail, `Rotate the credential, then ${removing(rule, survey)}.`);
  });
}
