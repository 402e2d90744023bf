import { JSONC } from '../../documents/json-read.ts';
import type { Place } from '../../model/place.ts';
import { lastSet, readSettings, type SettingsFile } from '../common/settings-file.ts';
import { userPath } from './files.ts';
import { layersAt } from './read-files.ts';

export const userDocument = (place: Place, name: string): SettingsFile =>
  readSettings(place, userPath(place, name), JSONC);

/** Where `disableAllHooks` is turned on. A project's stops every hook, and the user's only the user's. */
export function hooksSwitch(place: Place, withUsers = false): { file?: string; line?: number } | undefined {
  const { borrowed, settings } = layersAt(place, true);
  const [users = [], projects = []] = [true, false].map((isUsers) =>
    [...borrowed, ...settings].filter(({ scope, skipped }) => !skipped && (scope === 'user') === isUsers),
  );
  return [projects, ...(withUsers ? [users] : [])]
    .map((files) => lastSet(files, 'disableAllHooks'))
    .find(({ value }) => value === true);
}
