import { dirname, isAbsolute, join } from 'node:path';
import { stringsIn, valueAt } from '../../documents/json-value.ts';
import type { NativeRule } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import type { Mode } from '../../model/policy.ts';
import { globMatches, namesOf } from '../../text/glob.ts';
import { absolute } from '../../text/path.ts';
import type { Layer } from '../common/settings-file.ts';
import { keysAt, modelReviewer, type TomlConfig, type TomlValue } from './config.ts';

export type SandboxKind = 'read-only' | 'workspace-write' | 'danger-full-access';

/** What the sandbox lets a command do with a path and all that is in it. */
export interface PathAccess {
  /** Absolute. For a deny it may be a glob. */
  path: string;
  access: 'read' | 'write' | 'deny';
  rule?: NativeRule;
}

export interface Sandbox {
  kind: SandboxKind;
  /** The setting that chose it. */
  chosen?: TomlValue;
  /** The permission profile in use, after those that it extends. */
  profiles: string[];
  /** The most specific decides. */
  paths: PathAccess[];
  network: boolean;
  /** `untrusted` prompts for everything, and `never` refuses what would prompt. */
  approval: 'on-request' | 'untrusted' | 'never';
  /** A model answers the prompts. */
  reviewed: boolean;
}

const BUILT_IN_PROFILES: Record<string, SandboxKind> = {
  ':read-only': 'read-only',
  ':workspace': 'workspace-write',
  ':danger-full-access': 'danger-full-access',
};

/** What `run` makes of each mode. */
const MODES: Record<Mode, Partial<Sandbox>> = {
  default: { kind: 'read-only', approval: 'on-request' },
  plan: { kind: 'read-only', approval: 'on-request' },
  acceptEdits: { kind: 'workspace-write', approval: 'on-request' },
  dontAsk: { approval: 'never' },
  auto: { kind: 'workspace-write', approval: 'on-request', reviewed: true },
  bypassPermissions: { kind: 'danger-full-access', approval: 'never' },
};

/** A profile after those that it extends, starting with a built-in one if there is one. */
function lineageOf(config: TomlConfig, name: string, layer?: Layer): string[] {
  const names = [name];
  for (let parent: unknown = name; typeof parent === 'string' && names.length < 50; ) {
    const path: string[] = ['permissions', parent, 'extends'];
    parent = config.setting(...path)?.value ?? valueAt(layer?.value, path);
    if (typeof parent === 'string') names.unshift(parent);
  }
  return names;
}

/** `layer` is a file that Codex may not heed yet. */
export const kindOfProfile = (config: TomlConfig, name: string, layer?: Layer): SandboxKind =>
  (valueAt(BUILT_IN_PROFILES, lineageOf(config, name, layer).slice(0, 1)) as SandboxKind | undefined) ?? 'read-only';

/** A relative folder in a file starts at that file's own folder. */
export const folderIn = ({ file }: Pick<Layer, 'file'>, path: string, { home }: Place): string =>
  absolute(path, dirname(file), home);

function workspacePaths(config: TomlConfig, profiles: string[], place: Place): PathAccess[] {
  const option = (key: string): TomlValue | undefined =>
    profiles.length > 0 ? undefined : config.setting('sandbox_workspace_write', key);
  const extra = option('writable_roots');
  const temporary = [
    ...(option('exclude_slash_tmp')?.value || place.platform === 'win32' ? [] : ['/tmp']),
    ...(option('exclude_tmpdir_env_var')?.value ? [] : stringsIn(place.env.TMPDIR).filter(isAbsolute)),
  ];
  const ofProfiles = profiles.flatMap((name) =>
    keysAt(config, 'permissions', name, 'workspace_roots')
      .filter((path) => config.setting('permissions', name, 'workspace_roots', path)?.value === true)
      .map((path) => absolute(path, place.cwd, place.home)),
  );
  const roots = [
    place.cwd,
    ...ofProfiles,
    ...(extra ? stringsIn(extra.value).map((path) => folderIn(extra, path, place)) : []),
  ];
  return [...roots, ...temporary].flatMap((path): PathAccess[] => [
    { path, access: 'write' },
    ...['.git', '.codex', '.agents'].map((name): PathAccess => ({ path: join(path, name), access: 'read' })),
  ]);
}

/** The entry that decides for a path: the deepest, and of two that are as deep, deny, then write, then read. */
export function pathAccessAt({ paths }: Sandbox, path: string): PathAccess | undefined {
  const names = namesOf(path);
  let best: { entry?: PathAccess; rank: number } = { rank: -1 };
  for (const entry of paths) {
    const own = namesOf(entry.path);
    const isGlob = entry.access === 'deny' && /[*?[]/.test(entry.path);
    if (isGlob ? !globMatches(own.join('/'), names) : own.some((name, index) => name !== names[index])) continue;
    const rank = isGlob ? Infinity : own.length * 3 + ['read', 'write', 'deny'].indexOf(entry.access);
    if (rank >= best.rank) best = { entry, rank };
  }
  return best.entry;
}

/** Without the entries of its profile. */
export function sandboxOf(config: TomlConfig, place: Place, mode?: Mode): Sandbox {
  const [legacy, profile] = [config.setting('sandbox_mode'), config.setting('default_permissions')];
  const rank = (found?: TomlValue): number => (found ? config.layers.indexOf(found.layer) : -1);
  const flags = mode ? MODES[mode] : {};
  const chosen = flags.kind ? undefined : rank(legacy) > rank(profile) ? legacy : profile;
  const name = chosen && chosen === profile ? String(chosen.value) : undefined;
  const profiles = name === undefined ? [] : lineageOf(config, name);
  const byDefault = config.trust ? 'workspace-write' : 'read-only';
  const kind =
    flags.kind ?? (name === undefined ? ((chosen?.value as SandboxKind) ?? byDefault) : kindOfProfile(config, name));
  const network =
    profiles.length > 0
      ? profiles.map((name) => config.setting('permissions', name, 'network', 'enabled')).findLast(Boolean)
      : kind === 'workspace-write' && config.setting('sandbox_workspace_write', 'network_access');
  const policy = config.setting('approval_policy')?.value ?? config.trust;
  return {
    kind,
    chosen,
    profiles,
    paths: kind === 'workspace-write' ? workspacePaths(config, profiles, place) : [],
    network: kind === 'danger-full-access' || (network ? network.value === true : false),
    approval: policy === 'never' || policy === 'untrusted' ? policy : 'on-request',
    reviewed: modelReviewer(config) !== undefined,
    ...flags,
  };
}
