import { join } from 'node:path';
import { readJson } from '../../../documents/json-read.ts';
import { elementsOf, valueAt } from '../../../documents/json-value.ts';
import { hasBom } from '../../../documents/raw.ts';
import type { Json } from '../../../model/entry.ts';
import type { Wanted } from '../../../model/outcome.ts';
import type { Snapshot } from '../../../model/place.ts';
import type { HookObstacle, HookSetup } from '../../cli.ts';
import { TIMEOUT_SECONDS } from '../../common/hook-files.ts';
import { declaresOurHook, lineFor, type Site } from '../../common/hook-line.ts';
import { CHECKS_CALLS, type Declaring, hookSetup, switchedOff, untrusted } from '../../common/hook-setup.ts';
import { BOM, readSettings } from '../../common/settings-file.ts';
import { HOOK_FILE, HOOK_LIST, USER_HOOK_FILE, userPath } from '../files.ts';
import { layersAt } from '../read-files.ts';
import { hooksSwitch, listedAsDisabled, userDocument } from '../settings.ts';
import { dialect } from './dialect.ts';

const handlerFor = (site: Site): Json => ({
  type: 'command',
  [site.snapshot.platform === 'win32' ? 'powershell' : 'bash']: lineFor(site),
  timeoutSec: TIMEOUT_SECONDS,
});

export function declare(site: Site): Wanted[] {
  const { file } = site;
  return [
    { file, kind: 'member', path: ['version'], value: 1, reason: "the version of Copilot's hook format" },
    { file, kind: 'element', path: HOOK_LIST, value: handlerFor(site), reason: CHECKS_CALLS },
  ];
}

/** What is wrong in the hook's own file. */
export function fileObstacles(file: string, { disk }: Snapshot): HookObstacle[] {
  const bytes = disk.read(file);
  if (!bytes) return [];
  const { value, problem, lineOf } = readJson(bytes, file);
  const flaw = hasBom(bytes) ? BOM : problem;
  if (flaw) {
    const detail = `It holds ${flaw.cause}, so Copilot skips the hook without a word.`;
    return [{ cause: 'broken', detail, remedy: flaw.fix, file, line: flaw.line }];
  }
  const isOff = valueAt(value, ['disableAllHooks']) === true;
  return isOff ? [switchedOff('disableAllHooks', dialect.title, { file, line: lineOf(['disableAllHooks']) })] : [];
}

function distrust(snapshot: Snapshot): HookObstacle {
  const problem = userDocument(snapshot, 'config.json').problem;
  return untrusted({
    detail: problem
      ? `The list of trusted folders cannot be read: ${problem.cause}.`
      : "Copilot skips a repository's hooks without a word until you trust the folder, even with --yolo.",
    remedy: 'Start copilot there and have it remember the folder, or run `git setup-cli copilot --hooks --global`.',
    file: userPath(snapshot, 'config.json'),
    line: problem?.line,
  });
}

function disabled(...[snapshot, { site, file, planned }]: Parameters<Declaring['obstacles']>): HookObstacle[] {
  const hooks = planned ? [handlerFor(site)] : elementsOf(valueAt(readSettings(snapshot, file).value, HOOK_LIST));
  const found = listedAsDisabled(hooks.filter(declaresOurHook), snapshot);
  if (!found) return [];
  const remedy = `Remove "${found.key}" from disabledHooks in ${found.file}.`;
  return [{ ...switchedOff('disabledHooks', dialect.title, found), remedy }];
}

const obstacles: Declaring['obstacles'] = (snapshot, hook) => {
  const { level } = hook.site;
  const off = hooksSwitch(snapshot, level === 'global');
  return [
    ...fileObstacles(hook.file, snapshot),
    ...disabled(snapshot, hook),
    ...(off ? [switchedOff('disableAllHooks', dialect.title, off)] : []),
    ...(level === 'repository' && !layersAt(snapshot, false).trusted ? [distrust(snapshot)] : []),
  ];
};

export const hook: HookSetup = hookSetup({
  cli: 'copilot',
  dialect,
  projectFile: HOOK_FILE,
  userFile: (place) => userPath(place, USER_HOOK_FILE),
  format: 'json',
  keys: ['version', HOOK_LIST.join('.')],
  declare,
  readFrom: ({ checkout }) => [join(checkout, HOOK_FILE)],
  obstacles,
});
