import { groupBy } from '../../basics/collections.ts';
import { covers } from '../../engine/rules/compare.ts';
import { hostOf } from '../../engine/rules/matches.ts';
import { ruleKey } from '../../engine/rules/text.ts';
import { parseCommandLine } from '../../engine/shell/parse.ts';
import type { Habit, History } from '../../model/history.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { holdsSecret, maskSecrets } from '../../text/secrets.ts';
import { bestRules } from './choose.ts';
import { commandGrant } from './commands.ts';
import type { Grant } from './grant.ts';
import { projectCommands } from './guesses.ts';
import { readProject } from './project.ts';
import { remoteGrant } from './remote.ts';
import { type Cause, causeOf, countOf, type Decider, type Prompt, promptsOf } from './replay.ts';
import { taskJudge } from './task-safety.ts';
import { vetoesOf } from './vetoes.ts';

export const MOST_RULES = 60;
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
  causeOf(prompt: Prompt): Cause;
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

const siteOf = ({ tool, input }: Habit): string => (tool === 'fetch' ? hostOf(input) : input);

export function learn(pupils: Pupil[], { habits, declined, earlier, isLeftOut }: Request, snapshot: Snapshot): Lesson {
  const project = readProject(snapshot);
  const vetoes = vetoesOf(
    declined,
    pupils.flatMap(({ rules }) => rules),
    snapshot,
  );
  const knowledge = { project, tasks: taskJudge(project, vetoes.stops) };
  const known = new Map<string, Grant | Cause>();
  /** One object for each rule, or why it is not proposed. */
  function vetted(grant: Grant | undefined): Grant | Cause | undefined {
    if (!grant) return undefined;
    const key = ruleKey(grant.rule);
    const veto = known.has(key) ? undefined : vetoes.against(grant);
    if (!known.has(key)) known.set(key, veto === 'risky' ? 'unknown' : (veto ?? grant));
    return known.get(key);
  }
  const isGrant = (found: Grant | Cause | undefined): found is Grant => typeof found === 'object';
  const sites = groupBy(
    habits.filter(({ tool }) => tool !== 'shell'),
    siteOf,
  );

  function grantsFor({ habit, parts }: Prompt): (Grant | Cause | undefined)[] {
    if (holdsSecret(habit.input)) return [undefined];
    if (habit.tool !== 'shell') {
      const total = (key: 'times' | 'approved' | 'unprompted'): number =>
        sites.get(siteOf(habit))?.reduce((sum, one) => sum + one[key], 0) ?? 0;
      return [
        vetted(
          remoteGrant({
            ...habit,
            times: total('times'),
            approved: total('approved'),
            unprompted: total('unprompted'),
          }),
        ),
      ];
    }
    return parts.flatMap(({ text }) =>
      parseCommandLine(text).commands.map(({ assignments, words }) => {
        const typed = [
          ...assignments.map(({ name, value }) => `${name}=${value.text}`),
          ...words.map((word) => word.text),
        ];
        return vetted(commandGrant(typed, knowledge, habit.approved > 0));
      }),
    );
  }

  const plain = new Map(pupils.map((pupil) => [pupil.name, pupil.deciderWith([])]));
  const prompts = new Map([...plain].map(([name, decide]) => [name, promptsOf(habits, decide)]));
  const wishes = [...prompts].flatMap(([cli, all]) => all.map((prompt) => ({ cli, prompt, found: grantsFor(prompt) })));
  const possible = wishes.flatMap(({ cli, prompt, found }) =>
    found.length > 0 && found.every(isGrant) ? { cli, prompt, rules: [...new Set(found)], prompts: prompt.times } : [],
  );
  const tried = new Set(bestRules(possible, MOST_TRIED));
  // Only the CLI can say whether its rules would end a prompt.
  const needs = pupils.flatMap(({ name, deciderWith }) => {
    const own = possible.filter(({ cli, rules }) => cli === name && rules.every((rule) => tried.has(rule)));
    const decide = own.length > 0 ? deciderWith([...new Set(own.flatMap(({ rules }) => rules))]) : undefined;
    return decide ? own.filter(({ prompt }) => promptsOf([prompt.habit], decide).length === 0) : [];
  });

  const isWanted = ({ rule }: Grant): boolean => !isLeftOut(rule);
  const best = bestRules(
    needs.filter(({ rules }) => rules.every(isWanted)),
    MOST_RULES,
  );
  const fromWords = (command: string, isApproved = false): Grant[] =>
    [vetted(commandGrant(command.split(' '), knowledge, isApproved))].filter(isGrant);
  const again = (rule: Rule): Grant[] => {
    const { tool, pattern } = rule;
    if (tool === 'fetch' || tool === 'mcp')
      return [vetted(remoteGrant({ tool, input: pattern, times: 1, approved: 1, unprompted: 0, escalated: 0 }))].filter(
        isGrant,
      );
    // With an argument in the place of its star, a prefix rule is learned as one.
    return fromWords(pattern.replace(/ \*$/, ' ./argument'), true).filter((grant) => grant.rule.pattern === pattern);
  };
  const used = [...new Set([...best, ...wishes.flatMap(({ found }) => found.filter(isGrant))])].slice(0, MOST_TRIED);
  const { first, later } = projectCommands(project);
  const guessed = (lines: string[]): Grant[] =>
    [...new Set(lines)].slice(0, MOST_TRIED).flatMap((line) => fromWords(line));
  const candidates = new Set([
    ...best,
    ...earlier.flatMap(again),
    ...used,
    ...guessed(first),
    ...guessed(used.flatMap(({ relatives }) => relatives)),
    ...guessed(habits.some(({ input }) => /\bgit /.test(input)) ? ['git add', 'git commit'] : []),
    ...guessed(later),
  ]);

  function rowOf(grant: Grant, chosen: (other: Grant) => boolean): Row {
    const own = needs.filter(
      ({ rules }) => rules.includes(grant) && rules.every((one) => one === grant || chosen(one)),
    );
    const byCli = groupBy(own, ({ cli }) => cli);
    const [shown] = own.toSorted((a, b) => a.rules.length - b.rules.length);
    return {
      grant,
      saves: Math.max(0, ...[...byCli.values()].map((same) => countOf(same.map(({ prompt }) => prompt)))),
      example: shown && exampleOf(shown.prompt.habit),
      clis: [...plain].flatMap(([name, decide]) =>
        byCli.has(name) || decide(grant.sample).verdict === 'ask' ? name : [],
      ),
    };
  }
  const useful = [...candidates].filter((grant) => rowOf(grant, () => true).clis.length > 0);
  const wanted = useful.filter(isWanted);
  const isCovered = (grant: Grant): boolean =>
    !best.includes(grant) && best.some(({ rule }) => covers(rule, grant.rule));
  const chosen = wanted.filter((grant) => !isCovered(grant)).slice(0, MOST_RULES);
  const rowsOf = (grants: Grant[]): Row[] =>
    grants.map((grant) => rowOf(grant, (other) => chosen.includes(other))).sort((a, b) => b.saves - a.saves);

  const found = new Map(wishes.map((wish) => [wish.prompt.habit, wish.found]));
  const liftable = new Set(needs.map(({ prompt }) => prompt.habit));
  return {
    rows: rowsOf(chosen),
    leftOut: rowsOf(useful.filter((grant) => !isWanted(grant))),
    prompts,
    unreadable: project.unreadable,
    causeOf(prompt) {
      if (liftable.has(prompt.habit)) return 'unchosen';
      const own = found.get(prompt.habit) ?? [undefined];
      const cause = causeOf(prompt, snapshot);
      if (cause === 'action' || cause === 'ruled') return cause;
      return own.every(isGrant) ? 'checked' : (own.find((one) => typeof one === 'string') ?? cause);
    },
  };
}
