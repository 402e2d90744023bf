import { dirname, join, resolve } from 'node:path';
import { JSONC, readJson } from '../../documents/json-read.ts';
import { isObject, valueAt } from '../../documents/json-value.ts';
import type { Scope, Skipped } from '../../model/config.ts';
import type { JsonObject } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { upFrom } from '../../text/path.ts';
import { type Layer, parsedJson, skippedOver } from '../common/settings-file.ts';
import { markdownAgents } from './agents.ts';
import { userFolder } from './files.ts';
import { configMistake } from './schema.ts';

export const NO_START = 'OpenCode does not start';
export const PROJECT_OFF = 'OPENCODE_DISABLE_PROJECT_CONFIG';

const MANAGED: Record<string, string> = {
  darwin: '/Library/Application Support/opencode',
  win32: 'C:\\ProgramData\\opencode',
};

export const projectConfigOff = ({ env }: Place): boolean => /^(1|true)$/i.test(env[PROJECT_OFF] ?? '');

/** A place where OpenCode looks for a config file, or for agents and plugins. */
export interface Location {
  path: string;
  scope: Scope;
  kind: 'file' | 'variable' | 'folder';
  skipped?: Skipped;
}

/** Every place that a start in `place.cwd` reads, or that its user might think it does. Later ones win. */
export function locationsOf(place: Place): Location[] {
  const { cwd, checkout, root = checkout, env, home, platform, disk } = place;
  const files = (folder: string, scope: Scope, skipped?: Skipped): Location[] =>
    ['opencode.json', 'opencode.jsonc'].map((name) => ({ path: join(folder, name), scope, kind: 'file', skipped }));
  const whole = (path: string, scope: Scope, skipped?: Skipped): Location[] => [
    ...files(path, scope, skipped),
    { path, scope, kind: 'folder', skipped },
  ];
  const off: Skipped | undefined = projectConfigOff(place)
    ? { cause: 'overruled', why: `${PROJECT_OFF} is set. Unset it` }
    : undefined;
  const project = upFrom(cwd, checkout);
  const [homeFolder, given] = [
    join(home, '.opencode'),
    env.OPENCODE_CONFIG_DIR && resolve(cwd, env.OPENCODE_CONFIG_DIR),
  ];
  const ofProject = project.map((folder) => join(folder, '.opencode')).filter((folder) => folder !== homeFolder);
  const inWorktree: Skipped = {
    cause: 'unread',
    why: "OpenCode does not read the main checkout's files in a worktree. Apply the rules with --global, or install the hook with --hooks --global",
  };
  const ofMain =
    root && checkout && root !== checkout
      ? [...files(root, 'shared', inWorktree), ...files(join(root, '.opencode'), 'shared', inWorktree)].filter(
          ({ path }) => dirname(path) !== given && !disk.stat(join(checkout, path.slice(root.length))),
        )
      : [];
  const misnamed: Skipped = {
    cause: 'unread',
    why: 'OpenCode reads no file of that name. Move its keys to opencode.json',
  };
  return [
    ...ofMain,
    ...[
      'opencode.local.json',
      '.opencode/opencode.local.json',
      '.opencode/config.json',
      '.opencode/settings.json',
      '.opencode.json',
    ].map(
      (name): Location => ({ path: join(checkout ?? cwd, name), scope: 'shared', kind: 'file', skipped: misnamed }),
    ),
    { path: join(userFolder(place), 'config.json'), scope: 'user', kind: 'file' },
    ...files(userFolder(place), 'user'),
    ...(env.OPENCODE_CONFIG
      ? [{ path: resolve(cwd, env.OPENCODE_CONFIG), scope: 'environment', kind: 'file' } as const]
      : []),
    ...project.toReversed().flatMap((folder) => files(folder, 'shared', off)),
    { path: userFolder(place), scope: 'user', kind: 'folder' },
    ...ofProject.flatMap((folder) => whole(folder, 'shared', folder === given ? undefined : off)),
    ...whole(homeFolder, 'user'),
    ...(given && given !== homeFolder && !ofProject.includes(given) ? whole(given, 'environment') : []),
    { path: 'OPENCODE_CONFIG_CONTENT', scope: 'environment', kind: 'variable' },
    ...files(MANAGED[platform] ?? '/etc/opencode', 'managed'),
    { path: 'OPENCODE_PERMISSION', scope: 'environment', kind: 'variable' },
  ];
}

export const withVariables = (text: string, { env }: Place): string =>
  text.replace(/\{env:([^}]{1,200})\}/g, (_, name) => env[name] ?? '');

function jsonLayer(place: Place, { path: file, scope, kind, skipped }: Location): Layer[] {
  const variable = kind === 'variable' && place.env[file];
  const text = variable && (file === 'OPENCODE_PERMISSION' ? `{"permission":${variable}}` : variable);
  const bytes = kind === 'file' ? place.disk.read(file) : text && Buffer.from(text);
  if (!bytes) return [];
  // A variable may hold a secret, so `{env:X}` stays as written unless the file is no JSON with it.
  const written = parsedJson(bytes, file, JSONC);
  const document = written.problem ? readJson(Buffer.from(withVariables(String(bytes), place)), file, JSONC) : written;
  return [{ file, scope, skipped, ...document }];
}

function checked(layer: Layer, place: Place): Layer {
  const { value, skipped, lineOf } = layer;
  if (skipped) return { ...layer, problem: undefined };
  const mistake = configMistake(value, (text) => withVariables(text, place));
  const problem = layer.problem ?? (mistake && { ...mistake, line: lineOf(mistake.path) });
  return { ...layer, problem, skipped: skippedOver(problem, NO_START) };
}

/**
 * The files and variables that exist, without unread files that hold no rules. An agent in Markdown is given as the
 * config that would say the same.
 */
export const layersOf = (place: Place, locations: Location[]): Layer[] =>
  locations
    .flatMap((location) => (location.kind === 'folder' ? markdownAgents(place, location) : jsonLayer(place, location)))
    .filter(({ skipped, value }) => skipped?.cause !== 'unread' || valueAt(value, ['permission']) !== undefined)
    .map((layer) => checked(layer, place));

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
