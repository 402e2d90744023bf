import { dirname, join } from 'node:path';
import type { Place } from '../../model/place.ts';
import { absolute } from '../../text/path.ts';
import { lastSet, readSettings, type SettingsFile } from '../settings-file.ts';
import { isListed } from '../trusted-folders.ts';

export const SETTINGS = '.qwen/settings.json';
export const VERSION = 4;

const SYSTEM_FOLDERS: Record<string, string> = {
  darwin: '/Library/Application Support/QwenCode',
  win32: 'C:\\ProgramData\\qwen-code',
};

const userFolder = ({ env, home, cwd }: Place): string => absolute(env.QWEN_HOME || '~/.qwen', cwd, home);

const systemFile = ({ env, platform }: Place): string =>
  env.QWEN_CODE_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDERS[platform] ?? '/etc/qwen-code', 'settings.json');

export const defaultsFile = (place: Place): string =>
  place.env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || join(dirname(systemFile(place)), 'system-defaults.json');

export const trustFile = (place: Place): string =>
  place.env.QWEN_CODE_TRUSTED_FOLDERS_PATH || join(userFolder(place), 'trustedFolders.json');

/** In the order in which they are merged. Without `folder`, the project's file is left out. */
export const layersOf = (place: Place, folder?: string): SettingsFile[] =>
  [
    defaultsFile(place),
    join(userFolder(place), 'settings.json'),
    ...(folder ? [join(folder, SETTINGS)] : []),
    systemFile(place),
  ].map((file) => readSettings(place, file));

export const isTrusted = (place: Place, folder: string): boolean =>
  !lastSet(layersOf(place), 'security', 'folderTrust', 'enabled').value || isListed(place, trustFile(place), folder);

/** The variable that makes Qwen Code skip all settings, if one is set. */
export const settingsOff = ({ env }: Place): string | undefined =>
  ['QWEN_CODE_SIMPLE', 'QWEN_CODE_SAFE_MODE'].find((name) => /^(1|true|yes|on)$/i.test(env[name]?.trim() ?? ''));
