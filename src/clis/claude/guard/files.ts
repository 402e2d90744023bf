import { partFile } from '../../hook-files.ts';

/** On its way out. */
export const GUARD_FILE = partFile('claude', 'hook');
