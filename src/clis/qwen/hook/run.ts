import { join } from 'node:path';
import { type RunHook, withDeclaration } from '../../common/hook-run.ts';
import { readSettings } from '../../common/settings-file.ts';
import { defaultsFile, VERSION } from '../files.ts';
import { dialect } from './dialect.ts';
import { declare, switchObstacles } from './setup.ts';

/** The run's file takes the place of the system's defaults, so it carries those too. */
export const runHook: RunHook = {
  dialect,
  obstacles: switchObstacles,
  offOptions: ['--bare', '--safe-mode'],
  addTo(launch, site) {
    const file = launch.env.QWEN_CODE_SYSTEM_DEFAULTS_PATH ?? join(site.folder, 'settings.json');
    const { value = { $version: VERSION } } = readSettings(site.snapshot, defaultsFile(site.snapshot));
    const env = { ...launch.env, QWEN_CODE_SYSTEM_DEFAULTS_PATH: file };
    return withDeclaration({ ...launch, env }, file, declare(site), value);
  },
};
