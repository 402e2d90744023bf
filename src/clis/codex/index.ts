import { NotAttempted } from '../../errors.ts';
import type { Cli } from '../cli.ts';

export const cli: Cli = {
  name: 'codex',
  title: 'codex',
  snippet() {
    throw new NotAttempted('codex is not supported yet.');
  },
};
