import type { Verdict } from '../model/call.ts';
import type { Mode } from '../model/policy.ts';
import { type Fact, type Files, type Scenario, shell } from './proof.ts';

/** What differs between CLIs in the facts that all of them must show. */
export interface Basics {
  /** What a command gets when no rule names it. */
  control: Verdict;
  /** What an allowed command gets once applied, where the CLI's files hold no allows. */
  applied?: Verdict;
  /** The user's own settings, which deny these commands with any arguments. */
  userDenies(commands: string[]): Files;
  /** What each effect gives under `run` where that is not the effect itself, or false if it carries no rules. */
  run?: false | { allow?: Verdict; ask?: Verdict; deny?: Verdict };
  mode?: Mode;
}

/** The ask and the deny lie inside the allow, so that neither can pass by being the CLI's default. */
export const NESTED_POLICY = {
  version: 1,
  allow: ['shell(foo:*)'],
  ask: ['shell(foo ask:*)'],
  deny: ['shell(foo deny:*)'],
};
const USERS_OWN = ['foo mine', 'foo ask mine'];

export function basicScenarios({ control, applied = 'allow', userDenies, run = {}, mode }: Basics): Scenario[] {
  const setup = {
    files: { 'policy.json': NESTED_POLICY, ...userDenies(USERS_OWN) },
    items: ['--policy', '<ROOT>/policy.json'],
  };
  const facts = (lead: string, { allow = 'allow', ask = 'ask', deny = 'deny' }: Record<string, Verdict>): Fact[] => [
    [`${lead}: an allow`, shell('foo build'), control, allow],
    [`${lead}: an ask within it`, shell('foo ask now'), control, ask],
    [`${lead}: a deny within it`, shell('foo deny now'), control, deny],
    [`${lead}: another command`, shell('bar build'), control, control],
  ];
  const usersOwn: Fact[] = [
    ["policy: the user's deny inside our allow", shell('foo mine now'), 'deny', 'deny'],
    ["policy: the user's deny inside our ask", shell('foo ask mine now'), 'deny', 'deny'],
  ];
  const claim = "A rule of ours never weakens the user's own deny";
  const scenarios: Scenario[] = [
    { ...setup, mode, facts: facts('policy', { allow: applied }) },
    { ...setup, mode, claim, facts: usersOwn },
  ];
  if (run) scenarios.push({ ...setup, mode, how: 'run', starts: ['sibling worktree'], facts: facts('run', run) });
  return scenarios;
}
