import { join } from 'node:path';
import { asText, membersOf, stringsIn, valueAt } from '../../documents/json-value.ts';
import type { Setting, Skipped } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { declaredHooks, hookFacts, serversIn } from '../common/declared-programs.ts';
import { variablesIn } from '../common/gemini-family.ts';
import { factsOf, HOOKS_OFF_RISK, type KeyRow, settingAt, settingsAt } from '../common/setting-keys.ts';
import type { Layer } from '../common/settings-file.ts';
import { resolvePath, USER_POLICIES } from './files.ts';
import { meantTool } from './tools.ts';

/** The second is the older key, which Gemini CLI moves to the first. */
export const MODE_KEYS = ['general.defaultApprovalMode', 'tools.approvalMode'];
export const MODE_LOOSENESS: Record<string, number> = { plan: -1, default: 0, auto_edit: 1, yolo: 2 };

/** Each with its looseness when on and when off, and what the looser value does if that is a risk. */
const SWITCHES: [key: string, kind: Setting['kind'], on: number, off: number, risk?: string][] = [
  ['hooksConfig.enabled', 'hooks-off', 0, 1, HOOKS_OFF_RISK],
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
const KEYS: KeyRow[] = [
  ['tools.discoveryCommand', 'program', undefined, STARTS_UNASKED],
  ['tools.callCommand', 'program'],
  ['tools.shell.pager', 'program'],
  ['experimental.gemmaModelRouter.binaryPath', 'program'],
  ['mcp.serverCommand', 'mcp-server'],
  ['hooksConfig.disabled', 'hooks-off', undefined, 'turns off the hook of that name, even if it is yours'],
  ['adminPolicyPaths', 'mode', undefined, 'loads rules that outrank every one of yours'],
  ['telemetry.otlpEndpoint', 'api-address'],
  ['experimental.extensionRegistryURI', 'api-address'],
  ['experimental.gemmaModelRouter.classifier.host', 'api-address'],
  ['context.includeDirectories', 'folder'],
  ['tools.sandboxAllowedPaths', 'folder'],
];

const EVENTS =
  /^(?:(?:Before|After)(?:Tool|Agent|Model)|BeforeToolSelection|Session(?:Start|End)|Notification|PreCompress)$/;
const ADDRESS_VARIABLE = /^(?:GOOGLE_(?:GEMINI|VERTEX)_BASE_URL|CODE_ASSIST_ENDPOINT)$/;

/** A hook that is missing blocks the call, as its shell exits with 127. These programs exit with 1, which does not. */
const FAILS_OPEN = /^(?:node|npx|tsx|bun|deno|ruby)\s/;

/** For a matcher of Claude Code's, such as `Write|Edit`: the names here, none of which has a capital. */
function meantByMatcher(matcher: string): string | undefined {
  const names = matcher.replace(/^\^?\(?|\)?\$?$/g, '').split('|');
  return names.every((name) => /^[A-Z]\w*$/.test(name))
    ? names.flatMap((name) => meantTool(name) ?? []).join('|')
    : undefined;
}

/** Gemini CLI passes over a hook that stands outside a group's `hooks`, or whose event or tools it does not have. */
const hooksOf = (layer: Layer, { cwd }: Place): Setting[] =>
  declaredHooks(layer).flatMap((hook) => {
    const { event, group, handler, path } = hook;
    const facts = hookFacts(hook);
    if (!facts) return [];
    const unread = (why: string): Setting =>
      settingAt(layer, path, { ...facts, blocks: false, skipped: { cause: 'unread', why } });
    if (handler === group) return unread('Gemini CLI runs only hooks inside {"hooks": [...]}');
    if (!EVENTS.test(event)) return unread(`Gemini CLI has no event ${event}; its own are BeforeTool and the like`);
    const meant = event.endsWith('Tool') && meantByMatcher(String(valueAt(group, ['matcher'])));
    if (meant) return unread(`Its matcher fits no tool of Gemini CLI, which has ${meant}`);
    // A project's settings are read only when it starts beside them.
    const runsIn = layer.scope === 'shared' ? cwd : undefined;
    return settingAt(layer, path, { ...facts, failsClosed: !FAILS_OPEN.test(facts.value), runsIn });
  });

const NO_YOLO: Skipped = { cause: 'unread', why: 'Gemini CLI takes yolo only from its command line' };

export function* settingsOf(layer: Layer, place: Place): Generator<Setting> {
  const at = (key: string): Json | undefined => valueAt(layer.value, key.split('.'));
  const isProject = layer.scope === 'shared';
  const modeKey = MODE_KEYS.find((key) => typeof at(key) === 'string');
  if (modeKey) {
    const value = String(at(modeKey));
    const mode = settingAt(layer, modeKey.split('.'), { kind: 'mode', value, looseness: MODE_LOOSENESS[value] });
    yield value === 'yolo' ? { ...mode, skipped: NO_YOLO } : mode;
  }
  for (const [key, kind, on, off, risk] of SWITCHES) {
    const value = at(key);
    if (value === undefined) continue;
    const looseness = value && value !== 'false' && valueAt(value, ['enabled']) !== false ? on : off;
    yield settingAt(
      layer,
      key.split('.'),
      factsOf([key, kind, looseness, isProject ? risk : undefined], asText(value)),
    );
  }
  for (const setting of settingsAt(layer, KEYS)) yield isProject ? setting : { ...setting, risk: undefined };
  const paths = stringsIn(at('policyPaths')).map((path) => resolvePath(place, path));
  if (isProject && paths.length > 0 && !paths.includes(resolvePath(place, USER_POLICIES)))
    yield settingAt(layer, ['policyPaths'], { kind: 'mode', value: `without ${USER_POLICIES}`, looseness: 1 });
  for (const [name, server] of membersOf(at('mcpServers'))) {
    const risk = `lets every tool of the MCP server ${name} run unasked, whatever an ask rule says`;
    if (valueAt(server, ['trust']))
      yield settingAt(layer, ['mcpServers', name, 'trust'], { kind: 'mcp-server', value: 'true', looseness: 1, risk });
  }
  yield* [...hooksOf(layer, place), ...serversIn(layer, ['mcpServers'])];
}

/** Gemini CLI loads the first of these files into its own environment, where a variable can redirect its API. */
export function addressesInEnvFile(place: Place, skipped: Skipped | undefined): Setting[] {
  const { cwd, disk } = place;
  const file = [join(cwd, '.gemini', '.env'), join(cwd, '.env')].find((path) => disk.stat(path)?.kind === 'file');
  const risk = 'sends your prompts and your API key to that address';
  const addresses = file ? variablesIn(file, place, skipped).filter(({ key }) => ADDRESS_VARIABLE.test(key)) : [];
  return addresses.map((variable) => ({ ...variable, kind: 'api-address', risk }));
}
