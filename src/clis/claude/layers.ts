import { dirname, join } from 'node:path';
import { oncePer } from '../../basics/collections.ts';
import { type Refusal, refusalIn } from '../../basics/errors.ts';
import { once } from '../../basics/remembering.ts';
import { elementsOf, valueAt } from '../../documents/json-value.ts';
import type { ReadOptions, Scope } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Disk, Place } from '../../model/place.ts';
import { EFFECTS, type Effect } from '../../model/rule.ts';
import { upFrom } from '../../text/path.ts';
import { type Layer, parsedJson, skippedOver } from '../common/settings-file.ts';
import { configFolder, LOCAL_SETTINGS, SHARED_SETTINGS, userSettings } from './files.ts';
import { problemIn } from './validity/index.ts';

/** A string in `permissions.<list>`, at `index`. */
export interface LayerRule {
  text: string;
  list: Effect;
  index: number;
  layer: ClaudeLayer;
}

/** One settings file that exists. With a `problem`, Claude Code ignores all of it. */
export interface ClaudeLayer extends Layer {
  /** The folder that a `/path` rule starts at. */
  anchor: string;
  /** Every rule written in it, in force or not: see `inForce`. */
  rules: LayerRule[];
  /** Why we could not read it. It then has no rules, though Claude Code may find some. */
  unreadable?: Refusal;
  /** Why its allow rules and extra folders are skipped: the folder is untrusted, and the file may be someone else's. */
  allowsSkipped?: 'shared' | 'tracked' | 'symlink';
  /** Managed settings say that only their own rules count. */
  overruled?: boolean;
}

export const isProject = ({ scope }: ClaudeLayer): boolean => scope === 'local' || scope === 'shared';

/** A project's file cannot turn the prompts off. */
export const ignoresMode = (layer: ClaudeLayer, mode: Json | undefined): boolean =>
  isProject(layer) && (mode === 'bypassPermissions' || mode === 'auto');

export const inForce = ({ list, layer }: LayerRule): boolean =>
  !layer.problem && !layer.overruled && !(list === 'allow' && layer.allowsSkipped);

export const lineOfRule = ({ layer, list, index }: LayerRule): number => layer.lineOf(['permissions', list, index]);

/** The value of a key in the strongest layer that is in force and sets it. */
export function setting(layers: ClaudeLayer[], path: string[]): { value: Json; layer: ClaudeLayer } | undefined {
  for (const layer of layers) {
    const value = layer.problem ? undefined : valueAt(layer.value, path);
    if (value !== undefined) return { value, layer };
  }
  return undefined;
}

/** It holds the history of every project, so it outgrows the limit for settings files. */
const MAX_STATE_BYTES = 256 * 1024 * 1024;

/** Whether the user has accepted Claude Code's trust dialog for this repository, or outside one, for a folder above. */
export function isTrusted(place: Place): boolean {
  let state: Json;
  try {
    const bytes = place.disk.read(join(configFolder(place) ?? place.home, '.claude.json'), MAX_STATE_BYTES);
    state = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return false;
  }
  const accepted = (folder: string): boolean => {
    const key = place.platform === 'win32' ? folder.replaceAll('\\', '/') : folder;
    return valueAt(state, ['projects', key, 'hasTrustDialogAccepted']) === true;
  };
  return upFrom(place.cwd, place.checkout).some(accepted) || (place.root !== undefined && accepted(place.root));
}

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/** Strongest first: a later drop-in overrides an earlier one, and all override the main file. */
function managedFiles({ disk, platform }: Place): string[] {
  const folder = MANAGED_FOLDERS[platform] ?? '/etc/claude-code';
  const dropIns = join(folder, 'managed-settings.d');
  const names = disk.list(dropIns).flatMap(({ name }) => (name.endsWith('.json') && name[0] !== '.' ? [name] : []));
  return [join(folder, 'managed-settings.json'), ...names.sort().map((name) => join(dropIns, name))].reverse();
}

/** The main checkout's local file reaches subfolders and worktrees, unless it is someone else's or the home folder's. */
function localFolders({ root, home, uid, disk }: Place, cwd: string): string[] {
  if (root === undefined || root === cwd || root === home) return [cwd];
  const foreign = uid !== undefined && (disk.stat(join(root, '.claude'))?.uid ?? uid) !== uid;
  return foreign ? [cwd] : [root, cwd];
}

const problemOnce = oncePer(problemIn);

function readLayer(place: Place, scope: Scope, file: string, anchor: string): ClaudeLayer | undefined {
  try {
    const bytes = place.disk.read(file);
    if (!bytes) return undefined;
    const document = parsedJson(bytes, file);
    // In a managed file, a wrong value costs only its own key.
    const problem = scope === 'managed' ? document.problem : problemOnce(document);
    const skipped = skippedOver(problem, 'Claude Code ignores the whole file');
    return withRules({
      scope,
      file,
      anchor,
      value: document.value,
      lineOf: document.lineOf,
      problem,
      skipped,
      rules: [],
    });
  } catch (error) {
    return { scope, file, anchor, value: undefined, lineOf: () => 1, rules: [], unreadable: refusalIn(error) };
  }
}

function withRules(layer: ClaudeLayer): ClaudeLayer {
  layer.rules = [];
  for (const list of EFFECTS) {
    elementsOf(valueAt(layer.value, ['permissions', list])).forEach((text, index) => {
      if (typeof text === 'string') layer.rules.push({ text, list, index, layer });
    });
  }
  return layer;
}

/** Why a file's grants wait for trust. */
export function needsTrust(
  { scope, file }: Pick<ClaudeLayer, 'scope' | 'file'>,
  place: Place,
): ClaudeLayer['allowsSkipped'] {
  if (scope !== 'local') return scope === 'shared' ? 'shared' : undefined;
  if (place.tracked.has(file)) return 'tracked';
  return [file, dirname(file)].some((path) => place.disk.stat(path)?.kind === 'link') ? 'symlink' : undefined;
}

const grantsSomething = ({ rules, value }: ClaudeLayer): boolean =>
  rules[0]?.list === 'allow' || valueAt(value, ['permissions', 'additionalDirectories']) !== undefined;

function loadLayers(place: Place, cwd: string): ClaudeLayer[] {
  const user = userSettings(place);
  const shared = join(cwd, SHARED_SETTINGS);
  const layers = [
    ...managedFiles(place).map((file) => readLayer(place, 'managed', file, cwd)),
    ...localFolders(place, cwd).map((folder) => readLayer(place, 'local', join(folder, LOCAL_SETTINGS), cwd)),
    shared === user ? undefined : readLayer(place, 'shared', shared, cwd),
    readLayer(place, 'user', user, dirname(user)),
  ].filter((layer) => layer !== undefined);
  const managed = layers.filter(({ scope }) => scope === 'managed');
  if (setting(managed, ['allowManagedPermissionRulesOnly'])?.value === true)
    for (const layer of layers) if (layer.scope !== 'managed') layer.overruled = true;
  return layers;
}

const loadedFrom = oncePer((_: Disk) => new Map<string, ClaudeLayer[]>());

/** As if trusted: a grant that waits for trust is one dialog away from being in force, and the trust file can be large. */
export function trustedLayers(place: Place, cwd: string): ClaudeLayer[] {
  const { disk, root, home, uid, platform } = place;
  const key = [cwd, root, home, uid, platform, configFolder(place)].join('\0');
  const layers = loadedFrom(disk).get(key) ?? loadLayers(place, cwd);
  loadedFrom(disk).set(key, layers);
  return layers;
}

/** Every settings file that Claude Code reads when it starts in `place.cwd`, strongest first. Never throws for a file. */
export function readLayers(place: Place, { trusted }: ReadOptions = {}): ClaudeLayer[] {
  const isWaiting = once(() => !isTrusted(place));
  return trustedLayers(place, place.cwd).map((layer) => {
    const allowsSkipped = !trusted && grantsSomething(layer) && needsTrust(layer, place);
    return allowsSkipped && isWaiting() ? withRules({ ...layer, allowsSkipped }) : layer;
  });
}

/** The files whose authors would expect a run in `place.cwd` to read them, though it does not. */
export function unreadLayers(place: Place, read: ClaudeLayer[]): ClaudeLayer[] {
  const { cwd, checkout = cwd, root = checkout } = place;
  const candidates: [Scope, string, string][] = [
    ['local', join(root, LOCAL_SETTINGS), 'another user owns its folder, so only a run that starts beside it reads it'],
    ['local', join(checkout, LOCAL_SETTINGS), 'only a run that starts at the top of this worktree reads it'],
    ['shared', join(checkout, SHARED_SETTINGS), 'Claude Code reads the shared file only in the folder where it starts'],
  ];
  const seen = new Set(read.map(({ file }) => file));
  return candidates.flatMap(([scope, file, why]) => {
    const layer = seen.has(file) ? undefined : readLayer(place, scope, file, dirname(dirname(file)));
    seen.add(file);
    return layer && !layer.unreadable ? Object.assign(layer, { skipped: { cause: 'unread' as const, why } }) : [];
  });
}
