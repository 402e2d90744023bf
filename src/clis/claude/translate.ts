import type { Wanted } from '../../model/outcome.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Policy } from '../../model/policy.ts';
import { write } from './write/index.ts';

export const translatePermissions = (policy: Policy, snapshot: Snapshot): { entries: Wanted[] } => ({
  entries: write(policy, snapshot).outcomes.flatMap(({ entries }) => entries),
});
