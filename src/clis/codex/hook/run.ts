import { isObject } from '../../../documents/json-value.ts';
import type { Json } from '../../../model/entry.ts';
import { NO_ASKS } from '../../common/hook-files.ts';
import type { RunHook } from '../../common/hook-run.ts';
import { dialect } from './dialect.ts';
import { groupFor, switchObstacles } from './setup.ts';
import { trustFor } from './trust.ts';

function inlineToml(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner)}`)}}`;
}

/** `-c` declares the hook and trusts it, for this run alone. */
export const runHook: RunHook = {
  dialect,
  obstacles: switchObstacles,
  offOptions: ['--cloud', '--remote'],
  addTo(launch, site) {
    const { value } = groupFor(site);
    const flagsFile =
      site.snapshot.platform === 'win32' ? 'C:\\<session-flags>\\config.toml' : '/<session-flags>/config.toml';
    const { key, hash } = trustFor(flagsFile, 0, value);
    const hooks = { PreToolUse: [value], state: { [key]: { trusted_hash: hash } } };
    // With this flag a model would answer the prompt that the hook leaves an ask to.
    const env = { ...launch.env, ...(launch.args.includes('--approve-for-me') && { [NO_ASKS]: '1' }) };
    return { ...launch, env, args: ['-c', `hooks=${inlineToml(hooks)}`, ...launch.args] };
  },
};
