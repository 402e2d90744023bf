import type { KeyPath } from '../../documents/json-read.ts';
import { isObject } from '../../documents/json-value.ts';
import type { ConfigFile, Skipped, Source } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { SettingsFile } from './settings-file.ts';

/** A JSON settings file, with its part in a run. */
export interface Layer extends SettingsFile, ConfigFile {}

export const fileOf = ({ scope, file, skipped }: Layer): ConfigFile => ({ scope, file, ...(skipped && { skipped }) });

/** `reason` is why this one key does not count, in a file that does. */
export function sourceIn({ scope, file, skipped, lineOf }: Layer, path: KeyPath, reason?: Skipped): Source {
  const source: Source = { scope, file, line: () => lineOf(path) };
  if (skipped ?? reason) source.skipped = skipped ?? reason;
  return source;
}

export const membersOf = (value: Json | undefined): [string, Json][] => (isObject(value) ? Object.entries(value) : []);
export const elementsOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
