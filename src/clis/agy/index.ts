import { NotAttempted } from '../../errors.ts';
import type { Cli } from '../cli.ts';

export const cli: Cli = {
  name: 'agy',
  title: 'agy',
  snippet() {
    throw new NotAttempted('agy is not supported yet.');
  },
};
