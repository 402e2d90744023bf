import { isObject, valueAt, valuesAt } from '../../documents/json-value.ts';
import type { Scope } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';

const TOOL_MODES = ['auto', 'prompt', 'writes', 'approve'];

const isText = (value: Json): boolean => typeof value === 'string';

/** Keys that are often given a value of the wrong type, as in `[permissions]` with `deny = ["rm"]`. */
const TYPES: [key: string, fits: (value: Json) => boolean, kind: string][] = [
  ['model', isText, 'a string'],
  ['web_search', isText, 'a string'],
  ['mcp_servers', isObject, 'a table'],
  ['mcp_servers.*', isObject, 'a table'],
  ['permissions.*', isObject, 'the table of a permission profile'],
  ['features.*', (value) => typeof value === 'boolean' || isObject(value), 'true or false'],
];

/** Keys that take one of a few words. `*` is any name. */
const CHOICES: [key: string, words: string[]][] = [
  ['sandbox_mode', ['read-only', 'workspace-write', 'danger-full-access']],
  ['approval_policy', ['on-request', 'never', 'on-failure']],
  ['approvals_reviewer', ['user', 'auto_review', 'guardian_subagent']],
  ['mcp_servers.*.default_tools_approval_mode', TOOL_MODES],
  ['mcp_servers.*.tools.*.approval_mode', TOOL_MODES],
];

/** A permission setting with which Codex does not start. */
export function configMistake(table: Json, scope: Scope): { path: string[]; cause: string; fix: string } | undefined {
  if (scope !== 'shared' && valueAt(table, ['profile']) !== undefined) {
    const fix = 'Move that profile to NAME.config.toml, and start Codex with --profile NAME.';
    return { path: ['profile'], cause: 'the key "profile" is no longer supported', fix };
  }
  for (const [key, fits, kind] of TYPES) {
    const path = valuesAt(table, key).find(({ value }) => !fits(value))?.path;
    const fix = 'Correct it or remove it. A key of the top level must stand above the first [table].';
    if (path) return { path, cause: `${path.join('.')} is not ${kind}`, fix };
  }
  for (const [key, words] of CHOICES) {
    for (const { path, value } of valuesAt(table, key)) {
      if (words.includes(value as string) || (key === 'approval_policy' && isObject(value))) continue;
      const shown = typeof value === 'string' ? JSON.stringify(value) : 'that value';
      return { path, cause: `${path.join('.')} cannot be ${shown}`, fix: `Use one of ${words.join(', ')}.` };
    }
  }
  return undefined;
}
