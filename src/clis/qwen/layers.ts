import { join } from 'node:path';
import type { SyntaxProblem } from '../../basics/errors.ts';
import type { KeyPath } from '../../documents/json-read.ts';
import { elementsOf, isObject, valueAt } from '../../documents/json-value.ts';
import type { Skipped, Source } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { VARIABLE } from '../common/gemini-family.ts';
import { type Layer, problemOf, readSettings, skippedOver, sourceIn } from '../common/settings-file.ts';
import { isFirstFormat, layersOf, MODE_KEY, SETTINGS, settingsOff } from './files.ts';

/** One file's value for a key. `path` is where it really stands, which may be a flat key of the first format. */
export interface KeyValue {
  value: Json;
  path: string[];
  layer: Layer;
  sourceAt(...rest: KeyPath): Source;
}

const FLAT_KEYS: Record<string, string> = {
  'tools.allowed': 'allowedTools',
  'tools.core': 'coreTools',
  'tools.exclude': 'excludeTools',
  'tools.approvalMode': 'approvalMode',
  'tools.sandbox': 'sandbox',
  'tools.discoveryCommand': 'toolDiscoveryCommand',
  'tools.callCommand': 'toolCallCommand',
  'mcp.allowed': 'allowMCPServers',
  'mcp.excluded': 'excludeMCPServers',
  'mcp.serverCommand': 'mcpServerCommand',
  'context.includeDirectories': 'includeDirectories',
};

/** Lists that all files add to. For any other key, the last file that sets it wins. */
const JOINED =
  /^(?:permissions\.(?:allow|ask|deny|autoMode\.hints\..*)|tools\.(?:exclude|disabled)|mcp\.(?:allowed|excluded)|context\.includeDirectories)$/;
const RULE_LISTS = ['permissions.allow', 'permissions.ask', 'permissions.deny', 'tools.allowed', 'tools.exclude'];

export const MODE_LOOSENESS = { plan: -2, default: -1, auto: 0, 'auto-edit': 1, yolo: 2 };
export type ApprovalMode = keyof typeof MODE_LOOSENESS;

export function modeNamed(value: Json | undefined): ApprovalMode | undefined {
  const name = String(value)
    .trim()
    .toLowerCase()
    .replace(/^auto_?edit$/, 'auto-edit');
  return Object.hasOwn(MODE_LOOSENESS, name) ? (name as ApprovalMode) : undefined;
}

export const expanded = (text: string, { env }: Place): string =>
  text.replace(VARIABLE, (all, plain, braced, fallback) => (fallback ? all : (env[plain ?? braced] ?? all)));

/** The mistakes for which Qwen Code drops this file, or stops at it. */
export function problemsOf(layer: Layer): SyntaxProblem[] {
  const { value, lineOf } = layer;
  const syntax = problemOf(layer);
  if (syntax) return [syntax];
  const found: SyntaxProblem[] = [];
  const add = (path: KeyPath, cause: string, fix: string): unknown => found.push({ line: lineOf(path), cause, fix });
  for (const key of RULE_LISTS) {
    const list = valueAt(value, key.split('.'));
    if (list !== undefined && list !== null && typeof list !== 'string' && !Array.isArray(list))
      add(key.split('.'), `${key} is not a list`, 'Make it a list of rules, [...].');
    const index = elementsOf(list).findIndex((rule) => rule && typeof rule !== 'string');
    if (index >= 0) add([...key.split('.'), index], `a rule in ${key} is not a string`, 'Write it as "Tool(pattern)".');
  }
  const mode = valueAt(value, MODE_KEY);
  if (mode && !modeNamed(mode) && !String(mode).includes('$'))
    add(MODE_KEY, `${JSON.stringify(mode)} is not a mode`, `Use one of ${Object.keys(MODE_LOOSENESS).join(', ')}.`);
  return found;
}

export const NO_START = 'Qwen Code does not start';

export const outcomeOfMistake = ({ problem, scope }: Layer): string =>
  problem && scope === 'shared' ? 'Qwen Code would reset the file and run without its rules' : NO_START;

/** The files that exist: first those that a start here does not read, then the rest in the order of merging. */
export function layersAt(place: Place, distrust: Skipped | undefined): Layer[] {
  const { cwd, checkout, root, disk } = place;
  const off = settingsOff(place);
  const skippedOf = (layer: Layer): Skipped | undefined => {
    const [problem] = problemsOf(layer);
    if (problem) return skippedOver(problem, outcomeOfMistake(layer));
    if (off) return { cause: 'overruled', why: `${off} makes Qwen Code skip all settings` };
    return layer.scope === 'shared' ? distrust : undefined;
  };
  const unread = (scope: Layer['scope'], file: string, why: string): Layer => ({
    scope,
    ...readSettings(place, file),
    skipped: { cause: 'unread', why },
  });
  // A worktree's own copy stands for the main checkout's.
  const top = [checkout, root].find((folder) => folder && disk.read(join(folder, SETTINGS)));
  return [
    ...(top && top !== cwd && top !== place.home
      ? [unread('shared', join(top, SETTINGS), 'Qwen Code reads only the settings of the folder that it starts in')]
      : []),
    unread('local', join(cwd, '.qwen', 'settings.local.json'), 'Qwen Code never reads settings.local.json'),
    ...layersOf(place, cwd).map((layer) => ({ ...layer, skipped: skippedOf(layer) })),
  ].filter(({ file }) => disk.read(file));
}

/** `"permissions": null` in a later file wipes all that the earlier ones have under that key. */
const wipes = ({ value }: Layer, path: string[]): boolean =>
  path.slice(1).some((_, depth) => {
    const above = valueAt(value, path.slice(0, depth + 1));
    return above !== undefined && !isObject(above);
  });

/** Each file's value for a key, with `skipped` on those that do not count. */
export function writtenAt(layers: Layer[], path: string[]): KeyValue[] {
  const key = path.join('.');
  const flat = FLAT_KEYS[key];
  const paths = flat ? [path, [flat]] : [path];
  const counts = (layer: Layer, at: string[]): boolean =>
    at === path
      ? !(flat && isFirstFormat(layer.value) && valueAt(layer.value, [flat]) !== undefined)
      : isFirstFormat(layer.value);
  const replaces = (layer: Layer): boolean =>
    !layer.skipped &&
    (wipes(layer, path) ||
      (!JOINED.test(key) && paths.some((at) => valueAt(layer.value, at) !== undefined && counts(layer, at))));
  return layers.flatMap((layer, index) =>
    paths.flatMap((at): KeyValue[] => {
      const value = valueAt(layer.value, at);
      if (value === undefined) return [];
      const later = layers.slice(index + 1).find(replaces);
      let reason: Skipped | undefined = later && { cause: 'overruled', why: `${later.file} replaces ${key}` };
      if (!counts(layer, at)) {
        reason =
          at === path
            ? { cause: 'overruled', why: `${flat} replaces ${key}` }
            : { cause: 'unread', why: `Qwen Code reads ${key}, not ${flat}, in a file with a $version` };
      }
      return [{ value, path: at, layer, sourceAt: (...rest) => sourceIn(layer, [...at, ...rest], reason) }];
    }),
  );
}

export const inForceAt = (layers: Layer[], path: string[]): KeyValue[] =>
  writtenAt(layers, path).filter(({ sourceAt }) => !sourceAt().skipped);
