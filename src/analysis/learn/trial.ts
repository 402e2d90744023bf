import { remembering } from '../../basics/remembering.ts';
import type { Habit } from '../../model/history.ts';
import type { Rule } from '../../model/rule.ts';
import { bestRules, type Need } from './choose.ts';
import type { Grant } from './grant.ts';
import { isGrant, type Proposer } from './proposer.ts';
import { countOf, type Decider, type Prompt, promptsOf } from './replay.ts';

/** Trying more than this would not change the best sixty. */
export const MOST_TRIED = 200;

/** Says what one CLI would do with more allows. */
export interface Simulator {
  name: string;
  /** The rules that are in force, the learned ones aside. */
  rules: Rule[];
  /** Decides as if these grants were the learned ones. */
  deciderWith(grants: Grant[]): Decider;
}

type ProvenNeed = Need<Grant> & { cli: string; prompt: Prompt };

/** A history, replayed for one CLI. Only the CLI can say whether a grant ends a prompt, so it is asked. */
export interface Trial {
  name: string;
  /** With no learned rule. */
  prompts: Prompt[];
  needs: ProvenNeed[];
  /** For a grant that ends no prompt in the history. */
  wouldHelp(grant: Grant): boolean;
}

export function trialOf({ name, deciderWith }: Simulator, habits: Habit[], proposer: Proposer): Trial {
  const plain = deciderWith([]);
  const prompts = promptsOf(habits, plain);
  const prompting = new Set(prompts.map(({ habit }) => habit));

  function isSuitable(grant: Grant): boolean {
    const { outside, alreadyFree } = grant;
    if (outside) return deciderWith([grant])(outside).verdict !== 'allow';
    if (!alreadyFree) return true;
    if (plain(alreadyFree).verdict !== 'allow') return false;
    // Its asks also stop some calls that ran freely, so it must end far more prompts than it starts.
    const own = habits.filter(({ input }) => input.includes(grant.sample.input));
    const after = promptsOf(own, deciderWith([grant]));
    const started = countOf(after.filter(({ habit }) => !prompting.has(habit)));
    const ended = countOf(own.filter((habit) => prompting.has(habit))) - (countOf(after) - started);
    return ended > 2 * started;
  }
  const suits = remembering(isSuitable);

  function needsOf(open: Prompt[], bare: boolean): ProvenNeed[] {
    const possible = open.flatMap((prompt) => {
      const found = proposer.forPrompt(prompt, bare);
      const isWhole = found.length > 0 && found.every(isGrant) && found.every(suits);
      return isWhole ? { cli: name, prompt, rules: [...new Set(found)], prompts: prompt.times } : [];
    });
    if (possible.length === 0) return [];
    const tried = bestRules(possible, MOST_TRIED);
    const decide = deciderWith(tried);
    return possible.filter(
      ({ rules, prompt }) =>
        rules.every((rule) => tried.includes(rule)) && promptsOf([prompt.habit], decide).length === 0,
    );
  }

  const bare = needsOf(prompts, true);
  const ended = new Set(bare.map(({ prompt }) => prompt));
  const open = prompts.filter((prompt) => !ended.has(prompt));
  return {
    name,
    prompts,
    needs: [...bare, ...needsOf(open, false)],
    wouldHelp: (grant) => !grant.alreadyFree && plain(grant.sample).verdict === 'ask' && suits(grant),
  };
}
