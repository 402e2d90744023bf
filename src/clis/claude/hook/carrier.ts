import { join } from 'node:path';
import { type Carrier, withDeclaration } from '../../shared/hook-run.ts';
import { blockers, declare } from './setup.ts';

export const carrier: Carrier = {
  obstacles: blockers,
  offOptions: ['--bare', '--safe-mode'],
  carry(launch, site) {
    const file = join(site.folder, 'settings.json');
    const args = launch.args.includes(file) ? launch.args : ['--settings', file, ...launch.args];
    return withDeclaration({ ...launch, args }, file, declare(site));
  },
};
