import { valueAt } from '../../documents/json-value.ts';
import type { Setting, Skipped } from '../../model/config.ts';
import type { Json, JsonObject } from '../../model/entry.ts';
import { shellQuote } from '../../text/quote.ts';
import { elementsOf, type Layer, membersOf, sourceIn } from './layer.ts';
import { stringsIn } from './settings-file.ts';

/** Variables that choose the code that a program loads, or where it connects. Other values may be secrets. */
export const STEERS =
  /^(?:PATH|BASH_ENV|NODE_(?:OPTIONS|PATH)|(?:LD|DYLD)_\w+|PYTHON(?:PATH|STARTUP)|GIT_(?:CONFIG\w*|SSH\w*|ASKPASS|EXEC_PATH)|\w*(?:REGISTRY|INDEX_URL))$/i;

/** Labels, and keys that a setting or a rule of their own stands for. */
const NO_OPTION =
  /^(?:type|name|description|statusMessage|\$?comment|required|extensions|args|matcher|if|async|(?:en|dis)abled(?:_tools)?|trust|tools|default_tools_approval_mode|bearer_token_env_var|http_headers_helper)$/;
const STARTS = ['bash', 'exec', 'command', 'powershell', 'httpUrl', 'url', 'tcp', 'prompt'];

/** The keys of a hook or an MCP server, apart from the one that says what it starts. */
export function optionsOf(declaration: Json): JsonObject {
  const start = STARTS.find((key) => valueAt(declaration, [key]) !== undefined);
  const isEmpty = (value: Json): boolean => typeof value === 'object' && JSON.stringify(value) === '{}';
  return Object.fromEntries(
    membersOf(declaration).filter(([key, value]) => key !== start && !NO_OPTION.test(key) && !isEmpty(value)),
  );
}

/** `Write|Edit` is `Edit|Write`, and `*` is no limit. */
export const hookKey = (event: string, limits: string[]): string =>
  ['hooks', event, ...limits.filter((text) => !/^(?:\.?\*)?$/.test(text))]
    .map((text) => (/^[\w|]+$/.test(text) ? text.split('|').sort().join('|') : text))
    .join('.');

export const canBlock = (event: string, handler: Json): boolean =>
  /^(?:PreToolUse|BeforeTool|PermissionRequest)$/i.test(event) && valueAt(handler, ['async']) !== true;

/** What a hook or an MCP server starts, as a command line, or else its address or prompt. */
function startedBy(declaration: Json): string | undefined {
  const at = (key: string): Json | undefined => valueAt(declaration, [key]);
  const first = (...keys: string[]): string | undefined => keys.map(at).find((value) => typeof value === 'string');
  const program = first('bash', 'exec', 'command', 'powershell');
  if (program === undefined) return first('httpUrl', 'url', 'tcp', 'prompt');
  const variables = membersOf(at('env')).filter(([name]) => STEERS.test(name));
  return [
    ...variables.map(([name, value]) => `${name}=${shellQuote(String(value))}`),
    program,
    ...stringsIn(at('args')).map(shellQuote),
  ].join(' ');
}

/** The handlers under `hooks`, whether they stand in groups with a matcher or on their own. */
export function hooksIn(layer: Layer, off?: Skipped): Setting[] {
  return membersOf(valueAt(layer.value, ['hooks'])).flatMap(([event, groups]) =>
    elementsOf(groups).flatMap((group, index) => {
      const [inner, matcher] = [valueAt(group, ['hooks']), valueAt(group, ['matcher'])];
      const key = hookKey(event, stringsIn(matcher));
      return (inner ? elementsOf(inner) : [group]).flatMap((handler, position): Setting[] => {
        const value = startedBy(handler);
        const source = sourceIn(layer, ['hooks', event, index, 'hooks', position], off);
        const [blocks, options] = [canBlock(event, handler), optionsOf(handler)];
        return value === undefined ? [] : [{ ...source, kind: 'hook', key, value, blocks, options }];
      });
    }),
  );
}

export const serversIn = (layer: Layer, path: string[]): Setting[] =>
  membersOf(valueAt(layer.value, path)).flatMap(([name, server]): Setting[] => {
    const [value, at] = [startedBy(server), [...path, name]];
    if (value === undefined) return [];
    return [{ ...sourceIn(layer, at), kind: 'mcp-server', key: at.join('.'), value, options: optionsOf(server) }];
  });
