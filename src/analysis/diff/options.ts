import { isDeepStrictEqual } from 'node:util';
import { stringsIn } from '../../documents/json-value.ts';
import type { Setting } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import { lossWith } from './guards.ts';

const holdsAll = (list: Json | undefined, of: Json | undefined): boolean =>
  stringsIn(of).every((name) => stringsIn(list).includes(name));

function mayLoosen(name: string, old: Json | undefined, now: Json | undefined, setting: Setting): boolean {
  if (name === 'excludeTools') return !holdsAll(now, old);
  if (name === 'includeTools') return old !== undefined && (now === undefined || !holdsAll(old, now));
  // A hook that runs out of time lets the call through.
  if (/timeout/i.test(name))
    return lossWith(setting) !== undefined && Number(now ?? Infinity) < Number(old ?? Infinity);
  if (name === 'onFailure') return old === 'block' && now !== old;
  return !isDeepStrictEqual(old, now);
}

/** The names of the options of a hook or an MCP server that have changed, unless that is known to be harmless. */
export const looserOptions = (old: Setting, now: Setting): string[] =>
  Object.keys({ ...old.options, ...now.options }).filter((name) =>
    mayLoosen(name, old.options?.[name], now.options?.[name], now),
  );
