import { join } from 'node:path';
import { isObject, stringsIn, valueAt, valuesAt } from '../../documents/json-value.ts';
import type { Setting, Skipped } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import { absolute } from '../../text/path.ts';
import { shellQuote } from '../../text/quote.ts';
import { hooksIn, STEERS, serversIn } from '../common/declared-programs.ts';
import { factsOf, folderRisk, HOOKS_OFF_RISK, type KeyRow, settingAt, settingsAt } from '../common/setting-keys.ts';
import { BOM, type Layer, readSettings, skippedOver } from '../common/settings-file.ts';
import { ignoresKey, MODEL_ANSWERS, type TomlConfig, type TomlValue } from './config.ts';
import { folderIn, kindOfProfile, type Sandbox } from './sandbox.ts';

const NO_SANDBOX = 'turns the sandbox off: commands run unprompted, with all your access';
const UNASKED = "runs this MCP server's tools without asking";
const APPROVALS = { prompt: -1, approve: 1 };

const KEYS: KeyRow[] = [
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
  ['features.hooks', 'hooks-off', { false: 1 }, HOOKS_OFF_RISK],
  ['features.codex_hooks', 'hooks-off', { false: 1 }, HOOKS_OFF_RISK],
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

/** `value` is the folder as written, and `folder` its absolute path. */
export const folderSetting = (layer: Layer, path: string[], value: string, folder: string, place: Place): Setting =>
  settingAt(layer, path, { kind: 'folder', key: path.slice(0, 2).join('.'), value, risk: folderRisk(folder, place) });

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

    const shown = key === 'sandbox_mode' || value.startsWith(':') ? value : `${value} (${kind})`;
    yield settingAt(
      layer,
      [key],
      { ...factsOf([key, 'sandbox', SANDBOX_LOOSENESS, NO_SANDBOX], kind), value: shown },
      beaten,
    );
  }
  const path = ['sandbox_workspace_write', 'writable_roots'];
  for (const value of stringsIn(valueAt(layer.value, path))) {
    yield folderSetting(layer, path, value, folderIn(layer, value, place), place);
  }
  for (const { path, value } of valuesAt(layer.value, 'permissions.*.workspace_roots.*')) {
    const folder = path.at(-1) ?? '';
    if (value === true && isSelected(path, layer, sandbox))
      yield folderSetting(layer, path, folder, absolute(folder, place.cwd, place.home), place);
  }
}

function* keysIn(layer: Layer, config: TomlConfig, sandbox: Sandbox): Generator<Setting> {
  for (const row of KEYS) {
    for (const { path, value: given } of valuesAt(layer.value, row[0])) {
      const value = Array.isArray(given)
        ? stringsIn(given).map(shellQuote).join(' ')
        : isObject(given)
          ? Object.keys(given).join()
          : String(given);
      const facts = factsOf(row, value);
      if ((facts.kind === 'hooks-off' && !facts.looseness) || !isSelected(path, layer, sandbox)) continue;
      yield settingAt(layer, path, facts, overruled(config, layer, path));
    }
  }
  // Each name that is left out tightens, and so does the list of those that are let in, as a whole.
  yield* settingsAt(layer, [['shell_environment_policy.exclude', 'sandbox', -1]]);
  const only = ['shell_environment_policy', 'include_only'];
  const names = stringsIn(valueAt(layer.value, only)).join(' ');
  if (names) yield settingAt(layer, only, { kind: 'sandbox', value: names, looseness: -1 });
  for (const { path, value } of valuesAt(layer.value, 'shell_environment_policy.set.*')) {
    if (STEERS.test(path.at(-1) ?? '')) yield settingAt(layer, path, { kind: 'program', value: String(value) });
  }
}

/** The setting that turns hooks off, if there is one. */
export function hooksSwitch(config: TomlConfig): TomlValue | undefined {
  const found = config.setting('features', 'hooks') ?? config.setting('features', 'codex_hooks');
  return found?.value === false ? found : undefined;
}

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
    return { ...read, scope, skipped: skippedOver(problem, 'Codex skips every hook in it') ?? skipped };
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
