import { membersOf, stringsIn, valueAt } from '../../documents/json-value.ts';
import type { Config, ReadOptions, Setting, Skipped } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import { absolute, shortPath } from '../../text/path.ts';
import { hooksIn, serversIn } from '../common/declared-programs.ts';
import { folderRisk, type KeyRow, settingAt, settingsAt } from '../common/setting-keys.ts';
import { fileOf, type Layer } from '../common/settings-file.ts';
import { allowsAllTools } from './files.ts';
import { type CopilotFiles, hooksOffIn, lastSwitch, layersAt, respelled, switchIn } from './read-files.ts';
import { type CopilotRule, locationOf, rulesOf } from './read-rules.ts';

export interface CopilotConfig extends Config {
  rules: CopilotRule[];
}

const MODES: Record<string, Pick<Setting, 'looseness' | 'risk'>> = {
  manual: { looseness: 0 },
  assisted: { looseness: 1 },
  'allow-all': { looseness: 2, risk: 'runs every call unprompted' },
};
const HOOKS_OFF: Skipped = { cause: 'overruled', why: 'disableAllHooks is set' };
const USERS_ONLY: Skipped = { cause: 'unread', why: "Copilot takes disabledHooks only from the user's settings.json" };

const SYSTEM_KEYS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'osx', win32: 'windows' };

/** The keys of a hook that give a command for this system, the one that wins first. */
export const commandKeys = ({ platform }: Place): string[] => [
  SYSTEM_KEYS[platform] ?? 'linux',
  'bash',
  'exec',
  'command',
  'powershell',
];

/** One that is only for another system is still listed, and compared by `diff`. */
export const allCommandKeys = (place: Place): string[] => [...commandKeys(place), 'linux', 'osx', 'windows'];

function hookSettings(files: CopilotFiles, place: Place): Setting[] {
  const { settings, borrowed, hooks } = files;
  const runsIn = place.checkout ?? place.cwd;
  const ordered = [...settings.filter(isUsers), ...borrowed, ...settings.filter((layer) => !isUsers(layer))];
  const isOff = (layer: Layer): boolean =>
    hooksOffIn(files, isUsers(layer)) !== undefined ||
    (hooks.includes(layer) && valueAt(layer.value, ['disableAllHooks']) === true);
  return [
    ...ordered
      .filter((layer) => switchIn(layer) === true)
      .map((layer): Setting => {
        const last = lastSwitch(files, isUsers(layer));
        const later: Skipped | undefined =
          last && !switchIn(last) ? { cause: 'overruled', why: `${last.file} turns hooks back on` } : undefined;
        const risk = `turns off ${isUsers(layer) ? 'your hooks' : 'every hook, yours too'}`;
        return settingAt(layer, ['disableAllHooks'], { kind: 'hooks-off', value: 'true', risk }, later);
      }),
    ...[...ordered, ...hooks].flatMap((layer) =>
      hooksIn(layer, isOff(layer) ? HOOKS_OFF : undefined, allCommandKeys(place)).map((hook) => ({
        ...hook,
        failsClosed: true,
        runsIn,
      })),
    ),
  ];
}

const isUsers = ({ scope }: Layer): boolean => scope === 'user';

const KEYS: KeyRow[] = [
  ['extraKnownMarketplaces.*', 'program'],
  ['disabledMcpServers', 'mcp-server', -1],
];
const USER_KEYS: KeyRow[] = [
  ['statusLine.command', 'program'],
  ['proxyUrl', 'api-address'],
];

function* otherSettings({ settings, borrowed, servers, approvals }: CopilotFiles, place: Place): Generator<Setting> {
  for (const layer of servers) {
    yield* [...serversIn(layer, ['mcpServers']), ...serversIn(layer, ['servers'])];
    for (const server of serversIn(layer, ['lspServers'])) yield { ...server, kind: 'program' };
  }
  for (const layer of [...settings, ...borrowed]) {
    for (const [name, isOn] of membersOf(valueAt(layer.value, ['enabledPlugins'])))
      if (isOn)
        yield settingAt(layer, ['enabledPlugins', name], { kind: 'program', key: 'enabledPlugins', value: name });
    yield* settingsAt(layer, KEYS);
    const isRead = isUsers(layer) && layer.file.endsWith('settings.json');
    yield* settingsAt(isRead ? layer : { ...layer, skipped: USERS_ONLY }, [['disabledHooks', 'hooks-off']]);
    if (!isUsers(layer)) continue;
    for (const mode of settingsAt(layer, [['defaultPermissionMode', 'mode']])) yield { ...mode, ...MODES[mode.value] };
    yield* settingsAt(layer, USER_KEYS);
  }
  for (const layer of approvals) {
    const path = [...locationOf(place), 'allowed_directories'];
    for (const text of stringsIn(valueAt(layer.value, path))) {
      const value = absolute(text, place.cwd, place.home);
      yield settingAt(layer, path, {
        kind: 'folder',
        key: 'allowed_directories',
        value,
        risk: folderRisk(value, place),
      });
    }
  }
}

function modeOf(settings: Setting[], place: Place, { mode }: ReadOptions): Config['mode'] {
  const nearest = { bypassPermissions: 'allow-all', acceptEdits: 'allow-write', auto: 'assisted' };
  if (mode) return { name: nearest[mode as keyof typeof nearest] ?? 'manual', source: 'from --mode' };
  if (allowsAllTools(place)) return { name: 'allow-all-tools', source: 'as COPILOT_ALLOW_ALL is set' };
  const set = settings.findLast(
    ({ kind, value, skipped }) => kind === 'mode' && Object.hasOwn(MODES, value) && !skipped,
  );
  return set
    ? { name: set.value, source: `from ${shortPath(set.file, place)}` }
    : { name: 'manual', source: 'as no file sets one' };
}

export function read(place: Place, options: ReadOptions = {}): CopilotConfig {
  const layers = layersAt(place, options.trusted === true || place.env.COPILOT_ALLOW_ALL === 'true');
  const named = { ...layers, settings: layers.settings.map(respelled), borrowed: layers.borrowed.map(respelled) };
  const settings = [...hookSettings(named, place), ...otherSettings(named, place)];
  // Files that other CLIs share say nothing of whether Copilot is used here.
  const own = layers.servers.filter(({ file }) => !file.endsWith('.mcp.json'));
  return {
    cli: 'copilot',
    place,
    files: [...layers.settings, ...layers.hooks, ...own, ...layers.approvals].map(fileOf),
    rules: rulesOf(layers, place),
    settings,
    trusted: layers.trusted,
    mode: modeOf(settings, place, options),
  };
}
