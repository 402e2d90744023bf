import { join } from 'node:path';
import { type RunHook, withDeclaration } from '../../common/hook-run.ts';
import { dialect } from './dialect.ts';
import { declare, switchObstacles } from './setup.ts';

export const runHook: RunHook = {
  dialect,
  obstacles: switchObstacles,
  offOptions: ['--bare', '--safe-mode'],
  addTo(launch, site) {
    const file = join(site.folder, 'settings.json');
    const args = launch.args.includes(file) ? launch.args : ['--settings', file, ...launch.args];
    return withDeclaration({ ...launch, args }, file, declare(site));
  },
};
