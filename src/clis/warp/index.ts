import { NotAttempted } from '../../errors.ts';
import type { Cli } from '../cli.ts';

export const cli: Cli = {
  name: 'warp',
  title: 'warp',
  snippet() {
    throw new NotAttempted('warp is not supported yet.');
  },
};
