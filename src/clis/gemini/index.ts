import { NotAttempted } from '../../errors.ts';
import type { Cli } from '../cli.ts';

export const cli: Cli = {
  name: 'gemini',
  title: 'gemini',
  snippet() {
    throw new NotAttempted('gemini is not supported yet.');
  },
};
