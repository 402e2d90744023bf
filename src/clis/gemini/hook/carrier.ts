import { join } from 'node:path';
import type { Wanted } from '../../../model/outcome.ts';
import { type Carrier, withDeclaration } from '../../hook-run.ts';
import { valuesOf } from '../../run-options.ts';
import { layersOf } from '../files.ts';
import { blockers, declare } from './setup.ts';

/** The run's file takes the place of the system's defaults, so it carries those too. */
export const carrier: Carrier = {
  obstacles: blockers,
  offOptions: ['--acp', '--experimental-acp'],
  carry(launch, site) {
    const file = join(site.folder, 'settings.json');
    // The hook cannot see the arguments, and must know which asks will prompt.
    const policies = valuesOf(launch.args, '--policy')
      .flatMap((value) => value.split(','))
      .map((value): Wanted => ({ file, kind: 'element', path: ['policyPaths'], value }));
    const env = { ...launch.env, GEMINI_CLI_SYSTEM_DEFAULTS_PATH: file };
    return withDeclaration(
      { ...launch, env },
      file,
      [...policies, ...declare(site)],
      layersOf(site.snapshot)[0]?.value,
    );
  },
};
