import { once } from '../../basics/remembering.ts';
import type { Config, ReadOptions } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import { readOnce } from '../common/read-once.ts';
import { fileOf, type Layer, lastSet } from '../common/settings-file.ts';
import { type Location, layersOf, locationsOf } from './config.ts';
import { type Judge, judgeOf } from './judge.ts';
import { toolsNamedBy } from './keys.ts';
import { type MergedRules, type PermissionRule, readRules } from './rules.ts';
import { liftedPrompts, programsIn, settingsIn } from './settings.ts';

export interface OpenCodeConfig extends Config, Omit<MergedRules, 'all'> {
  rules: PermissionRule[];
  locations: Location[];
  layers: Layer[];
  /** The agent that a run starts with. */
  agent: string;
  judge: Judge;
  /** A tool whose last rule denies everything is not offered to the model at all. */
  hasNoShell: boolean;
}

export const read = readOnce((place, options) => readFrom(locationsOf(place), place, options));

export function readFrom(locations: Location[], place: Place, { mode }: ReadOptions = {}): OpenCodeConfig {
  const layers = layersOf(place, locations);
  const chosen = lastSet(
    layers.filter(({ skipped }) => !skipped),
    'default_agent',
  );
  const agent = mode === 'plan' ? mode : String(chosen.value ?? 'build');
  const { all, top, agents } = readRules(layers, agent, place);
  const inForce = [...top, ...(agents.get(agent) ?? [])];
  const judge = judgeOf(inForce, agent, place);
  const lastForShell = inForce.findLast(({ key }) => toolsNamedBy(key).includes('bash'));
  // The hook needs only the rules.
  const programs = once(() =>
    locations.filter(({ kind }) => kind === 'folder').flatMap((location) => programsIn(location, place)),
  );
  const settings = once(() => [
    ...layers.flatMap((layer) => [...settingsIn(layer)]),
    ...programs(),
    ...liftedPrompts(inForce, judge, place),
  ]);
  return {
    cli: 'opencode',
    place,
    get files() {
      return [...layers, ...programs()].map(fileOf);
    },
    rules: all,
    get settings() {
      return settings();
    },
    trusted: true,
    mode: {
      name: `agent ${agent}`,
      source: mode === 'plan' ? 'from --mode' : chosen.file ? `from ${chosen.file}` : 'the default',
    },
    top,
    agents,
    locations,
    layers,
    agent,
    judge,
    hasNoShell: lastForShell?.pattern === '*' && lastForShell.effect === 'deny',
  };
}
