import { isObject, valueAt } from '../../documents/json-value.ts';
import type { Json, JsonObject } from '../../model/entry.ts';
import { EFFECTS, type Effect } from '../../model/rule.ts';
import { covers } from '../../text/wildcard-sets.ts';
import type { SettingsFile } from '../settings-file.ts';
import { merge, objectOf } from './config.ts';

export interface TheirRule {
  /** A pattern for the tool's name. */
  key: string;
  pattern: string;
  effect: Effect;
  /** Where it stands, for a message. */
  source: string;
}

export interface Theirs {
  /** The merged `permission`, in order, without ours. */
  own: TheirRule[];
  /** What comes after our rules, and so beats them: some of `own`, and the agents' rules. */
  later: TheirRule[];
}

export const isEffect = (value: Json | undefined): value is Effect => EFFECTS.includes(value as Effect);

export const permissionOf = (config: Json | undefined): JsonObject => {
  const permission = valueAt(config, ['permission']);
  return typeof permission === 'string' ? { '*': permission } : objectOf(permission);
};

/** The older `tools` switches, which come before `permission`. */
const switchesOf = (config: Json | undefined): JsonObject =>
  Object.fromEntries(
    Object.entries(objectOf(valueAt(config, ['tools']))).map(([tool, on]) => [
      tool === 'write' || tool === 'patch' ? 'edit' : tool,
      on ? 'allow' : 'deny',
    ]),
  );

function flatten(permission: JsonObject, home: string, sourceOf: (key: string) => string): TheirRule[] {
  return Object.entries(permission).flatMap(([key, value]) => {
    const source = sourceOf(key);
    return Object.entries(isObject(value) ? value : { '*': value }).map(([text, effect]) => ({
      key,
      pattern: text.replace(/^(?:~(?=\/|$)|\$HOME)/, () => home).replaceAll('\\', '/'),
      // It may come from a `{file:...}`, which we do not read.
      effect: isEffect(effect) ? effect : 'deny',
      source,
    }));
  });
}

export const agentRules = (agent: Json | undefined, home: string, source: string): TheirRule[] =>
  valueAt(agent, ['disable']) ? [] : flatten({ ...switchesOf(agent), ...permissionOf(agent) }, home, () => source);

/** `ours` are the key paths of our entries in `file`. New keys of ours would go at the end of that file. */
export function theirRules(layers: SettingsFile[], home: string, file: string, ours: string[][]): Theirs {
  const upTo = layers.findIndex((layer) => layer.file === file) + 1;
  const merged = (part: (config: Json | undefined) => JsonObject, some = layers): JsonObject =>
    some.reduce((all, { value }) => merge(all, part(value)), {});
  const permission = merge(merged(switchesOf), merged(permissionOf));
  const sourceOf = (key: string): string =>
    layers.findLast(({ value }) => key in permissionOf(value) || key in switchesOf(value))?.file ?? file;
  const taken = new Set(ours.map((path) => path.join('\0')));
  const own = flatten(permission, home, sourceOf).filter(
    ({ key, pattern }) => !taken.has(`permission\0${key}\0${pattern}`),
  );

  const ourKeys = new Set(ours.map((path) => path[1]));
  const keys = Object.keys(merge(merged(switchesOf), merged(permissionOf, layers.slice(0, upTo))));
  const first = keys.findIndex((key) => ourKeys.has(key));
  const earlier = new Set(first < 0 ? keys : keys.slice(0, first));
  const agents = merge(
    merged((config) => objectOf(valueAt(config, ['agent']))),
    merged((config) => objectOf(valueAt(config, ['mode']))),
  );
  const ofAgents = Object.entries(agents).flatMap(([name, agent]) => agentRules(agent, home, `the agent "${name}"`));
  return { own, later: [...own.filter(({ key }) => !earlier.has(key)), ...ofAgents] };
}

export const BUILT_IN = ['bash', 'edit', 'read', 'webfetch', 'external_directory'];

/** The rules for one tool. An MCP call has only its name to match, so there the key is the pattern. */
export const forTool = (rules: TheirRule[], tool: string): TheirRule[] =>
  BUILT_IN.includes(tool)
    ? rules.filter(({ key }) => covers(key, tool))
    : rules.flatMap((rule) => (covers(rule.pattern, '?') ? { ...rule, pattern: rule.key.replace(/ \*$/, '') } : []));

/** `forTool`, worked out once for each tool. */
export function byTool({ own, later }: Theirs): (tool: string) => Theirs {
  const known = new Map<string, Theirs>();
  return (tool) => {
    const kind = BUILT_IN.includes(tool) ? tool : 'mcp';
    const rules = known.get(kind) ?? { own: forTool(own, tool), later: forTool(later, tool) };
    known.set(kind, rules);
    return rules;
  };
}
