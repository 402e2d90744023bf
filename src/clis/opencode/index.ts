import { NotAttempted } from '../../errors.ts';
import type { Cli } from '../cli.ts';

export const cli: Cli = {
  name: 'opencode',
  title: 'opencode',
  snippet() {
    throw new NotAttempted('opencode is not supported yet.');
  },
};
