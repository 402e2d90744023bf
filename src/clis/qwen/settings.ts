import { dirname } from 'node:path';
import { isObject, valueAt } from '../../documents/json-value.ts';
import type { Setting } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { absolute, within } from '../../text/path.ts';
import { hooksIn, STEERS, serversIn } from '../common/declared-programs.ts';
import { elementsOf, type Layer, membersOf, sourceIn } from '../common/layer.ts';
import { stringsIn } from '../common/settings-file.ts';
import { MODE_KEY } from './files.ts';
import { expanded, inForceAt, MODE_LOOSENESS, modeNamed, writtenAt } from './layers.ts';

type Facts = Pick<Setting, 'kind'> & Partial<Pick<Setting, 'value' | 'looseness' | 'risk'>>;

const MODE_RISKS: Record<string, string> = {
  yolo: 'runs every call unprompted, and skips every ask',
  'auto-edit': 'edits files anywhere and fetches URLs unprompted, and skips the asks for them',
};

/** Qwen's own services, and this machine. */
const EXPECTED_HOST =
  /^https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\]|[\w.-]*dashscope[\w-]*\.aliyuncs\.com|[\w.-]+\.qwen\.ai)(?:[:/]|$)/;
export const ADDRESS_VARIABLE = /^(?:(?:OPENAI|ANTHROPIC|GEMINI|GOOGLE_GEMINI)_BASE_URL|(?:HTTPS?|ALL)_PROXY)$/i;

export const address = (value: Json): Facts => ({
  kind: 'api-address',
  ...(!EXPECTED_HOST.test(String(value)) && { risk: 'sends your prompts and your API key to another address' }),
});
const program = (): Facts => ({ kind: 'program' });
const startsUnasked = (): Facts => ({ kind: 'program', risk: 'runs a command of its own in place of a tool' });

function variable(name: string, value: Json): Facts | undefined {
  if (ADDRESS_VARIABLE.test(name)) return address(value);
  return STEERS.test(name) ? { kind: 'program', risk: 'chooses the code that other commands load' } : undefined;
}

export function modeFacts(value: Json): Facts | undefined {
  const mode = modeNamed(value);
  return mode && { kind: 'mode', value: mode, looseness: MODE_LOOSENESS[mode], risk: MODE_RISKS[mode] };
}

/** Keys that hold one value. */
const SINGLE: Record<string, (value: Json) => Facts | undefined> = {
  [MODE_KEY.join('.')]: modeFacts,
  'permissions.autoMode.classifyAllShell': (value) => ({ kind: 'mode', looseness: value === true ? -1 : 0 }),
  'mcp.allowed': () => ({ kind: 'mode', looseness: -1 }),
  'tools.sandbox': (value) => ({ kind: 'sandbox', looseness: value && !/^(?:false|0)$/.test(String(value)) ? -1 : 0 }),
  'tools.sandboxImage': program,
  disableAllHooks: (value) => (value ? { kind: 'hooks-off', risk: 'turns off every hook, yours too' } : undefined),
  'security.auth.baseUrl': address,
  'model.baseUrl': address,
  proxy: address,
  'telemetry.otlpEndpoint': () => ({ kind: 'api-address' }),
  'tools.discoveryCommand': startsUnasked,
  'tools.callCommand': startsUnasked,
  'mcp.serverCommand': () => ({ kind: 'mcp-server' }),
  'ui.statusLine.command': program,
  'artifact.host.uploadCommand': program,
};

function folder(text: string, place: Place): Facts {
  const path = absolute(expanded(text, place).replace(/^\$\{?HOME\}?(?=\/|$)/, '~'), place.cwd, place.home);
  const holdsHome = within(path, place.home) !== undefined && (!text.startsWith('.') || path === dirname(path));
  return { kind: 'folder', value: path, ...(holdsHome && { risk: 'opens your whole home folder to the agent' }) };
}

export function settingsOf(layers: Layer[], projectServers: Layer, place: Place): Setting[] {
  const found: Setting[] = [];
  const each = (key: string): ReturnType<typeof writtenAt> => writtenAt(layers, key.split('.'));
  const textOf = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));
  for (const [key, factsOf] of Object.entries(SINGLE)) {
    for (const { value, sourceAt } of each(key)) {
      const facts = value === '' || value === null ? undefined : factsOf(value);
      if (facts) found.push({ ...sourceAt(), key, value: textOf(value), ...facts });
    }
  }
  const lists: Record<string, (text: string) => Facts> = {
    'context.includeDirectories': (text) => folder(text, place),
    'permissions.autoMode.hints.allow': () => ({ kind: 'mode', looseness: 1 }),
    ...Object.fromEntries(
      ['deny', 'softDeny', 'hardDeny'].map((key) => [
        `permissions.autoMode.hints.${key}`,
        () => ({ kind: 'mode', looseness: -1 }),
      ]),
    ),
  };
  for (const [key, factsOf] of Object.entries(lists)) {
    for (const { value, sourceAt } of each(key))
      found.push(
        ...stringsIn(value).map((text, index) => ({ ...sourceAt(index), key, value: text, ...factsOf(text) })),
      );
  }
  const hooksOff = inForceAt(layers, ['disableAllHooks']).at(-1)?.value
    ? ({ cause: 'overruled', why: 'disableAllHooks is set' } as const)
    : undefined;
  for (const layer of [...layers, projectServers]) found.push(...serversOf(layer));
  for (const layer of layers) {
    // A project's file is read only by a run that starts beside it.
    const runsIn = layer.scope === 'user' || layer.scope === 'managed' ? undefined : dirname(dirname(layer.file));
    found.push(...hooksIn(layer, hooksOff).map((hook) => ({ ...hook, runsIn })));
    for (const [name, value] of membersOf(valueAt(layer.value, ['env']))) {
      const facts = variable(name, value);
      if (facts) found.push({ ...sourceIn(layer, ['env', name]), key: `env.${name}`, value: textOf(value), ...facts });
    }
    for (const [name, provider] of membersOf(valueAt(layer.value, ['modelProviders']))) {
      elementsOf(isObject(provider) ? provider.models : provider).forEach((model, index) => {
        const [value] = stringsIn(valueAt(model, ['baseUrl']));
        const source = sourceIn(layer, ['modelProviders', name, index, 'baseUrl']);
        if (value) found.push({ ...source, key: `modelProviders.${name}.baseUrl`, value, ...address(value) });
      });
    }
  }
  return found;
}

function serversOf(layer: Layer): Setting[] {
  const trusted = membersOf(valueAt(layer.value, ['mcpServers'])).filter(([, it]) => valueAt(it, ['trust']) === true);
  return [
    ...serversIn(layer, ['mcpServers']),
    ...trusted.map(([name]): Setting => {
      const path = ['mcpServers', name, 'trust'];
      const risk = `runs every tool of the MCP server ${name} unprompted`;
      return { ...sourceIn(layer, path), kind: 'mcp-server', key: path.join('.'), value: 'true', looseness: 1, risk };
    }),
  ];
}
