import type { Call } from './call.ts';

/** A call that an agent made. */
export interface PastCall extends Call {
  /** Absolute. */
  folder: string;
  /**
   * - approved, declined: the user answered a prompt
   * - unprompted: a rule or the mode let it run
   * - ran: it ran, and the record does not say on whose word
   * - refused: a rule or a hook stopped it, or nobody was there to ask
   */
  outcome: 'approved' | 'declined' | 'unprompted' | 'ran' | 'refused';
  /** It asked to leave a sandbox, which prompts also for what may run inside one. */
  escalated?: boolean;
}

/** All the times that one call was made, as if in the main checkout. */
export interface Habit extends Call {
  times: number;
  approved: number;
  unprompted: number;
  escalated: number;
}

/** What the agents did in one repository. */
export interface History {
  /** The most frequent first, and then the latest. Of a very long history, the rarest old ones are left out. */
  habits: Habit[];
  declined: Call[];
  /** How many calls each CLI had, for those that had any. */
  calls: Record<string, number>;
  /** Records that are damaged, or of a shape that we do not know. */
  damaged: number;
  /** A sentence for each history that could not be read. */
  unread: string[];
}
