import { isObject, membersOf, valueAt, valuesAt } from '../../documents/json-value.ts';
import type { Json } from '../../model/entry.ts';
import { EFFECTS, type Effect } from '../../model/rule.ts';

interface Mistake {
  path: string[];
  cause: string;
  fix: string;
}

export const isEffect = (value: unknown): value is Effect => EFFECTS.includes(value as Effect);

/** These take one action, and no patterns. */
const WHOLE_TOOLS = ['todowrite', 'question', 'webfetch', 'websearch', 'doom_loop'];

/** The top level, then each agent. */
export const ownersIn = (config: Json | undefined): string[][] => [
  [],
  ...['agent', 'mode'].flatMap((key) => membersOf(valueAt(config, [key])).map(([name]) => [key, name])),
];

/** Each action under a `permission`, with its keys: none, a tool, or a tool and a pattern. */
export function actionsIn(permission: Json | undefined): { keys: string[]; action: Json }[] {
  if (!isObject(permission)) return permission === undefined ? [] : [{ keys: [], action: permission }];
  return Object.entries(permission).flatMap(([tool, value]) =>
    isObject(value)
      ? Object.keys(value).map((pattern) => ({ keys: [tool, pattern], action: value[pattern] as Json }))
      : { keys: [tool], action: value },
  );
}

const OTHER_VERSION = 'the key "permissions" is of another version';

/** A permission setting with which OpenCode does not start. `filled` puts in the environment's values. */
export function configMistake(config: Json | undefined, filled: (text: string) => string): Mistake | undefined {
  if (config === undefined) return undefined;
  if (!isObject(config)) return { path: [], cause: 'the top level is not an object', fix: 'Make it an object, {...}.' };
  const [newer] = valuesAt(config, 'agents.*.permissions');
  if (newer)
    return {
      path: newer.path,
      cause: OTHER_VERSION,
      fix: 'Put the agent under "agent", with a "permission" such as {"edit": "deny"}.',
    };
  for (const owner of ownersIn(config)) {
    const at = (...keys: string[]): Json | undefined => valueAt(config, [...owner, ...keys]);
    const mistake = (keys: string[], cause: string, fix: string): Mistake => ({
      path: [...owner, ...keys],
      cause,
      fix,
    });
    if (at('permissions') !== undefined)
      return mistake(['permissions'], OTHER_VERSION, 'Use "permission", as in {"edit": "deny"}.');
    const tools = at('tools');
    if (tools !== undefined && !(isObject(tools) && Object.values(tools).every((on) => typeof on === 'boolean'))) {
      return mistake(['tools'], '"tools" does not give each tool true or false', 'Write it as {"bash": false}.');
    }
    const whole = WHOLE_TOOLS.find((tool) => isObject(at('permission', tool)));
    if (whole)
      return mistake(['permission', whole], `"${whole}" takes no patterns`, 'Give it "allow", "ask" or "deny".');
    for (const { keys, action } of actionsIn(at('permission'))) {
      if (isEffect(action)) continue;
      if (typeof action === 'string' && (isEffect(filled(action)) || action.startsWith('{file:'))) continue;
      const shown = typeof action === 'object' && action ? 'a list or an object' : JSON.stringify(action);
      return mistake(['permission', ...keys], `${shown} is not an action`, 'Write "allow", "ask" or "deny".');
    }
  }
  return undefined;
}
