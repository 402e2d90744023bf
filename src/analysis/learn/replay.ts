import { blanketReason } from '../../engine/blanket.ts';
import { effectsOf } from '../../engine/effects/index.ts';
import type { Call, Decision, PartDecision } from '../../model/call.ts';
import type { Habit } from '../../model/history.ts';
import type { Snapshot } from '../../model/place.ts';

export type Decider = (call: Call) => Decision;

/** A call that would prompt, with the parts that make it do so. */
export interface Prompt {
  habit: Habit;
  times: number;
  parts: PartDecision[];
}

/** A call that may run inside a sandbox still prompts each time that it asks to leave it. */
export function promptsOf(habits: Habit[], decide: Decider): Prompt[] {
  return habits.flatMap((habit) => {
    const { verdict, parts } = decide(habit);
    const asking = parts.filter((part) => part.verdict !== 'allow');
    if (verdict === 'ask' || verdict === 'classifier') return { habit, times: habit.times, parts: asking };
    const leaves = verdict === 'allow' && habit.escalated > 0 && parts.some(({ sandboxed }) => sandboxed);
    return leaves ? { habit, times: habit.escalated, parts: parts.filter(({ rule }) => !rule) } : [];
  });
}

export const countOf = (prompts: Pick<Prompt, 'times'>[]): number => prompts.reduce((sum, { times }) => sum + times, 0);

/** Why a call is left to prompt. Each completes "N ...". */
export const CAUSES = {
  action: 'are guardrail actions, such as a push',
  ruled: 'meet an ask or a deny',
  declined: 'are like a call that you declined',
  code: 'run code that is given to them, or a script',
  network: 'reach a host or a tool that you have not approved',
  writes: 'write or remove files',
  unknown: 'use a command that is not known to be safe with any arguments',
  checked: "are stopped by the CLI's own checks on paths and shell syntax",
  sandboxed: 'ask to leave the sandbox, which an allow would lift for good',
  unchosen: 'need a rule that was left out or did not fit',
} as const;
export type Cause = keyof typeof CAUSES;

/** For a prompt that no rule may be learned for. */
export function causeOf({ habit, parts }: Prompt, { root, home }: Snapshot): Cause {
  if (habit.tool !== 'shell') return 'network';
  const line = parts.map(({ text }) => text).join('\n');
  const { actions, fetches, files, unknown, runs } = effectsOf(line, { cwd: root, home }, { withSpellings: false });
  if (actions.length > 0) return 'action';
  if (parts.some(({ rule }) => rule?.meaning.some(({ pattern }) => pattern !== ''))) return 'ruled';
  if (fetches.length > 0) return 'network';
  const interprets = runs.some(({ words }) =>
    blanketReason({ effect: 'allow', tool: 'shell', pattern: `${words.slice(0, 2).join(' ')} *` }),
  );
  if (unknown.length > 0 || interprets || files.some(({ access }) => access === 'run')) return 'code';
  if (files.some(({ access, path }) => access !== 'read' && !path.startsWith('/dev/'))) return 'writes';
  return runs.every(({ onlyReads }) => onlyReads) ? 'checked' : 'unknown';
}
