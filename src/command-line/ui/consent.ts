import type { PromptObject } from 'prompts';
import { NotAttempted } from '../../basics/errors.ts';
import type { Choice } from '../../plan/items/options.ts';
import { isTerminal, STDERR, STDIN } from './output.ts';
import { safe } from './text.ts';

export const canAsk = (): boolean => isTerminal(STDIN) && isTerminal(STDERR);

/** Undefined on Ctrl-C, Escape or the end of input. */
export async function ask<T>(question: Omit<PromptObject, 'name'>): Promise<T | undefined> {
  const { default: prompts } = await import('prompts');
  // The library never settles when its input ends.
  const ended = new Promise<undefined>((resolve) => process.stdin.once('end', () => resolve(undefined)));
  const answered = prompts({ ...question, name: 'answer', stdout: process.stderr }).then(({ answer }) => answer as T);
  return Promise.race([answered, ended]);
}

/** Returns only on a typed `y` or `yes` and Enter. The library's own `confirm` would take any `y` in pasted text. */
export async function requireConsent(question: string, outcome: string): Promise<void> {
  if (!canAsk())
    throw new NotAttempted(`there is no terminal to ask on, so ${outcome}.`, 'Read the plan, then add --yes.');
  const answer = await ask<string>({ type: 'text', message: `${question} [y/N]` });
  if (!/^y(es)?$/i.test(answer?.trim() ?? '')) throw new NotAttempted(`declined, so ${outcome}.`);
}

export async function choose<T>(message: string, choices: Choice<T>[]): Promise<T[]> {
  if (choices.length === 0) return [];
  const ticked = await ask<number[]>({
    type: 'multiselect',
    message,
    hint: 'Space ticks one, "a" ticks all, Enter goes on',
    instructions: false,
    choices: choices.map(({ title, description, selected }, value) => ({
      title: safe(title),
      description: description && safe(description),
      selected,
      value,
    })),
    ...{ optionsPerPage: 20 },
  });
  if (!ticked) throw new NotAttempted('cancelled, so nothing was written.');
  return choices.filter((_, index) => ticked.includes(index)).map(({ value }) => value);
}
