import { emptyRecord, type Ledger, RECORD_FILE } from '../plan/record.ts';
import { readBytes } from './disk.ts';
import { locate, type Snapshot } from './snapshot.ts';

export function readRecord(place: Pick<Snapshot, 'root' | 'commonDir'>): Ledger {
  const bytes = readBytes(locate(place, RECORD_FILE), Infinity);
  return bytes ? JSON.parse(bytes.toString()) : emptyRecord();
}
