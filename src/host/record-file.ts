import { Refusal } from '../basics/errors.ts';
import { readJson } from '../documents/json-read.ts';
import { valueAt } from '../documents/json-value.ts';
import { locate } from '../engine/places.ts';
import type { Snapshot } from '../model/place.ts';
import type { Ledger } from '../model/record.ts';
import { emptyRecord, isEmpty, RECORD_FILE, RECORD_VERSION } from '../plan/record.ts';
import { damagedField } from '../plan/record-check.ts';

/** It says more about each rule than a settings file does, so it may outgrow their limit. */
export const MAX_RECORD_BYTES = 256 * 1024 * 1024;

export function readRecord(place: Pick<Snapshot, 'root' | 'commonDir' | 'ownFolder' | 'home' | 'disk'>): Ledger {
  const path = locate(place, RECORD_FILE);
  const bytes = place.disk.read(path, MAX_RECORD_BYTES);
  if (!bytes) return emptyRecord();
  const { value, problem, lineOf } = readJson(bytes, path);
  const version = valueAt(value, ['version']);
  if (typeof version === 'number' && version > RECORD_VERSION) {
    throw new Refusal(
      `the record ${path} has version ${version}, which is newer than this program knows (${RECORD_VERSION}).`,
      'Upgrade git-setup-cli.',
    );
  }
  const field = version === RECORD_VERSION ? damagedField(value) : 'version';
  if (field === undefined) return value as unknown as Ledger;
  throw new Refusal(
    `${path}:${problem?.line ?? lineOf([field])}: the record is unreadable: ${problem?.cause ?? `"${field}" is damaged`}.`,
    'Restore it from a backup. Or delete it: what it listed then counts as yours, to remove by hand.',
  );
}

/** One line for each item or entry. Undefined once there is nothing to record. */
export function recordBytes(record: Ledger): Buffer | undefined {
  if (isEmpty(record)) return undefined;
  const fields = Object.entries(record).map(([key, value]) => {
    const rows = Array.isArray(value) && value.length > 0 && value.map((row) => `    ${JSON.stringify(row)}`);
    return `  "${key}": ${rows ? `[\n${rows.join(',\n')}\n  ]` : JSON.stringify(value)}`;
  });
  return Buffer.from(`{\n${fields.join(',\n')}\n}\n`);
}
