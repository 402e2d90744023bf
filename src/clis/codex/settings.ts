import { join } from 'node:path';
import type { KeyPath } from '../../documents/json-read.ts';
import { isObject, valueAt } from '../../documents/json-value.ts';
import type { Setting, Skipped } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { absolute, within } from '../../text/path.ts';
import { shellQuote } from '../../text/quote.ts';
import { hooksIn, STEERS, serversIn } from '../common/declared-programs.ts';
import { type Layer, sourceIn } from '../common/layer.ts';
import { BOM, readSettings, stringsIn } from '../common/settings-file.ts';
import { ignoresKey, invalid, MODEL_ANSWERS, type TomlConfig } from './config.ts';
import { folderIn, kindOfProfile, type Sandbox } from './sandbox.ts';
import { valuesAt } from './schema.ts';

const HOOKS_OFF = 'turns every hook off, yours included';
const UNASKED = "runs this MCP server's tools without asking";
const APPROVALS = { prompt: -1, approve: 1 };

/** Each key, how loose its values are beside the default, and what a looser one does. `*` is any name. */
const KEYS: [key: string, kind: Setting['kind'], looseness?: Record<string, number>, risk?: string][] = [
  ['approval_policy', 'mode', { never: 1 }],
  ['approval_policy.granular.*', 'mode', { false: -1 }],
  ['approvals_reviewer', 'mode', { auto_review: 1, guardian_subagent: 1 }, `means that ${MODEL_ANSWERS}`],
  ['web_search', 'mode', { disabled: -1, live: 1 }],
  ['apps.*.default_tools_approval_mode', 'mode', APPROVALS],
  ['sandbox_workspace_write.network_access', 'sandbox', { true: 1 }],
  ['sandbox_workspace_write.exclude_slash_tmp', 'sandbox', { true: -1 }],
  ['sandbox_workspace_write.exclude_tmpdir_env_var', 'sandbox', { true: -1 }],
  ['permissions.*.network.enabled', 'sandbox', { true: 1 }],
  ['permissions.*.network.allow_local_binding', 'sandbox', { true: 1 }],
  ['permissions.*.network.dangerously_allow_all_unix_sockets', 'sandbox', { true: 1 }],
  ['permissions.*.network.unix_sockets.*', 'sandbox', { allow: 1 }],
  ['shell_environment_policy.inherit', 'sandbox', { none: -2, core: -1 }],
  ['shell_environment_policy.ignore_default_excludes', 'sandbox', { false: -1 }],
  ['features.shell_tool', 'mode', { false: -1 }],
  ['features.network_proxy', 'sandbox', { true: -1 }],
  ['features.hooks', 'hooks-off', { false: 1 }, HOOKS_OFF],
  ['features.codex_hooks', 'hooks-off', { false: 1 }, HOOKS_OFF],
  ['mcp_servers.*.default_tools_approval_mode', 'mcp-server', APPROVALS, UNASKED],
  ['mcp_servers.*.tools.*.approval_mode', 'mcp-server', APPROVALS],
  ['mcp_servers.*.http_headers_helper', 'program'],
  ['mcp_servers.*.bearer_token_env_var', 'mcp-server'],
  ['plugins.*.enabled', 'program', { true: 1 }],
  ['marketplaces.*.source', 'program'],
  ['agents.*.config_file', 'program'],
  ['notify', 'program'],
  ['model_providers.*.auth.command', 'program'],
  ['model_providers.*.base_url', 'api-address'],
  ['openai_base_url', 'api-address'],
  ['chatgpt_base_url', 'api-address'],
];

const SANDBOX_LOOSENESS = { 'read-only': -1, 'danger-full-access': 2 };
const loosenessIn = (levels: Json, value: string): number => Number(valueAt(levels, [value]) ?? 0);

/** Why Codex passes over one key of a file that it reads. */
export function overruled(config: TomlConfig, layer: Layer, path: string[]): Skipped | undefined {
  if (ignoresKey(layer, path[0])) {
    return { cause: 'unread', why: `Codex ignores ${path[0]} in a project's file. Set it in ${config.userFile}` };
  }
  const winner = config.setting(...path)?.layer;
  return winner && winner !== layer ? { cause: 'overruled', why: `${winner.file} sets the same key` } : undefined;
}

/** A permission profile that nothing selects is only an offer, so its keys are left out. */
export const isSelected = ([table, name = '']: string[], layer: Layer, { profiles }: Sandbox): boolean =>
  table !== 'permissions' || profiles.includes(name) || valueAt(layer.value, ['default_permissions']) === name;

export function folderSetting(layer: Layer, path: KeyPath, folder: string, { home }: Place): Setting {
  const risk = within(folder, home) === undefined ? undefined : 'lets the agent write anywhere in your home folder';
  return { ...sourceIn(layer, path), kind: 'folder', key: path.slice(0, 2).join('.'), value: folder, risk };
}

function* sandboxIn(layer: Layer, config: TomlConfig, sandbox: Sandbox, place: Place): Generator<Setting> {
  for (const key of ['sandbox_mode', 'default_permissions']) {
    const value = valueAt(layer.value, [key]);
    if (typeof value !== 'string') continue;
    const kind = key === 'sandbox_mode' ? value : kindOfProfile(config, value, layer);
    const { chosen } = sandbox;
    const isBeaten = chosen && (chosen.layer !== layer || chosen.value !== value);
    const beaten: Skipped | undefined = isBeaten
      ? { cause: 'overruled', why: `${chosen.file} chooses the sandbox` }
      : undefined;
    const risk =
      kind === 'danger-full-access'
        ? 'turns the sandbox off: commands run unprompted, with all your access'
        : undefined;
    yield {
      ...sourceIn(layer, [key], beaten),
      kind: 'sandbox',
      key,
      value: key === 'sandbox_mode' || value.startsWith(':') ? value : `${value} (${kind})`,
      looseness: loosenessIn(SANDBOX_LOOSENESS, kind),
      risk,
    };
  }
  const path = ['sandbox_workspace_write', 'writable_roots'];
  for (const value of stringsIn(valueAt(layer.value, path))) {
    yield { ...folderSetting(layer, path, folderIn(layer, value, place), place), value };
  }
  for (const { path, value } of valuesAt(layer.value, 'permissions.*.workspace_roots.*')) {
    const folder = path.at(-1) ?? '';
    if (value === true && isSelected(path, layer, sandbox))
      yield { ...folderSetting(layer, path, absolute(folder, place.cwd, place.home), place), value: folder };
  }
}

function* keysIn(layer: Layer, config: TomlConfig, sandbox: Sandbox): Generator<Setting> {
  for (const [key, kind, levels, risk] of KEYS) {
    for (const { path, value: given } of valuesAt(layer.value, key)) {
      const value = Array.isArray(given)
        ? stringsIn(given).map(shellQuote).join(' ')
        : isObject(given)
          ? Object.keys(given).join()
          : String(given);
      const looseness = levels && loosenessIn(levels, value);
      const source = sourceIn(layer, path, overruled(config, layer, path));
      if ((kind === 'hooks-off' && !looseness) || !isSelected(path, layer, sandbox)) continue;
      yield { ...source, kind, key: path.join('.'), value, looseness, risk: (looseness ?? 0) > 0 ? risk : undefined };
    }
  }
  const listed = (key: string): string[] => stringsIn(valueAt(layer.value, ['shell_environment_policy', key]));
  // Each name that is left out tightens, and so does the list of those that are let in, as a whole.
  for (const [key, values] of Object.entries({
    exclude: listed('exclude'),
    include_only: [listed('include_only').join(' ')],
  })) {
    const path = ['shell_environment_policy', key];
    for (const value of values.filter(Boolean))
      yield { ...sourceIn(layer, path), kind: 'sandbox', key: path.join('.'), value, looseness: -1 };
  }
  for (const { path, value } of valuesAt(layer.value, 'shell_environment_policy.set.*')) {
    if (STEERS.test(path.at(-1) ?? ''))
      yield { ...sourceIn(layer, path), kind: 'program', key: path.join('.'), value: String(value) };
  }
}

export const hooksSwitch = (config: TomlConfig): ReturnType<TomlConfig['setting']> =>
  [config.setting('features', 'hooks') ?? config.setting('features', 'codex_hooks')].find(
    (found) => found?.value === false,
  );

/** Each `hooks.json`. In a worktree, Codex takes the main checkout's, and only if the worktree has a `.codex` too. */
export function hookFiles(config: TomlConfig, place: Place): Layer[] {
  const main = config.folders.find(({ worktreeCopy }) => worktreeCopy);
  const own = config.folders.find(({ path }) => path === main?.worktreeCopy);
  const folders =
    main && own && place.disk.stat(own.path)
      ? config.folders.flatMap((folder) =>
          folder === own ? [] : folder === main ? { ...main, skipped: own.skipped } : folder,
        )
      : config.folders;
  return folders.flatMap(({ path, scope, skipped }) => {
    const file = join(path, 'hooks.json');
    if (!place.disk.stat(file)) return [];
    const read = readSettings(place, file, {});
    const problem = read.problem ?? (read.hasBom ? BOM : undefined);
    return { ...read, scope, skipped: problem ? invalid(problem, 'Codex skips every hook in it') : skipped };
  });
}

export function readSettingsOf(config: TomlConfig, hooks: Layer[], sandbox: Sandbox, place: Place): Setting[] {
  const switchedOff = hooksSwitch(config);
  const off: Skipped | undefined = switchedOff && { cause: 'overruled', why: `${switchedOff.file} turns hooks off` };
  const isOn = ({ key }: Setting): boolean =>
    config.setting('mcp_servers', key.slice('mcp_servers.'.length), 'enabled')?.value !== false;
  return [
    ...config.layers.flatMap((layer) => [
      ...sandboxIn(layer, config, sandbox, place),
      ...keysIn(layer, config, sandbox),
      ...serversIn(layer, ['mcp_servers']).filter(isOn),
    ]),
    ...[...config.layers, ...hooks].flatMap((layer) => hooksIn(layer, off)),
  ];
}
