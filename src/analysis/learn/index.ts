import { groupBy } from '../../basics/collections.ts';
import { covers } from '../../engine/rules/compare.ts';
import type { Habit, History } from '../../model/history.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { clipped } from '../../text/quote.ts';
import { maskSecrets } from '../../text/secrets.ts';
import { bestRules } from './choose.ts';
import type { Grant } from './grant.ts';
import { companionsOf, guessed, projectCommands } from './guesses.ts';
import { type Project, readProject } from './project.ts';
import { isGrant, type Proposed, type Proposer, proposerFor } from './proposer.ts';
import { type Cause, causeOf, countOf, type Prompt } from './replay.ts';
import { MOST_TRIED, type Simulator, trialOf } from './trial.ts';
import { vetoesOf } from './vetoes.ts';

const MOST_RULES = 60;
const LONGEST_EXAMPLE = 100;

export interface Row {
  grant: Grant;
  /** The prompts that end with it, in the CLI that has the most. A line that needs two rules counts for both. */
  saves: number;
  example?: string;
  /** What suggests it, where it ends no prompt: `a task in package.json`. */
  origin?: string;
  /** The CLIs in which it ends a prompt. In others it would only loosen, as where an allow lifts a sandbox. */
  clis: string[];
}

export interface Learned {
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

/** The line from the granted command on, as what comes before it may fill all the room. */
function exampleOf({ input }: Habit, { sample }: Grant): string {
  const whole = maskSecrets(input).replace(/\s+/g, ' ');
  const start = whole.indexOf(` ${sample.input}`);
  const line = start > 0 && !whole.startsWith(sample.input) ? `...${whole.slice(start)}` : whole;
  return clipped(line, LONGEST_EXAMPLE);
}

/** Every grant that may be proposed, the likeliest first, with what suggests it. */
function candidatesOf(
  used: Grant[],
  { habits, earlier }: Request,
  project: Project,
  proposer: Proposer,
): Map<Grant, string> {
  const { first, later } = projectCommands(project);
  const usesProxy = used.some(({ rule }) => rule.pattern.startsWith('rtk '));
  const likely = [...first, ...companionsOf(habits)].flatMap(({ command, origin }) =>
    guessed(usesProxy ? [`rtk ${command}`, command] : [command], origin),
  );
  const relatives = used.flatMap((grant) =>
    guessed(grant.relatives, `goes with ${grant.sample.input}, which was used`),
  );
  const guesses = [...groupBy([...likely, ...relatives, ...later], ({ command }) => command)].slice(0, MOST_TRIED);
  const origins = new Map<Grant, string>();
  const add = (grant: Proposed, origin = ''): void => {
    if (isGrant(grant) && !origins.has(grant)) origins.set(grant, origin);
  };
  for (const rule of earlier) add(proposer.forRule(rule), 'learned before');
  for (const grant of used) add(grant, 'used, in lines that would still prompt');
  for (const [command, [guess]] of guesses) add(proposer.forCommand(command), guess?.origin);
  return origins;
}

export function learn(simulators: Simulator[], request: Request, snapshot: Snapshot): Learned {
  const { habits, declined, isLeftOut } = request;
  const project = readProject(snapshot);
  const inForce = simulators.flatMap(({ rules }) => rules);
  const proposer = proposerFor(project, habits, vetoesOf(declined, inForce, snapshot));
  const trials = simulators.map((simulator) => trialOf(simulator, habits, proposer));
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
  const used = new Set([...best, ...needs.flatMap(({ rules }) => rules), ...seen.filter(isGrant)]);
  const origins = candidatesOf([...used].slice(0, MOST_TRIED), request, project, proposer);

  function rowOf(grant: Grant, isChosen: (other: Grant) => boolean): Row {
    const own = needs.filter(
      ({ rules }) => rules.includes(grant) && rules.every((one) => one === grant || isChosen(one)),
    );
    const byCli = groupBy(own, ({ cli }) => cli);
    const [shown] = own.toSorted((a, b) => a.rules.length - b.rules.length);
    return {
      grant,
      saves: Math.max(0, ...[...byCli.values()].map((same) => countOf(same.map(({ prompt }) => prompt)))),
      example: shown && exampleOf(shown.prompt.habit, grant),
      origin: shown ? undefined : origins.get(grant),
      clis: trials.flatMap(({ name, wouldHelp }) => (byCli.has(name) || wouldHelp(grant) ? name : [])),
    };
  }
  const useful = [...new Set([...best, ...origins.keys()])].filter((grant) => rowOf(grant, () => true).clis.length > 0);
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
