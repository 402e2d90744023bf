import type { HookSetup } from '../../cli.ts';
import { LOCAL_SETTINGS } from '../files.ts';
import { guardEntries } from '../guard/entries.ts';
import { GUARD_FILES, HOOK_LIST } from '../guard/files.ts';

export const hook: HookSetup = {
  targets: [
    ...GUARD_FILES.map((file) => ({ file, format: 'whole' as const })),
    { file: LOCAL_SETTINGS, format: 'json', keys: [HOOK_LIST.join('.')] },
  ],
  userTargets: () => [],
  entries: (snapshot, { guarded = [] }) => guardEntries(guarded, snapshot),
  obstacles: () => [],
};
