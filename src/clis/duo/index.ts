import { NotAttempted } from '../../errors.ts';
import type { Cli } from '../cli.ts';

export const cli: Cli = {
  name: 'duo',
  title: 'duo',
  snippet() {
    throw new NotAttempted('duo is not supported yet.');
  },
};
