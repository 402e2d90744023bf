import { dirname } from 'node:path';
import { asText, elementsOf, isObject, membersOf, stringsIn, valueAt } from '../../documents/json-value.ts';
import type { Setting } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { absolute } from '../../text/path.ts';
import { hooksIn, STEERS, serversIn } from '../common/declared-programs.ts';
import { type Facts, folderRisk, HOOKS_OFF_RISK, settingAt } from '../common/setting-keys.ts';
import type { Layer } from '../common/settings-file.ts';
import { MODE_KEY } from './files.ts';
import { expanded, inForceAt, MODE_LOOSENESS, modeNamed, writtenAt } from './layers.ts';

/** `value` is set only where it is not shown as written. */
type Reading = Pick<Setting, 'kind'> & Partial<Facts>;

const MODE_RISKS: Record<string, string> = {
  yolo: 'runs every call unprompted, and skips every ask',
  'auto-edit': 'edits files anywhere and fetches URLs unprompted, and skips the asks for them',
};

/** Qwen's own services, and this machine. */
const EXPECTED_HOST =
  /^https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\]|[\w.-]*dashscope[\w-]*\.aliyuncs\.com|[\w.-]+\.qwen\.ai)(?:[:/]|$)/;
export const ADDRESS_VARIABLE = /^(?:(?:OPENAI|ANTHROPIC|GEMINI|GOOGLE_GEMINI)_BASE_URL|(?:HTTPS?|ALL)_PROXY)$/i;

export const address = (value: Json): Reading => ({
  kind: 'api-address',
  ...(!EXPECTED_HOST.test(String(value)) && { risk: 'sends your prompts and your API key to another address' }),
});
const tightens = (): Reading => ({ kind: 'mode', looseness: -1 });
const program = (): Reading => ({ kind: 'program' });
const startsUnasked = (): Reading => ({ kind: 'program', risk: 'runs a command of its own in place of a tool' });

function variable(name: string, value: Json): Reading | undefined {
  if (ADDRESS_VARIABLE.test(name)) return address(value);
  return STEERS.test(name) ? { kind: 'program', risk: 'chooses the code that other commands load' } : undefined;
}

export function modeFacts(value: Json): Reading | undefined {
  const mode = modeNamed(value);
  return mode && { kind: 'mode', value: mode, looseness: MODE_LOOSENESS[mode], risk: MODE_RISKS[mode] };
}

/** Keys that hold one value. */
const SINGLE: Record<string, (value: Json) => Reading | undefined> = {
  [MODE_KEY.join('.')]: modeFacts,
  'permissions.autoMode.classifyAllShell': (value) => ({ kind: 'mode', looseness: value === true ? -1 : 0 }),
  'mcp.allowed': tightens,
  'tools.sandbox': (value) => ({ kind: 'sandbox', looseness: value && !/^(?:false|0)$/.test(String(value)) ? -1 : 0 }),
  'tools.sandboxImage': program,
  disableAllHooks: (value) => (value ? { kind: 'hooks-off', risk: HOOKS_OFF_RISK } : undefined),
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

function folder(text: string, place: Place): Reading {
  const path = absolute(expanded(text, place).replace(/^\$\{?HOME\}?(?=\/|$)/, '~'), place.cwd, place.home);
  // `../..` reaches the home folder only from this checkout, unless it climbs to the top of the disk.
  const isFixed = !text.startsWith('.') || path === dirname(path);
  return { kind: 'folder', value: path, risk: isFixed ? folderRisk(path, place) : undefined };
}

export function settingsOf(layers: Layer[], projectServers: Layer, place: Place): Setting[] {
  const found: Setting[] = [];
  const each = (key: string): ReturnType<typeof writtenAt> => writtenAt(layers, key.split('.'));

  for (const [key, readingOf] of Object.entries(SINGLE)) {
    for (const { value, sourceAt } of each(key)) {
      const facts = value === '' || value === null ? undefined : readingOf(value);
      if (facts) found.push({ ...sourceAt(), key, value: asText(value), ...facts });
    }
  }
  const lists: Record<string, (text: string) => Reading> = {
    'context.includeDirectories': (text) => folder(text, place),
    'permissions.autoMode.hints.allow': () => ({ kind: 'mode', looseness: 1 }),
    'permissions.autoMode.hints.deny': tightens,
    'permissions.autoMode.hints.softDeny': tightens,
    'permissions.autoMode.hints.hardDeny': tightens,
  };
  for (const [key, readingOf] of Object.entries(lists)) {
    for (const { value, sourceAt } of each(key))
      found.push(
        ...stringsIn(value).map((text, index) => ({ ...sourceAt(index), key, value: text, ...readingOf(text) })),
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
      if (facts) found.push(settingAt(layer, ['env', name], { value: asText(value), ...facts }));
    }
    for (const [name, provider] of membersOf(valueAt(layer.value, ['modelProviders']))) {
      elementsOf(isObject(provider) ? provider.models : provider).forEach((model, index) => {
        const [value] = stringsIn(valueAt(model, ['baseUrl']));
        if (value)
          found.push(settingAt(layer, ['modelProviders', name, index, 'baseUrl'], { value, ...address(value) }));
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
      const risk = `runs every tool of the MCP server ${name} unprompted`;
      return settingAt(layer, ['mcpServers', name, 'trust'], { kind: 'mcp-server', value: 'true', looseness: 1, risk });
    }),
  ];
}
