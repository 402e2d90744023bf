import { join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { isObject, valueAt } from '../../documents/json-value.ts';
import type { Json, JsonObject } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import type { Effect } from '../../model/rule.ts';
import { lastSet, type SettingsFile, stringsIn, VARIABLE } from '../settings-file.ts';
import { homeOf, systemFolder } from './files.ts';

/** A set of calls, as wildcard patterns. */
export interface Calls {
  tools: string[];
  /** The command. */
  text: string;
}

export interface TheirRule extends Calls {
  effect: Effect;
  /** On the scale of ours, 0 to 999. A half says who wins a tie. */
  priority: number;
  /** False if it matches only some of its `Calls`, such as those that fit a regular expression. */
  exact: boolean;
  file: string;
}

export const SHELL = 'run_shell_command';
const EFFECTS: Record<string, Effect> = { allow: 'allow', ask_user: 'ask', deny: 'deny' };

export function resolvePath(place: Place, folder: string, path: string): string {
  const filled = path.replace(VARIABLE, (all, bare, braced, fallback) => place.env[bare ?? braced] ?? fallback ?? all);
  return resolve(
    folder,
    filled.replace(/^(?:~(?=[\\/]|$)|%userprofile%)/i, () => homeOf(place)),
  );
}

/** The layers' lists are joined. */
export const listed = (layers: SettingsFile[], ...path: string[]): string[] => [
  ...new Set(layers.flatMap(({ value }) => stringsIn(valueAt(value, path)))),
];

/** Throws for bad TOML. */
export const tablesIn = (text: string): JsonObject[] => [(parse(text) as JsonObject).rule].flat().filter(isObject);

/** One invalid table makes Gemini CLI skip its whole file. */
export const isValid = ({ toolName, decision, priority }: JsonObject): boolean =>
  toolName !== undefined &&
  Object.hasOwn(EFFECTS, String(decision)) &&
  /^\d{1,3}$/.test(JSON.stringify(priority ?? null));

/** The plain text that a regular expression starts with. */
const leadOf = (regex: string): string => (regex.includes('|') ? '' : (/^[\w/-]*(?![?*{])/.exec(regex)?.[0] ?? ''));

function fromTable(table: JsonObject, file: string, shift: number): TheirRule[] {
  const { toolName, mcpName, commandPrefix, commandRegex, decision, priority, modes } = table;
  const effect = EFFECTS[String(decision)];
  if (!effect || typeof priority !== 'number') return [];
  const tools = stringsIn(toolName).map((tool) => (mcpName ? `mcp_${mcpName}_${tool}` : tool));
  const prefixes = stringsIn(commandPrefix);
  const texts =
    prefixes.length > 0 ? prefixes.map((prefix) => `${prefix} *`) : [`${leadOf(String(commandRegex ?? ''))}*`];
  const narrowed = ['commandRegex', 'argsPattern', 'subagent', 'toolAnnotations', 'interactive'].some(
    (key) => key in table,
  );
  const everyMode =
    modes === undefined || ['default', 'autoEdit', 'yolo'].every((mode) => stringsIn(modes).includes(mode));
  const exact = !narrowed && everyMode && !/[*?]/.test(prefixes.join());
  return texts.map((text) => ({ tools, text, effect, priority: priority + shift, exact, file }));
}

/** The rules in a policy file or folder, with `shift` added to each priority. */
export function rulesAt({ disk }: Place, path: string, shift: number): TheirRule[] {
  const inFolder = disk.list(path).flatMap(({ name, kind }) => (kind === 'file' ? join(path, name) : []));
  return (inFolder.length > 0 ? inFolder : [path])
    .filter((file) => file.endsWith('.toml') && disk.stat(file)?.kind !== 'folder')
    .flatMap((file) => {
      const text = disk.read(file)?.toString() ?? '';
      try {
        const tables = text.startsWith('\uFEFF') ? [] : tablesIn(text);
        return tables.every(isValid) ? tables.flatMap((table) => fromTable(table, file, shift)) : [];
      } catch {
        // Gemini CLI skips bad TOML too, as it does a file with a BOM.
        return [];
      }
    });
}

/** Settings that Gemini CLI turns into rules, with the priorities that it gives them. */
function fromSettings(layers: SettingsFile[]): TheirRule[] {
  const rules = (effect: Effect, priority: number, path: string[], names: (value?: Json) => string[]): TheirRule[] =>
    layers.flatMap(({ file, value }) =>
      names(valueAt(value, path)).map((name) => {
        const [, tool = name, command] = /^([\w-]+)\((.*)\)$/.exec(name) ?? [];
        const tools = [tool === 'ShellTool' ? SHELL : tool];
        // A later layer may replace this one's value.
        const exact = lastSet(layers, ...path).file === file;
        return { tools, text: command ? `${command} *` : '*', effect, priority: priority - 0.5, exact, file };
      }),
    );
  const servers = (value?: Json): string[] => stringsIn(value).map((server) => `mcp_${server}_*`);
  const trusted = (value?: Json): string[] =>
    servers(Object.entries(isObject(value) ? value : {}).flatMap(([name, it]) => (valueAt(it, ['trust']) ? name : [])));
  const narrows = (value?: Json): string[] =>
    stringsIn(value).some((name) => /^(run_shell_command|ShellTool)\(/.test(name)) ? [SHELL] : [];
  return [
    ...rules('deny', 900, ['mcp', 'excluded'], servers),
    ...rules('deny', 400, ['tools', 'exclude'], (value) => stringsIn(value).filter((name) => !name.includes('('))),
    ...rules('allow', 300, ['tools', 'allowed'], stringsIn),
    ...rules('deny', 290, ['tools', 'allowed'], narrows),
    ...rules('allow', 250, ['tools', 'core'], stringsIn),
    ...rules('deny', 240, ['tools', 'core'], (value) => (value ? ['*'] : [])),
    ...rules('allow', 200, ['mcpServers'], trusted),
    ...rules('allow', 100, ['mcp', 'allowed'], servers),
  ];
}

export interface Sources {
  folder: string;
  layers: SettingsFile[];
  /** The policy paths that are loaded before our file, and so win a tie, and those after it. */
  before: string[];
  after: string[];
}

/** Every rule but ours and the built-in ones. */
export function theirRules(place: Place, { folder, layers, before, after }: Sources): TheirRule[] {
  const read = (paths: string[], shift: number): TheirRule[] =>
    paths.flatMap((path) => rulesAt(place, resolvePath(place, folder, path), shift));
  const extensions = join(homeOf(place), '.gemini', 'extensions');
  const ofExtensions = place.disk.list(extensions).map(({ name }) => join(extensions, name, 'policies'));
  return [
    ...read([join(systemFolder(place), 'policies'), ...listed(layers, 'adminPolicyPaths')], 1000.5),
    ...read(before, 0.5),
    ...read(after, -0.5),
    ...fromSettings(layers),
    // An extension's allows are ignored.
    ...read(ofExtensions, -1000).filter(({ effect }) => effect !== 'allow'),
  ];
}
