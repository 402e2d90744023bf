import { NotAttempted } from '../../errors.ts';
import type { Cli } from '../cli.ts';

export const cli: Cli = {
  name: 'copilot',
  title: 'copilot',
  snippet() {
    throw new NotAttempted('copilot is not supported yet.');
  },
};
