import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { JSONC, readJson } from '../../../documents/json-read.ts';
import { type RunHook, settingsWith } from '../../common/hook-run.ts';
import { dialect } from './dialect.ts';
import { pluginText, switchObstacles } from './setup.ts';

const CONTENT = 'OPENCODE_CONFIG_CONTENT';

export const runHook: RunHook = {
  dialect,
  obstacles: switchObstacles,
  offOptions: ['--pure'],
  addTo(launch, site) {
    const file = join(site.folder, 'plugin.js');
    const { value } = readJson(Buffer.from(launch.env[CONTENT] ?? site.snapshot.env[CONTENT] ?? ''), CONTENT, JSONC);
    const config = settingsWith(value, [{ file, kind: 'element', path: ['plugin'], value: pathToFileURL(file).href }]);
    const files = { ...launch.files, [file]: pluginText({ ...site, file }) };
    return { ...launch, env: { ...launch.env, [CONTENT]: config.replace(/\n */g, '') }, files };
  },
};
