import { dirname, join, resolve } from 'node:path';
import { isObject, membersOf } from '../../documents/json-value.ts';
import { locate } from '../../engine/places.ts';
import type { Scope } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Wanted } from '../../model/outcome.ts';
import type { Place, Snapshot } from '../../model/place.ts';
import { absolute, within } from '../../text/path.ts';
import { type Layer, lastSet, readSettings } from '../common/settings-file.ts';

export const SETTINGS = '.qwen/settings.json';
export const VERSION = 4;
export const MODE_KEY = ['tools', 'approvalMode'];

const SYSTEM_FOLDERS: Record<string, string> = {
  darwin: '/Library/Application Support/QwenCode',
  win32: 'C:\\ProgramData\\qwen-code',
};

const userFolder = ({ env, home, cwd }: Place): string => absolute(env.QWEN_HOME || '~/.qwen', cwd, home);

export const userSettingsFile = (place: Place): string => join(userFolder(place), 'settings.json');

const systemFile = ({ env, platform }: Place): string =>
  env.QWEN_CODE_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDERS[platform] ?? '/etc/qwen-code', 'settings.json');

export const defaultsFile = (place: Place): string =>
  place.env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || join(dirname(systemFile(place)), 'system-defaults.json');

export const trustFile = (place: Place): string =>
  place.env.QWEN_CODE_TRUSTED_FOLDERS_PATH || join(userFolder(place), 'trustedFolders.json');

/** In the order in which they are merged. Without `folder`, the project's file is left out. */
export function layersOf(place: Place, folder?: string): Layer[] {
  const layer = (scope: Scope, file: string): Layer => ({ scope, ...readSettings(place, file) });
  return [
    layer('managed', defaultsFile(place)),
    layer('user', userSettingsFile(place)),
    ...(folder && folder !== place.home ? [layer('shared', join(folder, SETTINGS))] : []),
    layer('managed', systemFile(place)),
  ];
}

/** Top-level keys of the first format that bear on what the agent may do, or are common in it. */
const OLD_KEYS =
  /^(?:(?:allowed|core|exclude)Tools|(?:allow|exclude)MCPServers|approvalMode|autoAccept|sandbox|folderTrust\w*|includeDirectories|excludedProjectEnvVars|\w+AuthType|model|theme|contextFileName|usageStatisticsEnabled|fileFiltering|checkpointing|contentGenerator|vimMode|preferredEditor|maxSessionTurns|sessionTokenLimit|tavilyApiKey|disable(?!AllHooks)[A-Z]\w+|(?:hide|show|skip|use|enable)[A-Z]\w+|\w+Command)$/;

/** Qwen Code converts such a file's flat keys at its next start. In any other file it ignores them. */
export const isFirstFormat = (value: Json | undefined): boolean =>
  isObject(value) &&
  !(typeof value.$version === 'number' && value.$version >= 2) &&
  Object.entries(value).some(([key, it]) => OLD_KEYS.test(key) && !(key === 'model' && isObject(it)));

export function usesTrust(place: Place): boolean {
  const layers = layersOf(place);
  const flat = layers.filter(({ value }) => isFirstFormat(value));
  return Boolean(lastSet(layers, 'security', 'folderTrust', 'enabled').value ?? lastSet(flat, 'folderTrust').value);
}

export const isTrusted = (place: Place, folder: string): boolean => trustOf(place, folder) === true;

/** The deepest listed folder that holds this one decides, and an untrusted one wins a tie. Undefined if none is listed. */
export function trustOf(place: Place, folder: string): boolean | undefined {
  if (!usesTrust(place)) return true;
  const [decisive] = membersOf(readSettings(place, trustFile(place)).value)
    .filter(([, level]) => level === 'TRUST_FOLDER' || level === 'TRUST_PARENT' || level === 'DO_NOT_TRUST')
    .map(([path, level]) => {
      const listed = resolve(place.cwd, level === 'TRUST_PARENT' ? dirname(path) : path);
      return { path: place.disk.realpath(listed) ?? listed, trusted: level !== 'DO_NOT_TRUST' };
    })
    .filter(({ path }) => within(path, folder) !== undefined)
    .sort((a, b) => b.path.length - a.path.length || Number(a.trusted) - Number(b.trusted));
  return decisive?.trusted;
}

/** The variable that makes Qwen Code skip all settings, if one is set. */
export const settingsOff = ({ env }: Place): string | undefined =>
  ['QWEN_CODE_SIMPLE', 'QWEN_CODE_SAFE_MODE'].find((name) => /^(1|true|yes|on)$/i.test(env[name]?.trim() ?? ''));

/** The `$version` key. An older file gets none, since Qwen Code would no longer convert it at its next start. */
export function versionEntries(file: string, snapshot: Snapshot): Wanted[] {
  const { value } = readSettings(snapshot, locate(snapshot, file));
  const isOlder = isObject(value) && ('$version' in value ? value.$version !== VERSION : isFirstFormat(value));
  const reason = 'without it, Qwen Code rewrites the file';
  return isOlder ? [] : [{ file, kind: 'member', path: ['$version'], value: VERSION, reason }];
}
