import type { Call } from '../../model/call.ts';

export type Direction = 'looser' | 'stricter';

/** A call whose verdict changes. A verdict here may also be `allow in the sandbox`, or a policy's `unlisted`. */
export interface Evidence {
  call: Call;
  before: string;
  after: string;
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
