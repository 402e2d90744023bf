import { parse } from 'jsonc-parser';
import { cli as real } from '../../../src/clis/opencode/index.ts';

// How OpenCode 1.19.5 decides, written apart from the back end so that it can judge it.

const regexes = new Map();
export function matches(text, pattern) {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, '\\$&')
    .replaceAll('*', '.*')
    .replaceAll('?', '.');
  if (!regexes.has(source)) regexes.set(source, new RegExp(`^${source.replace(/ \.\*$/, '( .*)?')}$`, 's'));
  return regexes.get(source).test(text);
}

const isObject = (value) => typeof value === 'object' && value !== null;
function deepMerge(a, b) {
  const result = { ...a, ...b };
  for (const key in b) if (isObject(a[key]) && isObject(b[key])) result[key] = deepMerge(a[key], b[key]);
  return result;
}

export const USER = '/home/me/.config/opencode/opencode.json';
export const OURS = '.opencode/opencode.jsonc';
export const LATER = '/home/me/.opencode/opencode.json';

const normal = (permission = {}) => (isObject(permission) ? permission : { '*': permission });
const rulesOf = (permission) =>
  Object.entries(permission).flatMap(([key, value]) => Object.entries(normal(value)).map((rule) => [key, ...rule]));

/** Gives the verdict of a rule on `[tool, text]`, or undefined where only the built-in defaults speak. */
export function judge(files, env = {}) {
  const configs = [USER, 'opencode.json', OURS, LATER]
    .map((file) => (typeof files[file] === 'string' ? parse(files[file]) : files[file]) ?? {})
    .concat({ permission: JSON.parse(env.OPENCODE_PERMISSION ?? '{}') });
  const {
    tools = {},
    permission,
    agent,
  } = configs.map((it) => ({ ...it, permission: normal(it.permission) })).reduce(deepMerge);
  const switches = Object.fromEntries(Object.entries(tools).map(([tool, on]) => [tool, on ? 'allow' : 'deny']));
  const rules = [...rulesOf(deepMerge(switches, permission)), ...rulesOf(normal(agent?.build?.permission))];
  return ([tool, text]) => rules.findLast(([key, pattern]) => matches(tool, key) && matches(text, pattern))?.[2];
}

/** The native rules alone: the hook would make up for what these tests look for. */
export const cli = {
  ...real,
  hook: { ...real.hook, entries: () => [], obstacles: () => [{ cause: 'switched-off', detail: '', remedy: '' }] },
};
