import { dirname, join, resolve } from 'node:path';
import { membersOf, stringsIn, valueAt } from '../../documents/json-value.ts';
import { userFile } from '../../engine/places.ts';
import type { Scope, Skipped } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { absolute, shortPath, within } from '../../text/path.ts';
import { VARIABLE } from '../common/gemini-family.ts';
import { type Layer, lastSet, readSettings, type SettingsFile } from '../common/settings-file.ts';

export const SETTINGS = '.gemini/settings.json';
export const POLICY = '.gemini/setup-cli.toml';
/** Our file for `--global`. It is named in the user's `policyPaths`, which no project can switch off. */
export const USER_POLICY = `~/${POLICY}`;
/** Gemini CLI reads it only while `policyPaths` is empty or names it. */
export const USER_POLICIES = '~/.gemini/policies';

export const homeOf = ({ env, home }: Place): string => env.GEMINI_CLI_HOME || home;

/** The files for `--global`, as an entry names them. */
export const userFiles = (place: Place): { policy: string; settings: string } => ({
  policy: userFile(join(homeOf(place), POLICY), place),
  settings: userFile(join(homeOf(place), SETTINGS), place),
});

export const systemFolder = ({ platform }: Place): string =>
  ({ darwin: '/Library/Application Support/GeminiCli', win32: 'C:\\ProgramData\\gemini-cli' })[platform as string] ??
  '/etc/gemini-cli';

export const trustFile = (place: Place): string =>
  place.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(homeOf(place), '.gemini', 'trustedFolders.json');

export const readLayer = (place: Place, scope: Scope, file: string): Layer => ({ ...readSettings(place, file), scope });

/** In the order in which they are merged. Without `folder`, the project's file is left out. */
export function layersOf(place: Place, folder?: string): Layer[] {
  const system = place.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(systemFolder(place), 'settings.json');
  const defaults = place.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json');
  return [
    readLayer(place, 'managed', defaults),
    readLayer(place, 'user', join(homeOf(place), SETTINGS)),
    ...(folder && folder !== homeOf(place) ? [readLayer(place, 'shared', join(folder, SETTINGS))] : []),
    readLayer(place, 'managed', system),
  ];
}

/** Gemini CLI skips a system file that anyone but root could change. `paths` are the file and folders that it checks. */
export function whyInsecure({ disk, platform }: Place, paths: string[]): Skipped | undefined {
  const open = paths.find((path) => {
    const stat = disk.stat(disk.realpath(path) ?? path);
    return platform !== 'win32' && stat && (stat.uid !== 0 || (stat.mode & 0o022) !== 0);
  });
  return open === undefined ? undefined : { cause: 'unread', why: `${open} can be changed by others than root` };
}

/** For a list that adds up over the layers. */
export const listed = (layers: SettingsFile[], ...path: string[]): string[] => [
  ...new Set(layers.flatMap(({ value }) => stringsIn(valueAt(value, path)))),
];

/** For a key whose last value counts: why this layer's does not. */
export function replacement(layer: Layer, layers: Layer[], path: string[]): Skipped | undefined {
  const later = layers.slice(layers.indexOf(layer) + 1);
  const last = later.findLast(({ value, skipped }) => !skipped && valueAt(value, path) !== undefined);
  return last && { cause: 'overruled', why: `${path.join('.')} in ${last.file} replaces it` };
}

export function resolvePath(place: Place, path: string): string {
  const filled = path.replace(VARIABLE, (all, bare, braced, fallback) => place.env[bare ?? braced] ?? fallback ?? all);
  return absolute(filled.replace(/^%userprofile%/i, '~'), place.cwd, homeOf(place));
}

/** The longest entry that holds the folder decides, by its length as written. */
function levelOf(place: Place, folder: string): Json | undefined {
  const { value } = readSettings(place, trustFile(place));
  const [decisive] = membersOf(value)
    .filter(([path, level]) => {
      const top = level === 'TRUST_PARENT' ? dirname(path) : path;
      return within(place.disk.realpath(top) ?? top, folder) !== undefined;
    })
    .sort(([a], [b]) => resolve(b).length - resolve(a).length);
  return decisive?.[1];
}

export const NEVER_TRUSTED: Skipped = { cause: 'untrusted', why: 'Gemini CLI does not trust this folder' };

/** Why the settings of this folder are skipped, unless it is trusted. */
export function distrustOf(place: Place, folder: string): Skipped | undefined {
  const { GEMINI_RESTRICTED_MODE: restricted, GEMINI_CLI_TRUST_WORKSPACE: trusted } = place.env;
  const by = (cause: string): Skipped => ({ cause: 'overruled', why: `${cause} marks this folder as not trusted` });
  if (restricted === 'true') return by('GEMINI_RESTRICTED_MODE');
  if (trusted === 'false') return by('GEMINI_CLI_TRUST_WORKSPACE');
  if (trusted === 'true' || !(lastSet(layersOf(place), 'security', 'folderTrust', 'enabled').value ?? true))
    return undefined;
  const level = levelOf(place, folder);
  if (level === 'DO_NOT_TRUST') return by(shortPath(trustFile(place), place));
  return level === 'TRUST_FOLDER' || level === 'TRUST_PARENT' ? undefined : NEVER_TRUSTED;
}

export const isTrusted = (place: Place, folder: string): boolean => !distrustOf(place, folder);

/** Such a server's tools never prompt, whatever an ask rule says. */
export const trustsServer = (layers: SettingsFile[], server: string): boolean =>
  !!valueAt(lastSet(layers, 'mcpServers', server).value, ['trust']);
