import { NotAttempted } from '../../errors.ts';
import type { Cli } from '../cli.ts';

export const cli: Cli = {
  name: 'qwen',
  title: 'qwen',
  snippet() {
    throw new NotAttempted('qwen is not supported yet.');
  },
};
