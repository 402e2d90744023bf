import type { Place } from '../../../model/place.ts';
import type { Rules } from './rules.ts';

/** All that the hook knows. Paths are absolute. */
export interface World extends Pick<Place, 'home' | 'env' | 'disk'> {
  rules: Rules;
  root: string;
  /** The hook's program, and the folder of its rules. */
  own: string[];
  /** The files that git sees under a folder, with or without ignored ones. Undefined outside a repository. */
  filesUnder(folder: string, ignoredToo: boolean): string[] | undefined;
}
