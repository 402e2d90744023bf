import type { KeyPath } from '../../../documents/json-read.ts';
import { elementsOf, isObject, membersOf } from '../../../documents/json-value.ts';
import type { Json, JsonObject } from '../../../model/entry.ts';
import { HOOK_EVENTS } from './table.ts';

// Claude Code drops a file rather than run without a hook that may guard calls, so it looks for one that it cannot load.

const GUARD_EVENTS = ['PreToolUse', 'PermissionRequest'];
/** Their keys are the user's own names. */
const NOT_SEARCHED =
  /^(?:env|enabledPlugins|skillOverrides|pluginConfigs|modelOverrides|modelSettings|\w*[mM]cpServers|\w+Marketplaces)$/;
const MAX_DEPTH = 4;

const isEmpty = (value: Json): boolean => value === null || (Array.isArray(value) && value.length === 0);
const isGroup = ({ matcher, hooks }: JsonObject): boolean =>
  elementsOf(hooks).length > 0 || (matcher !== undefined && isObject(hooks));

/** `hasEvent` is set where a group of hooks stands under the name of its event, and so is known to be no guard. */
function search(value: Json, path: KeyPath, depth: number, hasEvent: boolean): KeyPath | undefined {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return undefined;
  if (Array.isArray(value)) {
    for (const [index, element] of value.entries()) {
      const found = typeof element === 'object' && search(element, [...path, index], depth, hasEvent);
      if (found) return found;
    }
    return undefined;
  }
  if (!hasEvent && isGroup(value)) return path;
  for (const [key, member] of Object.entries(value)) {
    const found = searchMember(key, member, path, depth, hasEvent);
    if (found) return found;
  }
  return undefined;
}

function searchMember(key: string, value: Json, path: KeyPath, depth: number, hasEvent: boolean): KeyPath | undefined {
  if (GUARD_EVENTS.includes(key) && !isEmpty(value)) return [...path, key];
  return search(value, [...path, key], depth + 1, hasEvent || HOOK_EVENTS.includes(key));
}

/** Where a hook that might guard calls stands outside `hooks.<event>`. */
export function strayHook({ hooks, ...others }: JsonObject): KeyPath | undefined {
  if (elementsOf(hooks).some(isObject) || (isObject(hooks) && isGroup(hooks))) return ['hooks'];
  return [
    ...membersOf(hooks).map(([name, groups]) =>
      search(groups, ['hooks', name], 2, Array.isArray(groups) || HOOK_EVENTS.includes(name)),
    ),
    ...Object.entries(others).map(([key, value]) =>
      NOT_SEARCHED.test(key) ? undefined : searchMember(key, value, [], 0, false),
    ),
  ].find(Boolean);
}
