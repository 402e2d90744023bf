import { JSONC } from '../../documents/json-read.ts';
import { stringsIn, valueAt } from '../../documents/json-value.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { digest } from '../../text/digest.ts';
import { readSettings, type SettingsFile } from '../common/settings-file.ts';
import { HOOK_LIST, userPath } from './files.ts';
import { hooksOffIn, keyIn, layersAt, settingIn } from './read-files.ts';

export const userDocument = (place: Place, name: string): SettingsFile =>
  readSettings(place, userPath(place, name), JSONC);

type Where = { file: string; line?: number };

const whereIs = (document: SettingsFile, name: string): Where => ({
  file: document.file,
  line: document.lineOf([keyIn(document, name)]),
});

/** Where `disableAllHooks` is turned on, once the folder is trusted. */
export function hooksSwitch(place: Place, forUsersHooks = false): Where | undefined {
  const off = hooksOffIn(layersAt(place, true), forUsersHooks);
  return off && whereIs(off, 'disableAllHooks');
}

/** How `disabledHooks` names a hook of our shape: by a hash of its event and its content, whichever file declares it. */
export function disableKey(hook: Json): string {
  const [type, bash, powershell, timeoutSec] = ['type', 'bash', 'powershell', 'timeoutSec'].map((key) =>
    valueAt(hook, [key]),
  );
  return digest(`${HOOK_LIST[1]}\0${JSON.stringify({ type, bash, powershell, timeoutSec })}`).slice('sha256:'.length);
}

/** Where `disabledHooks` names each of these hooks. Only the user's settings.json counts, and for a repository's too. */
export function listedAsDisabled(hooks: Json[], place: Place): (Where & { key: string }) | undefined {
  const settings = userDocument(place, 'settings.json');
  const listed = stringsIn(settingIn(settings, 'disabledHooks'));
  const keys = listed.length > 0 ? hooks.map(disableKey) : [];
  const [key] = keys;
  return key && keys.every((one) => listed.includes(one)) ? { ...whereIs(settings, 'disabledHooks'), key } : undefined;
}
