import { join } from 'node:path';
import type { Wanted } from '../../../model/outcome.ts';
import type { Snapshot } from '../../../model/place.ts';
import type { HookObstacle, HookSetup } from '../../cli.ts';
import { notTrusted } from '../../common/gemini-family.ts';
import { TIMEOUT_SECONDS } from '../../common/hook-files.ts';
import { lineFor, type Site } from '../../common/hook-line.ts';
import { declaration, hookSetup, PRE_TOOL_USE, switchedOff, untrusted } from '../../common/hook-setup.ts';
import { lastSet } from '../../common/settings-file.ts';
import { isTrusted, layersOf, SETTINGS, settingsOff, trustFile, userSettingsFile, versionEntries } from '../files.ts';
import { dialect } from './dialect.ts';

export function declare(site: Site): Wanted[] {
  const shell = site.snapshot.platform === 'win32' && { shell: 'powershell' };
  return [declaration(site.file, PRE_TOOL_USE, { command: lineFor(site), timeout: TIMEOUT_SECONDS, ...shell })];
}

export function switchObstacles(snapshot: Snapshot): HookObstacle[] {
  const { cwd } = snapshot;
  const off = lastSet(layersOf(snapshot, isTrusted(snapshot, cwd) ? cwd : undefined), 'disableAllHooks');
  const variable = settingsOff(snapshot);
  return [
    ...(off.value ? [switchedOff('disableAllHooks', dialect.title, off)] : []),
    ...(variable ? [switchedOff(variable, dialect.title, {})] : []),
  ];
}

export const hook: HookSetup = hookSetup({
  cli: 'qwen',
  dialect,
  projectFile: SETTINGS,
  userFile: userSettingsFile,
  format: 'jsonc',
  keys: ['$version', PRE_TOOL_USE.join('.')],
  declare: (site) => [...versionEntries(site.file, site.snapshot), ...declare(site)],
  readFrom: ({ cwd }) => [join(cwd, SETTINGS)],
  obstacles(snapshot, { site }) {
    const waits = site.level === 'repository' && !isTrusted(snapshot, snapshot.cwd);
    return [
      ...switchObstacles(snapshot),
      ...(waits ? [untrusted(notTrusted('qwen', trustFile(snapshot), snapshot.cwd))] : []),
    ];
  },
});
