import type { Policy } from '../../model/policy.ts';
import type { Translation } from '../cli.ts';
import { write } from './write.ts';

/** On its way out: `write` replaces it. */
export const translate = (policy: Policy): Translation => ({
  entries: [],
  notEnforced: write(policy).skipped,
  notes: [],
});
