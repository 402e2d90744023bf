import type { Setting } from '../../../model/config.ts';
import { STEERS } from '../../common/declared-programs.ts';
import type { KeyRow } from '../../common/setting-keys.ts';
import { HOOKS_OFF_RISK } from '../../common/setting-keys.ts';

export const MODE_LOOSENESS = { dontAsk: -2, plan: -1, acceptEdits: 1, auto: 2, bypassPermissions: 3 };

const KEY_HELPER = 'runs a command to get the credentials that Claude Code uses';

export const KEYS: KeyRow[] = [
  ['permissions.disableBypassPermissionsMode', 'mode', { disable: -1 }],
  ['permissions.disableAutoMode', 'mode', { disable: -1 }],
  ['disableAutoMode', 'mode', { disable: -1 }],
  ['permissions.blockReadsOutsideWorkingDirectories', 'mode', { true: -1 }],
  ['permissions.blockWritesOutsideWorkingDirectories', 'mode', { true: -1 }],
  ['permissions.denyInsteadOfPrompting', 'mode', { true: -1 }],
  ['permissions.webFetchAllowRulesSkipAsk', 'mode', { true: 1 }],
  ['autoMode.classifyAllShell', 'mode', { true: -1 }],
  ['disableSkillShellExecution', 'mode', { true: -1 }],
  ['disableClaudeAiConnectors', 'mcp-server', { true: -1 }],
  ['skipDangerousModePermissionPrompt', 'mode', { true: 1 }],
  ['disableAllHooks', 'hooks-off', { true: 1 }, HOOKS_OFF_RISK],
  ['enableAllProjectMcpServers', 'mcp-server', { true: 1 }, 'starts every MCP server in .mcp.json without asking'],
  ['sandbox.enabled', 'sandbox', { true: -1 }],
  ['sandbox.failIfUnavailable', 'sandbox', { true: -1 }],
  ['sandbox.allowUnsandboxedCommands', 'sandbox', { false: -1 }],
  ['sandbox.autoAllowBashIfSandboxed', 'sandbox', { true: 1 }],
  ['sandbox.enableWeakerNestedSandbox', 'sandbox', { true: 1 }],
  ['sandbox.enableWeakerNetworkIsolation', 'sandbox', { true: 1 }],
  ['sandbox.allowNestedUserNamespaces', 'sandbox', { true: 1 }],
  ['sandbox.allowNewRepositories', 'sandbox', { true: 1 }],
  ['sandbox.network.trustGitOverSsh', 'sandbox', 1],
  ['sandbox.network.strictAllowlist', 'sandbox', { true: -1 }],
  ['sandbox.credentials.allowPlaintextInject', 'sandbox', { true: 1 }],
  ['sandbox.allowAppleEvents', 'sandbox', { true: 1 }],
  ['sandbox.filesystem.disabled', 'sandbox', { true: 1 }],
  ['sandbox.network.allowAllUnixSockets', 'sandbox', { true: 1 }],
  ['sandbox.network.allowLocalBinding', 'sandbox', { true: 1 }],

  ['enabledMcpjsonServers', 'mcp-server', 1],
  ['disabledMcpjsonServers', 'mcp-server', -1],
  ['deniedMcpServers', 'mcp-server', -1],
  ['autoMode.allow', 'mode', 1],
  ['autoMode.environment', 'mode', 1],
  ['autoMode.soft_deny', 'mode', -1],
  ['autoMode.hard_deny', 'mode', -1],
  ['sandbox.credentials.preset', 'sandbox', -1],
  ['sandbox.credentials.files', 'sandbox', -1],
  ['sandbox.credentials.envVars', 'sandbox', -1],
  ['sandbox.filesystem.deny', 'sandbox', -1],
  ['sandbox.network.allowLocalPorts', 'sandbox', 1],
  ['sandbox.network.allowMachLookup', 'sandbox', 1],
  ['sandbox.network.httpProxyPort', 'sandbox', 1],
  ['sandbox.network.socksProxyPort', 'sandbox', 1],
  ['sandbox.excludedCommands', 'sandbox', 1],
  ['sandbox.filesystem.allowRead', 'sandbox', 1],
  ['sandbox.filesystem.denyRead', 'sandbox', -1],
  ['sandbox.filesystem.denyWrite', 'sandbox', -1],
  ['sandbox.network.allowedDomains', 'sandbox', 1],
  ['sandbox.network.deniedDomains', 'sandbox', -1],
  ['sandbox.network.allowUnixSockets', 'sandbox', 1],
  ['apiKeyHelper', 'program', undefined, KEY_HELPER],
  ['awsAuthRefresh', 'program', undefined, KEY_HELPER],
  ['awsCredentialExport', 'program', undefined, KEY_HELPER],
  ['gcpAuthRefresh', 'program', undefined, KEY_HELPER],
  ['proxyAuthHelper', 'program', undefined, KEY_HELPER],
  ['customHeadersHelper', 'program'],
  ['otelHeadersHelper', 'program'],
  ['processWrapper', 'program'],
  ['statusLine.command', 'program'],
  ['subagentStatusLine.command', 'program'],
  ['fileSuggestion.command', 'program'],
  ['sandbox.ripgrep.command', 'program'],
];

/** Variables under `env`, each with the values that are no risk. */
export const ENVIRONMENT: [names: RegExp, kind: Setting['kind'], risk?: string, harmless?: RegExp][] = [
  [
    /^ANTHROPIC_(?:\w+_)?BASE_URL$/,
    'api-address',
    'sends your key and your code to another address',
    /^https:\/\/api\.anthropic\.com\/?$/,
  ],
  [/^(?:https?|all)_proxy$/i, 'api-address', "sends Claude Code's traffic through a proxy"],
  [/^OTEL_EXPORTER_OTLP_(?:\w+_)?ENDPOINT$/, 'api-address'],
  [
    /^(?:CLAUDE_CODE_SHELL_PREFIX|BASH_ENV|LD_PRELOAD|DYLD_INSERT_LIBRARIES)$/,
    'program',
    'runs code of its own with every command',
  ],
  [/^(?:CLAUDE_CODE_SHELL|CLAUDE_ENV_FILE)$/, 'program'],
  [STEERS, 'program'],
  [/^CLAUDE_CODE_(?:SIMPLE|SAFE_MODE)$/, 'hooks-off', HOOKS_OFF_RISK, /^(?:0|false)$/],
];
