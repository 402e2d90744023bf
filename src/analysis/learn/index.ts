import { groupBy } from '../../basics/collections.ts';
import { covers } from '../../engine/rules/compare.ts';
import type { Habit, History } from '../../model/history.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { maskSecrets } from '../../text/secrets.ts';
import { bestRules, type Need } from './choose.ts';
import type { Grant } from './grant.ts';
import { projectCommands } from './guesses.ts';
import { readProject } from './project.ts';
import { isGrant, type Proposer, proposerFor } from './proposer.ts';
import { type Cause, causeOf, countOf, type Decider, type Prompt, promptsOf } from './replay.ts';
import { vetoesOf } from './vetoes.ts';

const MOST_RULES = 60;
/** Trying more than this would not change the best sixty. */
const MOST_TRIED = 200;
const LONGEST_EXAMPLE = 100;

/** One CLI, as the learner sees it. */
export interface Pupil {
  name: string;
  /** The rules that are in force, the learned ones aside. */
  rules: Rule[];
  /** Decides as if these grants were the learned ones. */
  deciderWith(grants: Grant[]): Decider;
}

export interface Row {
  grant: Grant;
  /** The prompts that end with it, in the CLI that has the most. A line that needs two rules counts for both. */
  saves: number;
  example?: string;
  /** The CLIs in which it ends a prompt. In others it would only loosen, as where an allow lifts a sandbox. */
  clis: string[];
}

export interface Lesson {
  /** Best first. */
  rows: Row[];
  /** Those that the user has left out, and could have again. */
  leftOut: Row[];
  /** By CLI, the calls that prompt with no learned rule. */
  prompts: Map<string, Prompt[]>;
  causeOf(prompt: Prompt, cli: string): Cause;
  unreadable: string[];
}

export interface Request {
  habits: Habit[];
  declined: History['declined'];
  /** The allows that were learned before. They stay, unless they have become unsafe or better ones need their room. */
  earlier: Rule[];
  isLeftOut(rule: Rule): boolean;
}

const exampleOf = ({ input }: Habit): string => {
  const line = maskSecrets(input).replace(/\s+/g, ' ');
  return line.length > LONGEST_EXAMPLE ? `${line.slice(0, LONGEST_EXAMPLE - 3)}...` : line;
};

type ProvenNeed = Need<Grant> & { cli: string; prompt: Prompt };

/** The grants that would end each prompt. Only the CLI can say whether they do, so it is asked. */
function needsOf({ name, deciderWith }: Pupil, prompts: Prompt[], proposer: Proposer, bare: boolean): ProvenNeed[] {
  const possible = prompts.flatMap((prompt) => {
    const found = proposer.forPrompt(prompt, bare);
    const isWhole = found.length > 0 && found.every(isGrant);
    return isWhole ? { cli: name, prompt, rules: [...new Set(found)], prompts: prompt.times } : [];
  });
  if (possible.length === 0) return [];
  const tried = bestRules(possible, MOST_TRIED);
  const decide = deciderWith(tried);
  const confined = new Set(tried.filter(({ outside }) => !outside || decide(outside).verdict !== 'allow'));
  return possible.filter(
    ({ rules, prompt }) => rules.every((rule) => confined.has(rule)) && promptsOf([prompt.habit], decide).length === 0,
  );
}

export function learn(pupils: Pupil[], { habits, declined, earlier, isLeftOut }: Request, snapshot: Snapshot): Lesson {
  const project = readProject(snapshot);
  const inForce = pupils.flatMap(({ rules }) => rules);
  const proposer = proposerFor(project, habits, vetoesOf(declined, inForce, snapshot));
  const plain = new Map(pupils.map((pupil) => [pupil.name, pupil.deciderWith([])]));
  const prompts = new Map([...plain].map(([name, decide]) => [name, promptsOf(habits, decide)]));
  const needs = pupils.flatMap((pupil) => {
    const own = prompts.get(pupil.name) ?? [];
    const bare = needsOf(pupil, own, proposer, true);
    const ended = new Set(bare.map(({ prompt }) => prompt));
    const open = own.filter((prompt) => !ended.has(prompt));
    return [...bare, ...needsOf(pupil, open, proposer, false)];
  });

  const isWanted = ({ rule }: Grant): boolean => !isLeftOut(rule);
  const wantedNeeds = needs.filter(({ rules }) => rules.every(isWanted));
  const best = bestRules(wantedNeeds, MOST_RULES);
  const seen = [...prompts.values()].flat().flatMap((prompt) => proposer.forPrompt(prompt, true).filter(isGrant));
  const used = [...new Set([...best, ...needs.flatMap(({ rules }) => rules), ...seen])].slice(0, MOST_TRIED);
  const { first, later } = projectCommands(project);
  const commits = habits.some(({ input }) => /\bgit /.test(input)) ? ['git add', 'git commit'] : [];
  const guesses = new Set([...first, ...commits, ...used.flatMap(({ relatives }) => relatives), ...later]);
  const others = [
    ...earlier.map(proposer.forRule),
    ...used,
    ...[...guesses].slice(0, MOST_TRIED).map(proposer.forCommand),
  ].filter(isGrant);

  function rowOf(grant: Grant, isChosen: (other: Grant) => boolean): Row {
    const own = needs.filter(
      ({ rules }) => rules.includes(grant) && rules.every((one) => one === grant || isChosen(one)),
    );
    const byCli = groupBy(own, ({ cli }) => cli);
    const [shown] = own.toSorted((a, b) => a.rules.length - b.rules.length);
    const wouldPrompt = (decide: Decider): boolean => !grant.outside && decide(grant.sample).verdict === 'ask';
    return {
      grant,
      saves: Math.max(0, ...[...byCli.values()].map((same) => countOf(same.map(({ prompt }) => prompt)))),
      example: shown && exampleOf(shown.prompt.habit),
      clis: [...plain].flatMap(([name, decide]) => (byCli.has(name) || wouldPrompt(decide) ? name : [])),
    };
  }
  const useful = [...new Set([...best, ...others])].filter((grant) => rowOf(grant, () => true).clis.length > 0);
  const isCovered = (grant: Grant): boolean =>
    !best.includes(grant) && best.some(({ rule }) => covers(rule, grant.rule));
  const chosen = useful.filter((grant) => isWanted(grant) && !isCovered(grant)).slice(0, MOST_RULES);
  const rowsOf = (grants: Grant[]): Row[] =>
    grants.map((grant) => rowOf(grant, (other) => chosen.includes(other))).sort((a, b) => b.saves - a.saves);

  const liftable = new Set(needs.map(({ cli, prompt }) => `${cli} ${prompt.habit.input}`));
  return {
    rows: rowsOf(chosen),
    leftOut: rowsOf(useful.filter((grant) => !isWanted(grant))),
    prompts,
    unreadable: project.unreadable,
    causeOf(prompt, cli) {
      const cause = causeOf(prompt, snapshot);
      if (cause === 'action' || cause === 'ruled') return cause;
      if (liftable.has(`${cli} ${prompt.habit.input}`)) return 'unchosen';
      const proposed = proposer.forPrompt(prompt, false);
      return proposed.every(isGrant) ? 'checked' : (proposed.find((one) => typeof one === 'string') ?? cause);
    },
  };
}
