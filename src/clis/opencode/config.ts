import { dirname, join } from 'node:path';
import { JSONC, readJson } from '../../documents/json-read.ts';
import { isObject } from '../../documents/json-value.ts';
import type { Json, JsonObject } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import type { SettingsFile } from '../settings-file.ts';

export const CONFIG = '.opencode/opencode.jsonc';

const MANAGED: Record<string, string> = {
  darwin: '/Library/Application Support/opencode',
  win32: 'C:\\ProgramData\\opencode',
};

export const projectConfigOff = ({ env }: Place): boolean =>
  /^(1|true)$/i.test(env.OPENCODE_DISABLE_PROJECT_CONFIG ?? '');

const userFolder = ({ env, home }: Place): string => join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode');

const upFrom = (folder: string, top: string): string[] =>
  folder === top || folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder), top)];

/** Where it looks for config files and agents, after the user's folder. */
const laterFolders = ({ home, env }: Place, project: string[]): string[] => [
  ...new Set([
    ...[...project, home].map((folder) => join(folder, '.opencode')),
    ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : []),
  ]),
];

export const agentFolders = (place: Place, top: string): string[] =>
  [userFolder(place), ...laterFolders(place, [top])].flatMap((folder) =>
    ['agent', 'agents', 'mode', 'modes'].map((name) => join(folder, name)),
  );

/** Every config that a start in `folder` merges, in order. One from the environment has its variable's name as `file`. */
export function layersOf(place: Place, folder: string, top: string): SettingsFile[] {
  const { env, disk, platform } = place;
  const parse = (file: string, text: string): SettingsFile => {
    const filled = text.replace(/\{env:([^}]{1,200})\}/g, (_, name) => env[name] ?? '');
    return { file, hasBom: false, ...readJson(Buffer.from(filled), file, JSONC) };
  };
  const read = (file: string): SettingsFile => parse(file, disk.read(file)?.toString() ?? '');
  const pair = (folder: string): string[] => [join(folder, 'opencode.json'), join(folder, 'opencode.jsonc')];
  const project = projectConfigOff(place) ? [] : upFrom(folder, top);
  const files = [
    join(userFolder(place), 'config.json'),
    ...pair(userFolder(place)),
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ...[...project.toReversed(), ...laterFolders(place, project)].flatMap(pair),
  ];
  return [
    ...files.map(read),
    parse('OPENCODE_CONFIG_CONTENT', env.OPENCODE_CONFIG_CONTENT ?? ''),
    ...pair(MANAGED[platform] ?? '/etc/opencode').map(read),
    parse('OPENCODE_PERMISSION', env.OPENCODE_PERMISSION ? `{"permission":${env.OPENCODE_PERMISSION}}` : ''),
  ];
}

export const objectOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});

/** As OpenCode does it: a key keeps its first position, and takes the last value. */
export const merge = (a: JsonObject, b: JsonObject): JsonObject => ({
  ...a,
  ...Object.fromEntries(
    Object.entries(b).map(([key, value]) => {
      const old = a[key];
      return [key, isObject(old) && isObject(value) ? merge(old, value) : value];
    }),
  ),
});
