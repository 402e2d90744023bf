import { locate } from '../../../engine/places.ts';
import type { Wanted } from '../../../model/outcome.ts';
import type { Snapshot } from '../../../model/place.ts';
import type { HookObstacle, HookSetup } from '../../cli.ts';
import { TIMEOUT_SECONDS } from '../../common/hook-files.ts';
import { type Site, shellLine } from '../../common/hook-line.ts';
import { declaration, droppedFile, hookSetup, PRE_TOOL_USE, switchedOff } from '../../common/hook-setup.ts';
import { LOCAL_SETTINGS, userSettings } from '../files.ts';
import { setting, trustedLayers } from '../layers.ts';
import { dialect } from './dialect.ts';

const LINE = { startFolder: '"${CLAUDE_PROJECT_DIR:-.}"', isGuest: '[ -n "$COPILOT_PROJECT_DIR" ]' };

export const declare = (site: Site): Wanted[] => [
  declaration(site.file, PRE_TOOL_USE, { command: shellLine(site, LINE), timeout: TIMEOUT_SECONDS }),
];

export function switchObstacles(snapshot: Snapshot): HookObstacle[] {
  const layers = trustedLayers(snapshot, snapshot.cwd);
  const managed = layers.filter(({ scope }) => scope === 'managed');
  const keys = Object.entries({ disableAllHooks: layers, allowManagedHooksOnly: managed }).flatMap(([name, among]) => {
    const { value, layer } = setting(among, [name]) ?? {};
    return value === true && layer ? { name, file: layer.file, line: layer.lineOf([name]) } : [];
  });
  const variables = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'].flatMap((name) => {
    const { value = snapshot.env[name], layer } = setting(layers, ['env', name]) ?? {};
    const isOn = /^(?:1|true|yes|on)$/i.test(String(value).trim());
    return isOn ? { name, file: layer?.file, line: layer?.lineOf(['env', name]) } : [];
  });
  return [...keys, ...variables].map((found) => switchedOff(found.name, dialect.title, found));
}

export const hook: HookSetup = hookSetup({
  cli: 'claude',
  dialect,
  projectFile: LOCAL_SETTINGS,
  userFile: userSettings,
  format: 'json',
  keys: [PRE_TOOL_USE.join('.')],
  declare,
  readFrom: (snapshot) =>
    trustedLayers(snapshot, snapshot.cwd)
      .flatMap(({ scope, file }) => (scope === 'local' ? file : []))
      .concat(snapshot.root === snapshot.home ? [] : locate(snapshot, LOCAL_SETTINGS)),
  obstacles(snapshot, { file }) {
    const dropped = trustedLayers(snapshot, snapshot.cwd).find((layer) => layer.file === file)?.problem;
    return [...(dropped ? [droppedFile(file, dialect.title)] : []), ...switchObstacles(snapshot)];
  },
});
