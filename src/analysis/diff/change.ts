import { join } from 'node:path';
import type { Call } from '../../model/call.ts';
import type { Mode } from '../../model/policy.ts';
import { ROOT } from './revision.ts';

export type Direction = 'looser' | 'stricter';

/** A call whose verdict changes. A verdict here may also be `allow in the sandbox`, or a policy's `unlisted`. */
export interface Evidence {
  call: Call;
  before: string;
  after: string;
  /** Where it is not the mode that the settings give. */
  mode?: Mode;
}

/** One difference in what an agent may do. */
export interface Difference {
  direction: Direction;
  kind: 'rule' | 'setting' | 'file';
  /** The rule, setting or file, in its author's spelling. */
  subject: string;
  /** What became of it, as the rest of a sentence. */
  what: string;
  evidence?: Evidence;
  /** It counts as looser because its effect cannot be judged. */
  unjudged?: boolean;
  /** Absolute. */
  file: string;
  /** For something that is gone, in the base. */
  line: number;
}

export const aboutFile = (path: string, what: string, more?: Partial<Difference>): Difference => ({
  direction: 'looser',
  kind: 'file',
  subject: path,
  what,
  file: join(ROOT, path),
  line: 1,
  ...more,
});

/** Something of the base, then the same of the head. */
export type Pair<T> = [T, T];

export const both = <T, U>([base, head]: Pair<T>, make: (side: T) => U): Pair<U> => [make(base), make(head)];
