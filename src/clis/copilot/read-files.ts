import { isAbsolute, join, resolve } from 'node:path';
import { JSONC } from '../../documents/json-read.ts';
import { isObject, membersOf, stringsIn, valueAt } from '../../documents/json-value.ts';
import type { Scope, Skipped } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { within } from '../../text/path.ts';
import { type Layer, readSettings, type SettingsFile } from '../common/settings-file.ts';
import { SETTINGS_FILES, userPath } from './files.ts';

/** The files that exist, by what they hold. */
export interface CopilotFiles {
  /** The user's, then the project's. The last that sets a key wins. */
  settings: Layer[];
  /** Claude Code's settings, of which Copilot takes the hooks and plugins. */
  borrowed: Layer[];
  hooks: Layer[];
  servers: Layer[];
  approvals: Layer[];
  trusted: boolean;
}

const camelCase = (key: string): string =>
  key
    .replace(/(?<=[a-z])[A-Z]/g, '_$&')
    .toLowerCase()
    .replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());

/** A setting as a file spells it. Copilot also takes `disable_all_hooks` or `DisableAllHooks`, and the last one wins. */
export const keyIn = ({ value }: SettingsFile, name: string): string =>
  membersOf(value).findLast(([key]) => camelCase(key) === name)?.[0] ?? name;

export const settingIn = (file: SettingsFile, name: string): Json | undefined =>
  valueAt(file.value, [keyIn(file, name)]);

/** A file with each setting under its usual name. */
export const respelled = (layer: Layer): Layer => ({
  ...layer,
  value: Object.fromEntries(membersOf(layer.value).map(([key, value]) => [camelCase(key), value])),
  lineOf: (path) => layer.lineOf(path.map((step, at) => (at === 0 ? keyIn(layer, String(step)) : step))),
});

const isList = (value: Json): boolean => Array.isArray(value) && value.every((it) => typeof it === 'string');
const TYPES: Record<string, [fits: (value: Json) => boolean, kind: string]> = {
  deniedUrls: [isList, 'a list of strings'],
  hookDirectories: [isList, 'a list of strings'],
  disabledMcpServers: [isList, 'a list of strings'],
  disableAllHooks: [(value) => typeof value === 'boolean', 'true or false'],
  hooks: [isObject, 'an object'],
};

/** What makes Copilot drop a whole file. */
function flawOf(file: SettingsFile, scope: Scope): string | undefined {
  const { problem, hasBom } = file;
  if (problem) return `it holds ${problem.cause}`;
  if (scope === 'user') return undefined;
  if (hasBom) return 'it starts with a byte order mark';
  const [wrong] = Object.entries(TYPES).filter(([key, [fits]]) => {
    const given = settingIn(file, key);
    return given !== undefined && given !== null && !fits(given);
  });
  return wrong && `${wrong[0]} is not ${wrong[1][1]}`;
}

export function layersAt(place: Place, assumeTrust: boolean): CopilotFiles {
  const { cwd, disk, platform } = place;
  const top = place.checkout ?? cwd;
  const open = (scope: Scope, file: string, reason?: Skipped): Layer[] => {
    if (!disk.read(file)) return [];
    const document = readSettings(place, file, scope === 'user' ? JSONC : {});
    const flaw = flawOf(document, scope);
    const skipped: Skipped | undefined = flaw
      ? { cause: 'invalid', why: `${flaw}, so Copilot drops the file` }
      : reason;
    return [{ scope, ...document, skipped }];
  };
  const user = (name: string): Layer[] => open('user', userPath(place, name));
  const jsonIn = (folder: string): string[] =>
    disk
      .list(folder)
      .flatMap(({ name, kind }) => (name.endsWith('.json') && kind !== 'folder' ? join(folder, name) : []));

  const [state, own] = [user('config.json'), user('settings.json')];
  const caseless = (path: string): string => (platform === 'win32' ? path.toLowerCase() : path);
  // A worktree has the trust of its main checkout.
  const holdsUs = (folder: string): boolean =>
    isAbsolute(folder) &&
    [cwd, place.root ?? cwd].some(
      (it) => within(caseless(disk.realpath(folder) ?? folder), caseless(it)) !== undefined,
    );
  const trusted =
    assumeTrust ||
    ['trustedFolders', 'trusted_folders'].some((key) => stringsIn(valueAt(state[0]?.value, [key])).some(holdsUs));
  const untrusted: Skipped | undefined = trusted
    ? undefined
    : { cause: 'untrusted', why: 'Copilot does not trust this folder' };
  const project = (file: string): Layer[] =>
    open(file.endsWith('.local.json') ? 'local' : 'shared', resolve(top, file), untrusted);

  const borrowed = SETTINGS_FILES.filter((name) => name.startsWith('.claude/')).flatMap(project);
  const settings = [...state, ...own, ...SETTINGS_FILES.filter((name) => name.startsWith('.github/')).flatMap(project)];
  const hookFolders = settings.flatMap((layer) =>
    layer.skipped?.cause === 'invalid' ? [] : stringsIn(settingIn(layer, 'hookDirectories')),
  );
  return {
    settings,
    borrowed,
    hooks: [
      ...jsonIn(userPath(place, 'hooks')).flatMap((file) => open('user', file)),
      ...[...new Set(['.github/hooks', ...hookFolders].map((it) => resolve(top, it)))].flatMap(jsonIn).flatMap(project),
    ],
    servers: [
      ...user('mcp-config.json'),
      ...[...new Set([join(cwd, '.mcp.json'), join(top, '.mcp.json')]), '.github/mcp.json', '.github/lsp.json'].flatMap(
        project,
      ),
    ],
    approvals: user('permissions-config.json'),
    trusted,
  };
}

export const switchIn = (layer: Layer): Json | undefined => settingIn(layer, 'disableAllHooks');

/** The file that has the last word on `disableAllHooks`, among the user's or among the project's. */
export const lastSwitch = ({ borrowed, settings }: CopilotFiles, isUsers: boolean): Layer | undefined =>
  [...borrowed, ...settings].findLast(
    (layer) => (layer.scope === 'user') === isUsers && !layer.skipped && typeof switchIn(layer) === 'boolean',
  );

/**
 * The file that stops a project's hooks, or the user's. A project's switch stops every hook. The user's is taken to stop
 * the user's hooks even where a project says `false`, as that is not known to undo it.
 */
export const hooksOffIn = (files: CopilotFiles, forUsersHooks: boolean): Layer | undefined =>
  [lastSwitch(files, false), lastSwitch(files, forUsersHooks)].find((layer) => layer && switchIn(layer));
