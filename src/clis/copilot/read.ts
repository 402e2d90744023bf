import { valueAt } from '../../documents/json-value.ts';
import type { Config, ReadOptions, Setting, Skipped } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import { absolute, shortPath, within } from '../../text/path.ts';
import { hooksIn, serversIn } from '../common/declared-programs.ts';
import { fileOf, type Layer, membersOf, sourceIn } from '../common/layer.ts';
import { stringsIn } from '../common/settings-file.ts';
import { type CopilotFiles, layersAt } from './read-files.ts';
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

const switchIn = ({ value }: Layer): unknown => valueAt(value, ['disableAllHooks']);

function hookSettings({ settings, borrowed, hooks }: CopilotFiles, runsIn: string): Setting[] {
  const ordered = [...settings.filter(isUsers), ...borrowed, ...settings.filter((layer) => !isUsers(layer))];
  const switches = ordered.filter((layer) => typeof switchIn(layer) === 'boolean');
  const last = switches.findLast(({ skipped }) => !skipped);
  // The user's switch stops only the user's hooks.
  const isOff = (layer: Layer): boolean =>
    (last !== undefined && switchIn(last) === true && (!isUsers(last) || isUsers(layer))) ||
    (hooks.includes(layer) && switchIn(layer) === true);
  return [
    ...switches.filter(switchIn).map((layer): Setting => {
      const later: Skipped | undefined =
        last && !switchIn(last) ? { cause: 'overruled', why: `${last.file} turns hooks back on` } : undefined;
      const risk = `turns off ${isUsers(layer) ? 'your hooks' : 'every hook, yours too'}`;
      return {
        ...sourceIn(layer, ['disableAllHooks'], later),
        kind: 'hooks-off',
        key: 'disableAllHooks',
        value: 'true',
        risk,
      };
    }),
    ...[...ordered, ...hooks].flatMap((layer) =>
      hooksIn(layer, isOff(layer) ? HOOKS_OFF : undefined).map((hook) => ({ ...hook, failsClosed: true, runsIn })),
    ),
  ];
}

const isUsers = ({ scope }: Layer): boolean => scope === 'user';

function otherSettings({ settings, borrowed, servers, approvals }: CopilotFiles, place: Place): Setting[] {
  const found = servers.flatMap((layer) =>
    ['mcpServers', 'servers', 'lspServers'].flatMap((key) =>
      serversIn(layer, [key]).map(
        (server): Setting => (key === 'lspServers' ? { ...server, kind: 'program' } : server),
      ),
    ),
  );
  const add = (layer: Layer, path: string[], kind: Setting['kind'], value: string, more?: Partial<Setting>): unknown =>
    found.push({ ...sourceIn(layer, path), kind, key: path.join('.'), value, ...more });
  for (const layer of [...settings, ...borrowed]) {
    const at = (...path: string[]): string[] => stringsIn(valueAt(layer.value, path));
    for (const [name, on] of membersOf(valueAt(layer.value, ['enabledPlugins'])))
      if (on) add(layer, ['enabledPlugins', name], 'program', name, { key: 'enabledPlugins' });
    for (const [name, source] of membersOf(valueAt(layer.value, ['extraKnownMarketplaces'])))
      add(layer, ['extraKnownMarketplaces', name], 'program', JSON.stringify(source));
    for (const name of at('disabledMcpServers'))
      add(layer, ['disabledMcpServers'], 'mcp-server', name, { looseness: -1 });
    for (const name of at('disabledHooks')) add(layer, ['disabledHooks'], 'hooks-off', name);
    if (!isUsers(layer)) continue;
    for (const mode of at('defaultPermissionMode')) add(layer, ['defaultPermissionMode'], 'mode', mode, MODES[mode]);
    for (const command of at('statusLine', 'command')) add(layer, ['statusLine', 'command'], 'program', command);
    for (const url of at('proxyUrl')) add(layer, ['proxyUrl'], 'api-address', url);
  }
  for (const layer of approvals) {
    const path = [...locationOf(place), 'allowed_directories'];
    for (const text of stringsIn(valueAt(layer.value, path))) {
      const folder = absolute(text, place.cwd, place.home);
      const risk = within(folder, place.home) === undefined ? undefined : 'opens your whole home folder to the agent';
      add(layer, path, 'folder', folder, { key: 'allowed_directories', risk });
    }
  }
  return found;
}

function modeOf(settings: Setting[], place: Place, { mode }: ReadOptions): Config['mode'] {
  const nearest = { bypassPermissions: 'allow-all', acceptEdits: 'allow-write', auto: 'assisted' };
  if (mode) return { name: nearest[mode as keyof typeof nearest] ?? 'manual', source: 'from --mode' };
  if (/^(?:true|1|yes|on)$/i.test(place.env.COPILOT_ALLOW_ALL ?? ''))
    return { name: 'allow-all-tools', source: 'as COPILOT_ALLOW_ALL is set' };
  const set = settings.findLast(
    ({ kind, value, skipped }) => kind === 'mode' && Object.hasOwn(MODES, value) && !skipped,
  );
  return set
    ? { name: set.value, source: `from ${shortPath(set.file, place)}` }
    : { name: 'manual', source: 'as no file sets one' };
}

export function read(place: Place, options: ReadOptions = {}): CopilotConfig {
  const layers = layersAt(place, options.trusted === true || place.env.COPILOT_ALLOW_ALL === 'true');
  const settings = [...hookSettings(layers, place.checkout ?? place.cwd), ...otherSettings(layers, place)];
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
