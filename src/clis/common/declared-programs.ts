import type { KeyPath } from '../../documents/json-read.ts';
import { elementsOf, membersOf, stringsIn, valueAt } from '../../documents/json-value.ts';
import type { Setting, Skipped } from '../../model/config.ts';
import type { Json, JsonObject } from '../../model/entry.ts';
import { shellQuote } from '../../text/quote.ts';
import { type Facts, settingAt } from './setting-keys.ts';
import type { Layer } from './settings-file.ts';

/** Variables that choose the code that a program loads, or where it connects. Other values may be secrets. */
export const STEERS =
  /^(?:PATH|BASH_ENV|NODE_(?:OPTIONS|PATH)|(?:LD|DYLD)_\w+|PYTHON(?:PATH|STARTUP)|GIT_(?:CONFIG\w*|SSH\w*|ASKPASS|EXEC_PATH)|\w*(?:REGISTRY|INDEX_URL))$/i;

/** Labels, and keys that a setting or a rule of their own stands for. */
const NO_OPTION =
  /^(?:type|name|description|statusMessage|\$?comment|required|extensions|args|matcher|if|async|(?:en|dis)abled(?:_tools)?|trust|tools|default_tools_approval_mode|bearer_token_env_var|http_headers_helper)$/;
const ADDRESSES = ['httpUrl', 'url', 'tcp', 'prompt'];

/** The key that says what a hook or an MCP server starts. `commands` are those that may hold a command, best first. */
export const startKey = (declaration: Json, commands = ['command']): string | undefined =>
  [...commands, ...ADDRESSES].find((key) => typeof valueAt(declaration, [key]) === 'string');

/** The keys of a hook or an MCP server, apart from the one that says what it starts. */
export function optionsOf(declaration: Json, commands?: string[]): JsonObject {
  const start = startKey(declaration, commands);
  const isEmpty = (value: Json): boolean => typeof value === 'object' && JSON.stringify(value) === '{}';
  return Object.fromEntries(
    membersOf(declaration).filter(([key, value]) => key !== start && !NO_OPTION.test(key) && !isEmpty(value)),
  );
}

/** What a hook or an MCP server starts, as a command line, or else its address or prompt. */
function startedBy(declaration: Json, commands?: string[]): string | undefined {
  const at = (key: string): Json | undefined => valueAt(declaration, [key]);
  const start = startKey(declaration, commands);
  if (start === undefined) return undefined;
  const program = String(at(start));
  if (ADDRESSES.includes(start)) return program;
  const variables = membersOf(at('env')).filter(([name]) => STEERS.test(name));
  return [
    ...variables.map(([name, value]) => `${name}=${shellQuote(String(value))}`),
    program,
    ...stringsIn(at('args')).map(shellQuote),
  ].join(' ');
}

/** One handler under `hooks.<event>`. It stands in a group with a matcher, or else is its own `group`. */
export interface DeclaredHook {
  event: string;
  group: Json;
  handler: Json;
  path: KeyPath;
}

export const declaredHooks = ({ value }: Layer): DeclaredHook[] =>
  membersOf(valueAt(value, ['hooks'])).flatMap(([event, groups]) =>
    elementsOf(groups).flatMap((group, index) => {
      const inner = valueAt(group, ['hooks']);
      return (inner ? elementsOf(inner) : [group]).map((handler, at) => ({
        event,
        group,
        handler,
        path: ['hooks', event, index, 'hooks', at],
      }));
    }),
  );

/** Undefined for a hook that starts nothing. */
export function hookFacts(
  { event, group, handler }: DeclaredHook,
  value = startedBy(handler),
  commands?: string[],
): Facts | undefined {
  if (value === undefined) return undefined;
  const limits = [valueAt(group, ['matcher']), valueAt(handler, ['if'])].flatMap(stringsIn);
  // `Write|Edit` is `Edit|Write`, and `*` is no limit.
  const key = ['hooks', event, ...limits.filter((text) => !/^(?:\.?\*)?$/.test(text))]
    .map((text) => (/^[\w|]+$/.test(text) ? text.split('|').sort().join('|') : text))
    .join('.');
  const blocks = /^(?:PreToolUse|BeforeTool|PermissionRequest)$/i.test(event) && valueAt(handler, ['async']) !== true;
  return { kind: 'hook', key, value, blocks, options: optionsOf(handler, commands) };
}

export const hooksIn = (layer: Layer, off?: Skipped, commands?: string[]): Setting[] =>
  declaredHooks(layer).flatMap((hook) => {
    const facts = hookFacts(hook, startedBy(hook.handler, commands), commands);
    return facts ? settingAt(layer, hook.path, facts, off) : [];
  });

export const serversIn = (layer: Layer, path: string[]): Setting[] =>
  membersOf(valueAt(layer.value, path)).flatMap(([name, server]): Setting[] => {
    const value = startedBy(server);
    if (value === undefined) return [];
    return [settingAt(layer, [...path, name], { kind: 'mcp-server', value, options: optionsOf(server) })];
  });
