import { topNamesOf, WRITTEN_CLIS } from '../../clis/index.ts';
import { TEAM_POLICY } from '../../policy/item.ts';

/** The names of all the files and folders that `diff` may read, in lower case. */
export const PROJECT_NAMES: string[] = [...new Set([TEAM_POLICY, ...WRITTEN_CLIS.flatMap(topNamesOf)])];
