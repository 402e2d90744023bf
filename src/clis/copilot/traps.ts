import { delimiter, join } from 'node:path';
import { membersOf, valueAt } from '../../documents/json-value.ts';
import type { Json } from '../../model/entry.ts';
import type { Finding } from '../../model/finding.ts';
import type { Place } from '../../model/place.ts';
import { declaredHooks, hookFacts, startKey } from '../common/declared-programs.ts';
import { findingOnKey } from '../common/settings-file.ts';
import { allCommandKeys, type CopilotConfig, commandKeys } from './read.ts';
import { layersAt } from './read-files.ts';

/** Keys that look as if they limit a run. Of these, a project can set only `deniedUrls`. */
const LIMITS = /sandbox|den(?:y|ied)(?!Urls$)|block|forbid|disallow|exclude/i;

const unreadLimits = (place: Place): Finding[] =>
  layersAt(place, true)
    .settings.filter(({ scope, skipped }) => scope !== 'user' && !skipped)
    .flatMap((layer) =>
      membersOf(layer.value).flatMap(([name]) => {
        const remedy =
          name === 'sandbox'
            ? 'Move it to your own ~/.copilot/settings.json.'
            : 'Remove it, and apply what it denies with `git setup-cli copilot --deny RULE`.';
        const detail = "Copilot does not read this key in a project's settings.";
        return LIMITS.test(name) ? findingOnKey(layer, [name], 'not-read', detail, remedy) : [];
      }),
    );

function whyCannotStart(handler: Json, place: Place): string | undefined {
  const key = startKey(handler, allCommandKeys(place)) ?? '';
  if (['linux', 'osx', 'windows'].includes(key) && !commandKeys(place).includes(key))
    return `It has a command only for "${key}"`;
  const shell =
    key === 'powershell' ? 'pwsh' : /^(?:powershell|pwsh)(?:\.exe)?(?= )/.exec(String(valueAt(handler, [key])))?.[0];
  if (!shell || (place.env.PATH ?? '').split(delimiter).some((folder) => place.disk.stat(join(folder, shell))))
    return undefined;
  return `It needs ${shell}, which is not on the PATH`;
}

/** Hooks that were written on Windows, and that a clone elsewhere cannot start. */
function foreignHooks({ place, settings }: CopilotConfig): Finding[] {
  const isOn = (file: string): boolean =>
    settings.some((it) => it.file === file && it.blocks && (!it.skipped || it.skipped.cause === 'untrusted'));
  const layers = layersAt(place, true);
  return [...layers.settings, ...layers.hooks]
    .filter(({ file }) => place.platform !== 'win32' && isOn(file))
    .flatMap((layer) =>
      declaredHooks(layer).flatMap((hook) => {
        const why = hookFacts(hook, '')?.blocks && whyCannotStart(hook.handler, place);
        if (!why) return [];
        const detail = `${why}, so Copilot denies every call that it should check.`;
        const remedy = 'Give it a "bash" command that runs here, or remove it.';
        return { ...findingOnKey(layer, hook.path, 'hook-cannot-start', detail, remedy), name: `hooks.${hook.event}` };
      }),
    );
}

export const traps = (config: CopilotConfig): Finding[] => [...unreadLimits(config.place), ...foreignHooks(config)];
