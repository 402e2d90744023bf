import type { Finding } from '../../../model/finding.ts';
import type { Snapshot } from '../../../model/place.ts';

/** On its way out: `hook.obstacles` replaces it. */
export const guardFindings = async (_: Snapshot): Promise<Finding[]> => [];
