import { dirname, join } from 'node:path';
import type { Place } from '../../model/place.ts';
import { lastSet, readSettings, type SettingsFile } from '../settings-file.ts';
import { isListed } from '../trusted-folders.ts';

export const SETTINGS = '.gemini/settings.json';
export const POLICY = '.gemini/setup-cli.toml';
/** Gemini CLI reads it only while `policyPaths` is empty or names it. */
export const USER_POLICIES = '~/.gemini/policies';

export const homeOf = ({ env, home }: Place): string => env.GEMINI_CLI_HOME || home;

export const systemFolder = ({ platform }: Place): string =>
  ({ darwin: '/Library/Application Support/GeminiCli', win32: 'C:\\ProgramData\\gemini-cli' })[platform as string] ??
  '/etc/gemini-cli';

export const trustFile = (place: Place): string =>
  place.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(homeOf(place), '.gemini', 'trustedFolders.json');

/** In the order in which they are merged. Without `folder`, the project's file is left out. */
export function layersOf(place: Place, folder?: string): SettingsFile[] {
  const system = place.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(systemFolder(place), 'settings.json');
  const defaults = place.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json');
  const files = [defaults, join(homeOf(place), SETTINGS), ...(folder ? [join(folder, SETTINGS)] : []), system];
  return files.map((file) => readSettings(place, file));
}

export function isTrusted(place: Place, folder: string): boolean {
  const { GEMINI_RESTRICTED_MODE: restricted, GEMINI_CLI_TRUST_WORKSPACE: trusted } = place.env;
  if (restricted === 'true' || trusted === 'false') return false;
  const enabled = lastSet(layersOf(place), 'security', 'folderTrust', 'enabled').value ?? true;
  return trusted === 'true' || !enabled || isListed(place, trustFile(place), folder);
}
