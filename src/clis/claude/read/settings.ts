import { join } from 'node:path';
import { unlessRefused } from '../../../basics/errors.ts';
import { asText, elementsOf, isObject, membersOf, stringsIn, valueAt } from '../../../documents/json-value.ts';
import type { Setting, Skipped } from '../../../model/config.ts';
import type { Json } from '../../../model/entry.ts';
import type { Place } from '../../../model/place.ts';
import { MODE_LOOSENESS, MODES } from '../../../model/policy.ts';
import { absolute } from '../../../text/path.ts';
import { shellQuote } from '../../../text/quote.ts';
import { declaredHooks, hookFacts } from '../../common/declared-programs.ts';
import { type Facts, folderRisk, settingAt, settingsAt } from '../../common/setting-keys.ts';
import { type Layer, readSettings } from '../../common/settings-file.ts';
import { MCP_FILE } from '../files.ts';
import { type ClaudeLayer, ignoresMode } from '../layers.ts';
import { ENVIRONMENT, KEYS } from './setting-keys.ts';

const WAITING = { shared: 'a shared file', tracked: 'a file that git tracks', symlink: 'a linked file' };

/** For a file's allows and extra folders. */
export const untrusted = ({ allowsSkipped }: ClaudeLayer): Skipped | undefined =>
  allowsSkipped && {
    cause: 'untrusted',
    why: `Claude Code takes grants from ${WAITING[allowsSkipped]} only once the folder is trusted`,
  };
/** What a hook starts or calls. */
function commandOf(entry: Json): string | undefined {
  if (!isObject(entry)) return undefined;
  const { command, args, url, prompt, server, tool } = entry;
  if (typeof command !== 'string')
    return stringsIn(url ?? prompt ?? [server ?? null, tool ?? null]).join(' ') || undefined;
  // With `args`, no shell splits the command.
  return Array.isArray(args) ? [command, ...stringsIn(args)].map(shellQuote).join(' ') : command;
}

const hookSettings = (layer: ClaudeLayer): Setting[] =>
  declaredHooks(layer).flatMap((hook) => {
    const { event, group, handler, path } = hook;
    const command = handler !== group && commandOf(handler);
    const facts = command && hookFacts(hook, command);
    const at = (name: string): Json | undefined => valueAt(handler, [name]);
    const failsClosed = event !== 'PreToolUse' || at('type') !== 'command' || at('onFailure') === 'block';
    return facts ? settingAt(layer, path, { ...facts, failsClosed }) : [];
  });

const MODE_IGNORED: Skipped = { cause: 'overruled', why: "Claude Code ignores this mode in a project's settings" };

function modeSetting(layer: ClaudeLayer): Setting[] {
  const path = ['permissions', 'defaultMode'];
  const value = valueAt(layer.value, path);
  if (typeof value !== 'string') return [];
  const facts: Facts = { kind: 'mode', value, looseness: Number(valueAt(MODE_LOOSENESS, [value]) ?? 0) };
  if (ignoresMode(layer, value)) return [settingAt(layer, path, facts, MODE_IGNORED)];
  const risk = value === 'bypassPermissions' ? `turns the prompts off: ${MODES[value]}` : undefined;
  return [settingAt(layer, path, { ...facts, risk })];
}

const folderSettings = (layer: ClaudeLayer, path: string[], place: Place, reason?: Skipped): Setting[] =>
  elementsOf(valueAt(layer.value, path)).flatMap((value, index) => {
    if (typeof value !== 'string') return [];
    const risk = /^[~/]|^[a-z]:/i.test(value) ? folderRisk(absolute(value, place.cwd, place.home), place) : undefined;
    return settingAt(layer, [...path, index], { kind: 'folder', value, risk }, reason);
  });

function* otherSettings(layer: ClaudeLayer): Generator<Setting> {
  const at = (key: string): Json | undefined => valueAt(layer.value, [key]);
  const allowed = at('allowedMcpServers');
  // Any change to this list may let a server in, and so does taking the list away.
  if (allowed)
    yield settingAt(layer, ['allowedMcpServers'], { kind: 'mcp-server', value: asText(allowed), looseness: -1 });
  for (const [name, given] of membersOf(at('env'))) {
    const [, kind, risk, harmless] = ENVIRONMENT.find(([names]) => names.test(name)) ?? [];
    if (!kind || typeof given === 'object' || given === '') continue;
    const value = String(given);
    yield settingAt(layer, ['env', name], { kind, value, risk: harmless?.test(value) ? undefined : risk });
  }
  for (const [name, isOn] of membersOf(at('enabledPlugins'))) {
    if (isOn) yield settingAt(layer, ['enabledPlugins', name], { kind: 'program', key: 'enabledPlugins', value: name });
  }
  for (const [name, market] of membersOf(at('extraKnownMarketplaces'))) {
    const value = JSON.stringify(valueAt(market, ['source']) ?? market);
    yield settingAt(layer, ['extraKnownMarketplaces', name], { kind: 'program', value });
  }
}

export const settingsOf = (layer: ClaudeLayer, place: Place): Setting[] => [
  ...modeSetting(layer),
  ...folderSettings(layer, ['permissions', 'additionalDirectories'], place, untrusted(layer)),
  ...folderSettings(layer, ['sandbox', 'filesystem', 'allowWrite'], place),
  ...settingsAt(layer, KEYS),
  ...otherSettings(layer),
  ...hookSettings(layer),
];

/** The files with the project's MCP servers. They hold no rule, so one that cannot be read stops nothing. */
export const mcpFiles = (place: Place): Layer[] =>
  [...new Set([place.cwd, place.checkout ?? place.cwd])].flatMap((folder) => {
    const file = unlessRefused(() => readSettings(place, join(folder, MCP_FILE), {}));
    return file?.value === undefined ? [] : { ...file, scope: 'shared' };
  });
