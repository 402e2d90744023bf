import { join } from 'node:path';
import { stringsIn, valueAt } from '../../../documents/json-value.ts';
import type { Wanted } from '../../../model/outcome.ts';
import type { Snapshot } from '../../../model/place.ts';
import type { HookObstacle, HookSetup } from '../../cli.ts';
import { notTrusted } from '../../common/gemini-family.ts';
import { TIMEOUT_SECONDS } from '../../common/hook-files.ts';
import { lineFor, type Site } from '../../common/hook-line.ts';
import { declaration, hookSetup, switchedOff, untrusted } from '../../common/hook-setup.ts';
import { lastSet } from '../../common/settings-file.ts';
import { homeOf, isTrusted, layersOf, SETTINGS, trustFile } from '../files.ts';
import { dialect } from './dialect.ts';

const LIST = ['hooks', 'BeforeTool'];
const NAME = 'git-setup-cli';

const declare = (site: Site): Wanted[] => [
  declaration(site.file, LIST, { name: NAME, command: lineFor(site), timeout: TIMEOUT_SECONDS * 1000 }),
];

/** In a folder that it does not trust, Gemini CLI skips the user's hooks too. */
function obstacles(snapshot: Snapshot): HookObstacle[] {
  const { cwd } = snapshot;
  const layers = layersOf(snapshot, cwd);
  const enabled = lastSet(layers, 'hooksConfig', 'enabled');
  const path = ['hooksConfig', 'disabled'];
  const naming = layers.filter(({ value }) => stringsIn(valueAt(value, path)).includes(NAME));
  return [
    ...(enabled.value === false ? [switchedOff('hooksConfig.enabled', dialect.title, enabled)] : []),
    ...naming.map(({ file, lineOf }) =>
      switchedOff(`"${NAME}" in hooksConfig.disabled`, dialect.title, { file, line: lineOf(path) }),
    ),
    ...(isTrusted(snapshot, cwd) ? [] : [untrusted(notTrusted('gemini', trustFile(snapshot), cwd))]),
  ];
}

export const hook: HookSetup = hookSetup({
  cli: 'gemini',
  dialect,
  projectFile: SETTINGS,
  userFile: (place) => join(homeOf(place), SETTINGS),
  format: 'jsonc',
  keys: [LIST.join('.')],
  caveat: 'No hook runs over ACP, as in an editor, so there only the plain spellings are stopped.',
  declare,
  readFrom: ({ cwd }) => [join(cwd, SETTINGS)],
  obstacles,
});
