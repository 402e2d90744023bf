import type { Decision, PartDecision, Verdict } from '../../model/call.ts';

/** A verdict with its reason, before it is tied to a part of the call. */
export type Judged = Omit<PartDecision, 'text'>;

const STRICTEST_FIRST: Verdict[] = ['deny', 'ask', 'classifier', 'allow'];

/** Of equals, the first. */
export function strictest<T extends Judged>(all: T[]): T | undefined {
  const top = STRICTEST_FIRST.find((wanted) => all.some(({ verdict }) => verdict === wanted));
  return all.find(({ verdict }) => verdict === top);
}

export const decisionOf = (parts: PartDecision[]): Decision => ({
  verdict: strictest(parts)?.verdict ?? 'allow',
  parts,
});
