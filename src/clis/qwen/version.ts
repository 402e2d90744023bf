import { isObject } from '../../documents/json-value.ts';
import { locate } from '../../engine/places.ts';
import type { Wanted } from '../../model/outcome.ts';
import type { Snapshot } from '../../model/place.ts';
import { readSettings } from '../common/settings-file.ts';
import { isFirstFormat, VERSION } from './files.ts';

/** The `$version` key. An older file gets none, since Qwen Code would no longer convert it at its next start. */
export function versionEntries(file: string, snapshot: Snapshot): Wanted[] {
  const { value } = readSettings(snapshot, locate(snapshot, file));
  const isOlder = isObject(value) && ('$version' in value ? value.$version !== VERSION : isFirstFormat(value));
  const reason = 'without it, Qwen Code rewrites the file';
  return isOlder ? [] : [{ file, kind: 'member', path: ['$version'], value: VERSION, reason }];
}
