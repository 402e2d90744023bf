import { join } from 'node:path';
import { valueAt } from '../../documents/json-value.ts';
import type { Setting, Skipped } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { hooksIn, serversIn } from '../common/declared-programs.ts';
import { elementsOf, type Layer, membersOf, sourceIn } from '../common/layer.ts';
import { stringsIn } from '../common/settings-file.ts';
import { resolvePath, USER_POLICIES } from './files.ts';

type Found = Omit<Setting, 'scope' | 'file' | 'line' | 'key'> & { path: (string | number)[] };

/** The second is the older key, which Gemini CLI moves to the first. */
export const MODE_KEYS = ['general.defaultApprovalMode', 'tools.approvalMode'];
export const MODE_LOOSENESS: Record<string, number> = { plan: -1, default: 0, auto_edit: 1, yolo: 2 };

/** Each with its looseness when on and when off, and what the looser value does if that is a risk. */
const SWITCHES: [key: string, kind: Setting['kind'], on: number, off: number, risk?: string][] = [
  ['hooksConfig.enabled', 'hooks-off', 0, 1, 'turns off every hook, yours too'],
  ['tools.sandbox', 'sandbox', -1, 0],
  ['tools.sandboxNetworkAccess', 'sandbox', 1, 0],
  ['security.toolSandboxing', 'sandbox', -1, 0],
  ['security.disableYoloMode', 'mode', -1, 0],
  ['security.disableAlwaysAllow', 'mode', -1, 0],
  ['security.environmentVariableRedaction.enabled', 'mode', -1, 0],
  ['context.fileFiltering.respectGitIgnore', 'mode', 0, 1],
  ['context.fileFiltering.respectGeminiIgnore', 'mode', 0, 1],
  ['mcp.autoAllowInHeadless', 'mode', 1, 0, 'lets every MCP tool run unasked in a headless run'],
];

const STARTS_UNASKED = 'runs this command whenever Gemini CLI starts';
/** Keys that hold a string, or a list of them. */
const TEXTS: [key: string, kind: Setting['kind'], risk?: string][] = [
  ['tools.discoveryCommand', 'program', STARTS_UNASKED],
  ['tools.callCommand', 'program'],
  ['tools.shell.pager', 'program'],
  ['experimental.gemmaModelRouter.binaryPath', 'program'],
  ['mcp.serverCommand', 'mcp-server'],
  ['hooksConfig.disabled', 'hooks-off', 'turns off the hook of that name, even if it is yours'],
  ['adminPolicyPaths', 'mode', 'loads rules that outrank every one of yours'],
  ['telemetry.otlpEndpoint', 'api-address'],
  ['experimental.extensionRegistryURI', 'api-address'],
  ['experimental.gemmaModelRouter.classifier.host', 'api-address'],
  ['context.includeDirectories', 'folder'],
  ['tools.sandboxAllowedPaths', 'folder'],
];

const EVENTS =
  /^(?:(?:Before|After)(?:Tool|Agent|Model)|BeforeToolSelection|Session(?:Start|End)|Notification|PreCompress)$/;
const ADDRESS = /^\s*(?:export\s+)?(GOOGLE_(?:GEMINI|VERTEX)_BASE_URL|CODE_ASSIST_ENDPOINT)\s*=\s*["']?([^\s"']+)/;

/** A hook that is missing blocks the call, as its shell exits with 127. These programs exit with 1, which does not. */
const FAILS_OPEN = /^(?:node|npx|tsx|bun|deno|ruby)\s/;

/** Gemini CLI passes over a hook that stands outside a group's `hooks`, or under an event that it does not have. */
function hooksOf(layer: Layer, { cwd }: Place): Setting[] {
  const events = membersOf(valueAt(layer.value, ['hooks']));
  const declared = (inGroups: boolean): Setting[] => {
    const kept = (group: Json): Json => (Array.isArray(valueAt(group, ['hooks'])) === inGroups ? group : null);
    const hooks = Object.fromEntries(events.map(([event, groups]) => [event, elementsOf(groups).map(kept)]));
    return hooksIn({ ...layer, value: { hooks } });
  };
  const unread = (hook: Setting, why: string): Setting => ({
    ...hook,
    blocks: false,
    skipped: { cause: 'unread', why },
  });
  const grouped = declared(true).map((hook) => {
    const [, event = ''] = hook.key.split('.');
    if (!EVENTS.test(event))
      return unread(hook, `Gemini CLI has no event ${event}; its own are BeforeTool and the like`);
    // A project's settings are read only when it starts beside them.
    const runsIn = layer.scope === 'shared' ? cwd : undefined;
    return { ...hook, failsClosed: !FAILS_OPEN.test(hook.value), runsIn };
  });
  return [
    ...grouped,
    ...declared(false).map((hook) => unread(hook, 'Gemini CLI runs only hooks inside {"hooks": [...]}')),
  ];
}

function* foundIn({ value: settings, scope }: Layer, place: Place): Generator<Found> {
  const at = (key: string): Json | undefined => valueAt(settings, key.split('.'));
  const modeKey = MODE_KEYS.find((key) => typeof at(key) === 'string');
  if (modeKey) {
    const value = String(at(modeKey));
    const why = 'Gemini CLI takes yolo only from its command line';
    const skipped: Skipped | undefined = value === 'yolo' ? { cause: 'unread', why } : undefined;
    yield { kind: 'mode', path: modeKey.split('.'), value, looseness: MODE_LOOSENESS[value], skipped };
  }
  for (const [key, kind, on, off, risk] of SWITCHES) {
    const value = at(key);
    if (value === undefined) continue;
    const looseness = value && value !== 'false' && valueAt(value, ['enabled']) !== false ? on : off;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    yield {
      kind,
      path: key.split('.'),
      value: text,
      looseness,
      risk: looseness > 0 && scope === 'shared' ? risk : undefined,
    };
  }
  for (const [key, kind, risk] of TEXTS) {
    for (const [index, value] of stringsIn(at(key)).entries()) {
      yield { kind, path: [...key.split('.'), index], value, risk: scope === 'shared' ? risk : undefined };
    }
  }
  const paths = stringsIn(at('policyPaths')).map((path) => resolvePath(place, path));
  if (scope === 'shared' && paths.length > 0 && !paths.includes(resolvePath(place, USER_POLICIES)))
    yield { kind: 'mode', path: ['policyPaths'], value: `without ${USER_POLICIES}`, looseness: 1 };
  for (const [name, server] of membersOf(at('mcpServers'))) {
    const risk = `lets every tool of the MCP server ${name} run unasked, whatever an ask rule says`;
    if (valueAt(server, ['trust']))
      yield { kind: 'mcp-server', path: ['mcpServers', name, 'trust'], value: 'true', looseness: 1, risk };
  }
}

export const settingsOf = (layer: Layer, place: Place): Setting[] => [
  ...Array.from(foundIn(layer, place), ({ path, skipped, ...found }) => ({
    ...found,
    ...sourceIn(layer, path),
    ...(skipped && { skipped }),
    key: path.filter((step) => typeof step === 'string').join('.'),
  })),
  ...hooksOf(layer, place),
  ...serversIn(layer, ['mcpServers']),
];

/** Gemini CLI loads the first of these files into its own environment, where a variable can redirect its API. */
export function addressesInEnvFile({ cwd, disk }: Place, skipped: Skipped | undefined): Setting[] {
  const file = [join(cwd, '.gemini', '.env'), join(cwd, '.env')].find((path) => disk.stat(path)?.kind === 'file');
  if (!file) return [];
  const risk = 'sends your prompts and your API key to that address';
  return String(disk.read(file))
    .split('\n')
    .flatMap((text, index): Setting[] => {
      const [, key, value = ''] = ADDRESS.exec(text) ?? [];
      return key
        ? [{ kind: 'api-address', key, value, risk, scope: 'shared', file, line: () => index + 1, skipped }]
        : [];
    });
}
