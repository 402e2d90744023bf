import { join } from 'node:path';
import type { Config, ReadOptions, Skipped } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import type { Mode } from '../../model/policy.ts';
import { shortPath } from '../../text/path.ts';
import { fileOf, type Layer, readSettings } from '../common/settings-file.ts';
import { MODE_KEY, settingsOff, trustFile, trustOf } from './files.ts';
import { type ApprovalMode, expanded, inForceAt, layersAt, modeNamed } from './layers.ts';
import { settingsBeside } from './other-files.ts';
import { type QwenRule, rulesOf } from './rules.ts';
import { settingsOf } from './settings.ts';

export interface QwenConfig extends Config {
  rules: QwenRule[];
  layers: Layer[];
  mode: { name: ApprovalMode; source: string };
}

export const NEAREST_MODES = {
  default: 'default',
  acceptEdits: 'auto-edit',
  plan: 'plan',
  auto: 'auto',
  bypassPermissions: 'yolo',
} as const satisfies Partial<Record<Mode, ApprovalMode>>;

function modeOf(layers: Layer[], place: Place, trusted: boolean, given?: Mode): QwenConfig['mode'] {
  const written = inForceAt(layers, MODE_KEY).at(-1);
  const named = written && modeNamed(expanded(String(written.value), place));
  const off = settingsOff(place);
  let mode: QwenConfig['mode'] = { name: 'auto', source: 'as no file sets one' };
  if (given) mode = { name: given === 'dontAsk' ? 'default' : NEAREST_MODES[given], source: 'from --mode' };
  else if (off) mode = { name: 'default', source: `as ${off} is set` };
  else if (named) mode = { name: named, source: `from ${shortPath(written.layer.file, place)}` };
  if (trusted || mode.name === 'default' || mode.name === 'plan') return mode;
  return { name: 'default', source: 'as the folder is not trusted' };
}

function distrustAt(place: Place): Skipped | undefined {
  const [trust, file] = [trustOf(place, place.cwd), shortPath(trustFile(place), place)];
  if (trust) return undefined;
  return trust === false
    ? { cause: 'overruled', why: `${file} marks this folder DO_NOT_TRUST` }
    : { cause: 'untrusted', why: `Qwen Code does not trust this folder until you say so, when it asks or in ${file}` };
}

export function read(place: Place, options: ReadOptions = {}): QwenConfig {
  const distrust = options.trusted ? undefined : distrustAt(place);
  const [trusted, layers] = [!distrust, layersAt(place, distrust)];
  const servers: Layer = {
    scope: 'shared',
    ...readSettings(place, join(place.cwd, '.mcp.json')),
    skipped: distrust,
  };
  return {
    cli: 'qwen',
    place,
    layers,
    files: layers.map(fileOf),
    rules: rulesOf(layers, place),
    settings: [...settingsOf(layers, servers, place), ...settingsBeside(place, distrust)],
    trusted,
    distrusted: distrust?.cause === 'overruled',
    mode: modeOf(layers, place, trusted, options.mode),
  };
}
