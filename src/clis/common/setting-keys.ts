import type { KeyPath } from '../../documents/json-read.ts';
import { asText, valueAt, valuesAt } from '../../documents/json-value.ts';
import type { Setting, Skipped } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import { within } from '../../text/path.ts';
import { type Layer, sourceIn } from './settings-file.ts';
/** What a setting says, apart from where it is written. */
export type Facts = Pick<Setting, 'kind' | 'value'> & Partial<Setting>;

/** The setting at a path of a file. `reason` is as in `sourceIn`. */
export const settingAt = (layer: Layer, path: KeyPath, facts: Facts, reason?: Skipped): Setting => ({
  ...sourceIn(layer, path, reason),
  key: path.filter((step) => typeof step === 'string').join('.'),
  ...facts,
});

/**
 * A key that bears on what an agent can do. `*` in it is any name. `looseness` is that of every value, or of each that
 * differs from the default, as in `{ true: 1 }`. `risk` is what a looser value does.
 */
export type KeyRow = [key: string, kind: Setting['kind'], looseness?: number | Record<string, number>, risk?: string];

export function factsOf([, kind, levels, risk]: KeyRow, value: string): Facts {
  const looseness = typeof levels === 'object' ? Number(valueAt(levels, [value]) ?? 0) : levels;
  return { kind, value, looseness, risk: (looseness ?? 1) > 0 ? risk : undefined };
}

/** One setting for each of these keys that a file has, or for each element if it holds a list. */
export const settingsAt = (layer: Layer, rows: KeyRow[]): Setting[] =>
  rows.flatMap((row) =>
    valuesAt(layer.value, row[0]).flatMap(({ path, value }) =>
      [value]
        .flat()
        .flatMap((one, index) =>
          one === null || one === '' ? [] : settingAt(layer, [...path, index], factsOf(row, asText(one))),
        ),
    ),
  );

export const HOOKS_OFF_RISK = 'turns every hook off, yours included';

/** The risk of an extra folder, given as an absolute path. */
export const folderRisk = (folder: string, { home }: Place): string | undefined =>
  within(folder, home) === undefined ? undefined : 'opens your whole home folder to the agent';
