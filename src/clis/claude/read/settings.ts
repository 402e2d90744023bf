import { join } from 'node:path';
import { unlessRefused } from '../../../basics/errors.ts';
import type { KeyPath } from '../../../documents/json-read.ts';
import { isObject, valueAt } from '../../../documents/json-value.ts';
import type { ConfigFile, Setting, Skipped } from '../../../model/config.ts';
import type { Json } from '../../../model/entry.ts';
import type { Place } from '../../../model/place.ts';
import { MODES } from '../../../model/policy.ts';
import { absolute, within } from '../../../text/path.ts';
import { shellQuote } from '../../../text/quote.ts';
import { canBlock, hookKey, optionsOf, serversIn } from '../../common/declared-programs.ts';
import { elementsOf, fileOf, membersOf } from '../../common/layer.ts';
import { readSettings, stringsIn } from '../../common/settings-file.ts';
import { MCP_FILE } from '../files.ts';
import type { ClaudeLayer } from '../layers.ts';
import { ENVIRONMENT, LISTS, MODE_LOOSENESS, PROGRAMS, SWITCHES } from './setting-keys.ts';
import { untrusted } from './skipped.ts';

/** A setting with the path of its line, before it is given its file. */
type Found = Omit<Setting, 'scope' | 'file' | 'line' | 'key'> & { key?: string; path: KeyPath };

/** What a hook starts or calls. */
function commandOf(entry: Json): string | undefined {
  if (!isObject(entry)) return undefined;
  const { command, args, url, prompt, server, tool } = entry;
  if (typeof command !== 'string')
    return stringsIn(url ?? prompt ?? [server ?? null, tool ?? null]).join(' ') || undefined;
  // With `args`, no shell splits the command.
  return Array.isArray(args) ? [command, ...stringsIn(args)].map(shellQuote).join(' ') : command;
}

function* hooksIn(settings: Json | undefined): Generator<Found> {
  for (const [event, groups] of membersOf(valueAt(settings, ['hooks']))) {
    for (const [index, group] of elementsOf(groups).entries()) {
      for (const [place, hook] of elementsOf(valueAt(group, ['hooks'])).entries()) {
        const value = commandOf(hook);
        const at = (name: string): Json | undefined => valueAt(hook, [name]);
        const failsClosed = event !== 'PreToolUse' || at('type') !== 'command' || at('onFailure') === 'block';
        const facts = { blocks: canBlock(event, hook), failsClosed, options: optionsOf(hook) };
        const key = hookKey(event, stringsIn([valueAt(group, ['matcher']) ?? '', at('if') ?? '']));
        const path = ['hooks', event, index, 'hooks', place];
        if (value) yield { kind: 'hook', key, path, value, ...facts };
      }
    }
  }
}

function* modeIn({ document, scope }: ClaudeLayer): Generator<Found> {
  const path = ['permissions', 'defaultMode'];
  const value = valueAt(document.value, path);
  if (typeof value !== 'string') return;
  const looseness = Number(valueAt(MODE_LOOSENESS, [value]) ?? 0);
  const isIgnored = (scope === 'local' || scope === 'shared') && (value === 'bypassPermissions' || value === 'auto');
  const skipped: Skipped = { cause: 'overruled', why: "Claude Code ignores this mode in a project's settings" };
  const risk = value === 'bypassPermissions' ? `turns the prompts off: ${MODES[value]}` : undefined;
  yield { kind: 'mode', path, value, looseness, ...(isIgnored ? { skipped } : { risk }) };
}

function* foldersIn(layer: ClaudeLayer, { cwd, home }: Place): Generator<Found> {
  for (const key of ['permissions.additionalDirectories', 'sandbox.filesystem.allowWrite']) {
    const path = key.split('.');
    for (const [index, value] of elementsOf(valueAt(layer.document.value, path)).entries()) {
      if (typeof value !== 'string') continue;
      const holdsHome = /^[~/]|^[a-z]:/i.test(value) && within(absolute(value, cwd, home), home) !== undefined;
      const risk = holdsHome ? 'opens your whole home folder to the agent' : undefined;
      const skipped = path[0] === 'permissions' ? untrusted(layer) : undefined;
      yield { kind: 'folder', key, path: [...path, index], value, risk, skipped };
    }
  }
}

function* keysIn(settings: Json | undefined): Generator<Found> {
  for (const [key, kind, loosenessOf, risk] of SWITCHES) {
    const path = key.split('.');
    const value = valueAt(settings, path);
    if (value === undefined || typeof value === 'object') continue;
    const looseness = Number(valueAt(loosenessOf, [String(value)]) ?? 0);
    yield { kind, path, value: String(value), looseness, risk: looseness > 0 ? risk : undefined };
  }
  for (const [key, kind, looseness] of LISTS) {
    const path = key.split('.');
    for (const [index, element] of [valueAt(settings, path) ?? []].flat().entries()) {
      const value = typeof element === 'string' ? element : JSON.stringify(element);
      yield { kind, key, path: [...path, index], value, looseness };
    }
  }
  const allowed = valueAt(settings, ['allowedMcpServers']);
  // Any change to this list may let a server in, and so does taking the list away.
  if (allowed) yield { kind: 'mcp-server', path: ['allowedMcpServers'], value: JSON.stringify(allowed), looseness: -1 };
  for (const [key, risk] of PROGRAMS) {
    const path = key.split('.');
    const value = valueAt(settings, path);
    if (typeof value === 'string' && value) yield { kind: 'program', path, value, risk };
  }
  for (const [name, value] of membersOf(valueAt(settings, ['env']))) {
    const [, kind, risk, harmless] = ENVIRONMENT.find(([names]) => names.test(name)) ?? [];
    if (!kind || typeof value === 'object' || value === '') continue;
    yield { kind, path: ['env', name], value: String(value), risk: harmless?.test(String(value)) ? undefined : risk };
  }
  for (const [name, isOn] of membersOf(valueAt(settings, ['enabledPlugins']))) {
    if (isOn) yield { kind: 'program', key: 'enabledPlugins', path: ['enabledPlugins', name], value: name };
  }
  for (const [name, market] of membersOf(valueAt(settings, ['extraKnownMarketplaces']))) {
    const value = JSON.stringify(valueAt(market, ['source']) ?? market);
    yield { kind: 'program', path: ['extraKnownMarketplaces', name], value };
  }
}

/** `ignored` is why the whole file is not in force. */
export function settingsOf(layer: ClaudeLayer, ignored: Skipped | undefined, place: Place): Setting[] {
  const { scope, file, document } = layer;
  const found = [...modeIn(layer), ...foldersIn(layer, place), ...keysIn(document.value), ...hooksIn(document.value)];
  return found.map(({ path, key = path.join('.'), skipped, ...setting }) => ({
    ...setting,
    key,
    scope,
    file,
    line: () => document.lineOf(path),
    skipped: ignored ?? skipped,
  }));
}

/** The project's MCP servers. The file holds no rule, so one that cannot be read stops nothing. */
export function mcpFile(place: Place): { files: ConfigFile[]; settings: Setting[] } {
  const { cwd, checkout = cwd } = place;
  const found = [...new Set([cwd, checkout])].flatMap((folder) => {
    const file = unlessRefused(() => readSettings(place, join(folder, MCP_FILE), {}));
    return file?.value === undefined ? [] : { ...file, scope: 'shared' as const };
  });
  return { files: found.map(fileOf), settings: found.flatMap((file) => serversIn(file, ['mcpServers'])) };
}
