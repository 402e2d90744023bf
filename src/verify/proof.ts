/** How to drive one real CLI, and what to prove with it. */
export interface Proof {
  command: string;
}
