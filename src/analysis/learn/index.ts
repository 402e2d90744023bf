import { groupBy } from '../../basics/collections.ts';
import { covers } from '../../engine/rules/compare.ts';
import type { Habit, History } from '../../model/history.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { maskSecrets } from '../../text/secrets.ts';
import { bestRules } from './choose.ts';
import type { Grant } from './grant.ts';
import { companionsOf, projectCommands } from './guesses.ts';
import { readProject } from './project.ts';
import { isGrant, proposerFor } from './proposer.ts';
import { type Cause, causeOf, countOf, type Prompt } from './replay.ts';
import { MOST_TRIED, type Pupil, trialOf } from './trial.ts';
import { vetoesOf } from './vetoes.ts';

const MOST_RULES = 60;
const LONGEST_EXAMPLE = 100;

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

export function learn(pupils: Pupil[], { habits, declined, earlier, isLeftOut }: Request, snapshot: Snapshot): Lesson {
  const project = readProject(snapshot);
  const inForce = pupils.flatMap(({ rules }) => rules);
  const proposer = proposerFor(project, habits, vetoesOf(declined, inForce, snapshot));
  const trials = pupils.map((pupil) => trialOf(pupil, habits, proposer));
  const prompts = new Map(trials.map((trial) => [trial.name, trial.prompts]));
  const needs = trials.flatMap((trial) => trial.needs);

  const isWanted = ({ rule }: Grant): boolean => !isLeftOut(rule);
  const wantedNeeds = needs.filter(({ rules }) => rules.every(isWanted));
  const best = bestRules(wantedNeeds, MOST_RULES);
  // `LD_PRELOAD=a pytest` is no sign that `pytest` is wanted.
  const seen = [...prompts.values()].flat().flatMap((prompt) => {
    const asTyped = proposer.forPrompt(prompt, false);
    return proposer.forPrompt(prompt, true).filter((_, at) => isGrant(asTyped[at]));
  });
  const used = [...new Set([...best, ...needs.flatMap(({ rules }) => rules), ...seen.filter(isGrant)])].slice(
    0,
    MOST_TRIED,
  );
  const { first, later } = projectCommands(project);
  const usesProxy = used.some(({ rule }) => rule.pattern.startsWith('rtk '));
  const likely = [...first, ...companionsOf(habits)].flatMap((line) => (usesProxy ? [`rtk ${line}`, line] : line));
  const guesses = new Set([...likely, ...used.flatMap(({ relatives }) => relatives), ...later]);
  const others = [
    ...earlier.map(proposer.forRule),
    ...used,
    ...[...guesses].slice(0, MOST_TRIED).map((command) => proposer.forCommand(command)),
  ].filter(isGrant);

  function rowOf(grant: Grant, isChosen: (other: Grant) => boolean): Row {
    const own = needs.filter(
      ({ rules }) => rules.includes(grant) && rules.every((one) => one === grant || isChosen(one)),
    );
    const byCli = groupBy(own, ({ cli }) => cli);
    const [shown] = own.toSorted((a, b) => a.rules.length - b.rules.length);
    return {
      grant,
      saves: Math.max(0, ...[...byCli.values()].map((same) => countOf(same.map(({ prompt }) => prompt)))),
      example: shown && exampleOf(shown.prompt.habit),
      clis: trials.flatMap(({ name, wouldHelp }) => (byCli.has(name) || wouldHelp(grant) ? name : [])),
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
      if (prompt.parts.some(({ sandboxed }) => sandboxed)) return 'sandboxed';
      if (liftable.has(`${cli} ${prompt.habit.input}`)) return 'unchosen';
      const proposed = proposer.forPrompt(prompt, false);
      return proposed.every(isGrant) ? 'checked' : (proposed.find((one) => typeof one === 'string') ?? cause);
    },
  };
}
