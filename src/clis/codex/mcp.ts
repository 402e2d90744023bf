import { stringsIn, valueAt, valuesAt } from '../../documents/json-value.ts';
import type { NativeRule } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Effect } from '../../model/rule.ts';
import { type Layer, sourceIn } from '../common/settings-file.ts';
import type { TomlConfig } from './config.ts';
import { overruled } from './settings.ts';

export interface McpRule extends NativeRule {
  server: string;
  /** Absent for the whole server. */
  tool?: string;
  /** For `enabled_tools`, which denies all the others. */
  spares?: string[];
}

const APPROVALS: Record<string, Effect> = { prompt: 'ask', approve: 'allow' };
const effectOf = (mode: Json): Effect | undefined => valueAt(APPROVALS, [String(mode)]) as Effect | undefined;

/** A tool's own mode beats its server's, and a tool that is left out beats both. */
export function mcpRulesIn(layer: Layer, config: TomlConfig): McpRule[] {
  const rule = (path: string[], text: string, effect: Effect, tool?: string): McpRule => {
    const server = path[1] ?? '';
    return {
      ...sourceIn(layer, path, overruled(config, layer, path)),
      effect,
      server,
      tool,
      text: `${path.join('.')} = ${text}`,
      meaning: [{ effect, tool: 'mcp', pattern: tool === undefined ? server : `${server}__${tool}` }],
      precedence: effect === 'deny' ? 2 : tool === undefined ? 0 : 1,
    };
  };
  const at = (key: string): ReturnType<typeof valuesAt> => valuesAt(layer.value, `mcp_servers.*.${key}`);
  return [
    ...[...at('default_tools_approval_mode'), ...at('tools.*.approval_mode')].flatMap(({ path, value }) => {
      const effect = effectOf(value);
      return effect ? rule(path, JSON.stringify(value), effect, path[3]) : [];
    }),
    ...at('disabled_tools').flatMap(({ path, value }) =>
      stringsIn(value).map((tool) => rule(path, JSON.stringify([tool]), 'deny', tool)),
    ),
    ...at('enabled_tools').map(({ path, value }) => ({
      ...rule(path, JSON.stringify(stringsIn(value)), 'deny'),
      spares: stringsIn(value),
      partial: true,
    })),
  ];
}
