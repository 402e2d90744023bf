import { join, resolve } from 'node:path';
import { valueAt } from '../../../documents/json-value.ts';
import type { Place } from '../../../model/place.ts';
import type { Mode } from '../../../model/policy.ts';
import { type ClaudeLayer, inForce, setting } from '../layers.ts';
import { autoAllowExceptions } from './bash/sandbox.ts';
import type { CommandPattern } from './command-pattern.ts';
import { type RuleSet, ruleSet } from './rule-set.ts';

/** All that a verdict depends on. */
export interface MatchContext {
  place: Pick<Place, 'cwd' | 'home' | 'disk'>;
  mode: Mode;
  rules: RuleSet;
  /** The working folders: the start folder, then each additional one. */
  folders: string[];
  /** Some `Read(...)` deny is in force, which makes Claude Code ask where it cannot tell what a command reads. */
  guardsReads: boolean;
  blocksReads: boolean;
  /** Whether a classifier answers in place of the user. */
  classifies: boolean;
  /** Set where a command in the sandbox needs no allow: the commands that run outside it. */
  unsandboxed?: CommandPattern[];
}

export const expandHome = (path: string, home: string): string =>
  path === '~' || path.startsWith('~/') ? join(home, path.slice(1)) : path;

export const autoIsOff = (layers: ClaudeLayer[]): boolean =>
  [['disableAutoMode'], ['permissions', 'disableAutoMode']].some((key) => setting(layers, key)?.value === 'disable');

function extraFolders({ value, problem, allowsSkipped }: ClaudeLayer): string[] {
  const folders = valueAt(value, ['permissions', 'additionalDirectories']);
  return problem || allowsSkipped || !Array.isArray(folders) ? [] : folders.map(String);
}

/** Pass `rules` to share one index between modes. */
export function contextOf(
  layers: ClaudeLayer[],
  place: MatchContext['place'],
  mode: Mode,
  rules?: RuleSet,
): MatchContext {
  const active = layers.flatMap((layer) => layer.rules).filter(inForce);
  const inPlan = !autoIsOff(layers) && setting(layers, ['useAutoModeDuringPlan'])?.value !== false;
  return {
    place,
    mode,
    rules: rules ?? ruleSet(active, place),
    folders: [
      place.cwd,
      ...layers.flatMap(extraFolders).map((path) => resolve(place.cwd, expandHome(path, place.home))),
    ],
    guardsReads: active.some(({ list, text }) => list === 'deny' && text.startsWith('Read(') && text !== 'Read(*)'),
    blocksReads: setting(layers, ['permissions', 'blockReadsOutsideWorkingDirectories'])?.value === true,
    unsandboxed: autoAllowExceptions(layers),
    classifies: mode === 'auto' || (mode === 'plan' && inPlan),
  };
}
