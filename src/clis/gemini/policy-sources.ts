import { dirname, join } from 'node:path';
import { groupBy } from '../../basics/collections.ts';
import type { ConfigFile, Scope, Skipped } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import { within } from '../../text/path.ts';
import type { Layer } from '../common/settings-file.ts';
import { TIERS } from './config.ts';
import {
  homeOf,
  listed,
  POLICY,
  resolvePath,
  SETTINGS,
  systemFolder,
  USER_POLICIES,
  USER_POLICY,
  whyInsecure,
} from './files.ts';
import { policyFilesAt } from './policy-file.ts';

export interface PolicySource extends ConfigFile {
  tier: number;
}

const unnamedIn = (settings: string, path: string): Skipped => ({
  cause: 'unread',
  why: `policyPaths in ${settings} does not name it`,
  // Without the first, the list would switch off the user's own policies.
  remedy: `List "${USER_POLICIES}" and then "${path}" in policyPaths there, or remove the file.`,
});
const REPLACED: Skipped = {
  cause: 'overruled',
  why: `policyPaths replaces ${USER_POLICIES}; add that folder to the list, first`,
};
const OUTRANKED: Skipped = { cause: 'overruled', why: 'system policies replace adminPolicyPaths' };

/** The folders whose project files someone may expect to hold here. A worktree's copy stands for the original. */
export function projectFolders({ cwd, checkout = cwd, root = cwd, disk }: Place): string[] {
  const text = (folder: string): string =>
    `${disk.read(join(folder, SETTINGS))} ${disk.stat(join(folder, POLICY))?.kind}`;
  const folders = [...new Set([cwd, checkout, root])];
  return folders.filter((folder, index) => folders.slice(0, index).every((other) => text(other) !== text(folder)));
}

function scopeOf(file: string, place: Place): Scope {
  const isIn = (folder: string | undefined): boolean => folder !== undefined && within(folder, file) !== undefined;
  if (isIn(systemFolder(place))) return 'managed';
  if (isIn(join(homeOf(place), '.gemini')) || ![place.cwd, place.checkout, place.root].some(isIn)) return 'user';
  return file.endsWith(join(POLICY)) ? 'local' : 'shared';
}

/** Every policy file, those in force first and in the order of loading. `paths` stands in for `policyPaths`. */
export function policySources(place: Place, layers: Layer[], paths?: string[]): PolicySource[] {
  const at = (paths: string[], tier: number, skipped?: Skipped, cwd = place.cwd): PolicySource[] =>
    paths
      .flatMap((path) => policyFilesAt(place, resolvePath({ ...place, cwd }, path)))
      .map((file) => ({ file, scope: scopeOf(file, place), tier, skipped }));
  const inForce = layers.filter(({ skipped }) => !skipped);
  const named = paths ?? listed(inForce, 'policyPaths');
  const systemPolicies = join(systemFolder(place), 'policies');
  const system = at([systemPolicies], TIERS.admin, whyInsecure(place, [systemPolicies]));
  const extensions = join(homeOf(place), '.gemini', 'extensions');
  const sources = [
    ...system,
    ...at(listed(inForce, 'adminPolicyPaths'), TIERS.admin, system.length > 0 ? OUTRANKED : undefined),
    ...at(named, TIERS.user),
    ...at([USER_POLICIES], TIERS.user, named.length > 0 ? REPLACED : undefined),
    ...at(
      place.disk.list(extensions).map(({ name }) => join(extensions, name, 'policies')),
      TIERS.extension,
    ),
    ...layers.flatMap((layer) => {
      const cwd = layer.scope === 'shared' ? dirname(dirname(layer.file)) : place.cwd;
      const under = (key: string, tier: number): PolicySource[] => at(listed([layer], key), tier, layer.skipped, cwd);
      return layer.skipped ? [...under('adminPolicyPaths', TIERS.admin), ...under('policyPaths', TIERS.user)] : [];
    }),
    ...at([USER_POLICY], TIERS.user, unnamedIn(`~/${SETTINGS}`, USER_POLICY)),
    ...projectFolders(place).flatMap((cwd) =>
      ['.gemini/policies', POLICY].flatMap((path) => at([path], TIERS.user, unnamedIn(SETTINGS, path), cwd)),
    ),
  ];
  return Array.from(groupBy(sources, ({ file }) => file).values(), ([first]) => first as PolicySource);
}
