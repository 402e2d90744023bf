import { safeParse } from 'valibot';
import { Refusal } from '../basics/errors.ts';
import { MAX_RECORD_BYTES } from '../clis/common/hook-files.ts';
import { CLI_NAMES } from '../clis/index.ts';
import { readJson } from '../documents/json-read.ts';
import { valueAt } from '../documents/json-value.ts';
import { locate, stateFolder } from '../engine/places.ts';
import type { Snapshot } from '../model/place.ts';
import { recordSchema, type SetupRecord } from '../model/record.ts';
import { emptyRecord, fromVersion1, isEmpty, RECORD_FILE, RECORD_VERSION } from '../plan/record.ts';

export function readRecord(
  place: Pick<Snapshot, 'root' | 'commonDir' | 'ownFolder' | 'home' | 'env' | 'disk'>,
): SetupRecord {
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
  const record = version === 1 ? { ...(value as object), own: [] } : value;
  const scope = place.ownFolder === stateFolder(place) ? 'global' : 'repository';
  const { issues } = safeParse(recordSchema(CLI_NAMES, scope), record, { abortEarly: true });
  // The input is kept, not the library's copy, as the order of its keys is part of the record's bytes.
  if (!issues && version === RECORD_VERSION) return record as unknown as SetupRecord;
  if (!issues && version === 1) return fromVersion1(record as unknown as SetupRecord);
  const field = String(issues?.[0].path?.[0].key ?? 'version');
  throw new Refusal(
    `${path}:${problem?.line ?? lineOf([field])}: the record is unreadable: ${problem?.cause ?? `"${field}" is damaged`}.`,
    'Restore it from a backup. Or delete its folder: what it listed then counts as yours, to remove by hand.',
  );
}

/** One line for each item or entry. Undefined once there is nothing to record. */
export function recordBytes(record: SetupRecord): Buffer | undefined {
  if (isEmpty(record)) return undefined;
  // hook/record.ts is quick because of this layout.
  const { version, items, scripts, ...rest } = record;
  const fields = Object.entries({ version, items, scripts, ...rest }).map(([key, value]) => {
    const rows = Array.isArray(value) && value.length > 0 && value.map((row) => `    ${JSON.stringify(row)}`);
    return `  "${key}": ${rows ? `[\n${rows.join(',\n')}\n  ]` : JSON.stringify(value)}`;
  });
  return Buffer.from(`{\n${fields.join(',\n')}\n}\n`);
}
