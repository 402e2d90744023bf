import { join } from 'node:path';
import type { SyntaxProblem } from '../../basics/errors.ts';
import { membersOf, valueAt } from '../../documents/json-value.ts';
import type { ConfigFile, ReadOptions, Skipped } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import type { Mode } from '../../model/policy.ts';
import { shortPath, upFrom } from '../../text/path.ts';
import { BOM, fileOf, type Layer, lastSet, problemOf, skippedOver } from '../common/settings-file.ts';
import { type GeminiConfig, type GeminiRule, type LoadedRule, TIERS } from './config.ts';
import { distrustOf, homeOf, layersOf, NEVER_TRUSTED, readLayer, SETTINGS, whyInsecure } from './files.ts';
import { readPolicyFile } from './policy-file.ts';
import { policySources, projectFolders } from './policy-sources.ts';
import { addressesInEnvFile, MODE_KEYS, MODE_LOOSENESS, settingsOf } from './settings.ts';
import { settingsRules } from './settings-rules.ts';
import { rulesOfTable } from './table-rules.ts';

export const NO_START = 'Gemini CLI does not start';
export const NO_RULES = 'Gemini CLI skips every rule in the file';

const ELSEWHERE: Skipped = {
  cause: 'unread',
  why: 'Gemini CLI reads only the settings of the folder that it starts in',
};

export const NEAREST_MODE: Partial<Record<Mode, string>> = {
  acceptEdits: 'auto_edit',
  plan: 'plan',
  bypassPermissions: 'yolo',
};

export function settingsProblem(layer: Layer): SyntaxProblem | undefined {
  const path = MODE_KEYS.map((key) => key.split('.')).find((path) => valueAt(layer.value, path));
  const isBadMode = path && !Object.hasOwn(MODE_LOOSENESS, String(valueAt(layer.value, path)));
  if (isBadMode)
    return { line: layer.lineOf(path), cause: 'an unknown mode', fix: 'Set it to default, auto_edit or plan.' };
  return layer.hasBom ? BOM : problemOf(layer);
}

/** Of two rules on one level the first wins, so each change of effect takes a little off. */
function ranked(rules: LoadedRule[]): GeminiRule[] {
  let changes = 0;
  return rules.map((rule, index) => {
    if (index > 0 && rules[index - 1]?.effect !== rule.effect) changes++;
    return Object.assign(rule, { precedence: rule.level - changes / 2 ** 20 });
  });
}

function modeOf(layers: Layer[], trusted: boolean, place: Place, wanted: Mode | undefined): GeminiConfig['mode'] {
  if (!trusted) return { name: 'default', source: 'the only one in a folder that it does not trust' };
  if (wanted) return { name: NEAREST_MODE[wanted] ?? 'default', source: 'from --mode' };
  const modeIn = ({ value }: Layer): unknown => MODE_KEYS.map((key) => valueAt(value, key.split('.'))).find(Boolean);
  const layer = layers.findLast(modeIn);
  const name = layer && String(modeIn(layer));
  const isOff = name === 'yolo' || (name === 'plan' && lastSet(layers, 'general', 'plan', 'enabled').value === false);
  return name && !isOff
    ? { name, source: `from ${shortPath(layer.file, place)}` }
    : { name: 'default', source: 'the default' };
}

const isSeen = ({ skipped }: ConfigFile): boolean => !skipped || skipped.cause === 'untrusted';

/** `policyPaths` replaces the setting of that name, as `--policy` does, and leaves out the files that are not loaded. */
export function read(place: Place, options: ReadOptions & { policyPaths?: string[] } = {}): GeminiConfig {
  const distrust =
    options.trusted === undefined ? distrustOf(place, place.cwd) : options.trusted ? undefined : NEVER_TRUSTED;
  const trusted = !distrust;
  const own = layersOf(place, place.cwd).map((layer) => ({
    ...layer,
    skipped:
      (layer.scope === 'managed' ? whyInsecure(place, upFrom(layer.file)) : undefined) ??
      skippedOver(settingsProblem(layer), NO_START) ??
      (layer.scope === 'shared' ? distrust : undefined),
  }));
  const elsewhere = projectFolders(place)
    .slice(1)
    .filter((folder) => folder !== homeOf(place))
    .map((folder) => ({ ...readLayer(place, 'shared', join(folder, SETTINGS)), skipped: ELSEWHERE }));
  const all = [...own, ...elsewhere].filter(({ file }) => place.disk.read(file));
  const layers = all.filter(({ skipped }) => !skipped);
  const servers = all.flatMap(({ value }) => membersOf(valueAt(value, ['mcpServers'])).map(([name]) => name));

  const sources = policySources(place, all, options.policyPaths).filter(
    ({ skipped }) => !skipped || !options.policyPaths,
  );
  const policies = sources.map(({ tier, ...source }) => {
    const content = readPolicyFile(place, source.file);
    const { tables, problem } = content;
    const file = { ...source, skipped: source.skipped ?? skippedOver(problem, NO_RULES) };
    const rules = tables.flatMap((table) => rulesOfTable(table, file, tier, servers));
    // An extension may only tighten, and not in yolo mode.
    const counts = ({ effect, condition }: LoadedRule): boolean =>
      effect !== 'allow' && !condition.modes?.includes('yolo');
    return { file, content, rules: tier === TIERS.extension ? rules.filter(counts) : rules };
  });
  return {
    cli: 'gemini',
    place,
    trusted,
    distrusted: distrust?.cause === 'overruled',
    layers,
    seenLayers: all.filter(isSeen),
    policies: policies.flatMap(({ file, content }) => (isSeen(file) ? { ...content, file: file.file } : [])),
    servers,
    files: [...all.map(fileOf), ...policies.map(({ file }) => file)],
    rules: ranked([...policies.flatMap(({ rules }) => rules), ...settingsRules(all, servers)]),
    settings: [...all.flatMap((layer) => [...settingsOf(layer, place)]), ...addressesInEnvFile(place, distrust)],
    mode: modeOf(layers, trusted, place, options.mode),
  };
}
