import { groupBy, oncePer } from '../../basics/collections.ts';
import { hostOf } from '../../engine/rules/matches.ts';
import { ruleKey } from '../../engine/rules/text.ts';
import { parseCommandLine } from '../../engine/shell/parse.ts';
import type { Habit } from '../../model/history.ts';
import type { Rule } from '../../model/rule.ts';
import { holdsSecret } from '../../text/secrets.ts';
import { commandGrant } from './commands.ts';
import type { Grant } from './grant.ts';
import type { Project } from './project.ts';
import { remoteGrant } from './remote.ts';
import type { Cause, Prompt } from './replay.ts';
import { taskJudge } from './task-safety.ts';
import type { Vetoes } from './vetoes.ts';
import { unwrapped } from './words.ts';

/** A grant, why it is vetoed, or nothing for what is not known to be safe. */
export type Proposed = Grant | Cause | undefined;

export const isGrant = (proposed: Proposed): proposed is Grant => typeof proposed === 'object';

/** Every grant comes from here, so each has passed the vetoes. Equal rules give the same object. */
export interface Proposer {
  /** One for each command that prompts. With `bare`, for a CLI that looks past variables and `timeout`. */
  forPrompt(prompt: Prompt, bare: boolean): Proposed[];
  /** For plain words with single spaces. */
  forCommand(command: string, isApproved?: boolean): Proposed;
  /** A rule that was learned before is judged anew. */
  forRule(rule: Rule): Proposed;
}

const siteOf = ({ tool, input }: Habit): string => (tool === 'fetch' ? hostOf(input) : input);

const summed = (a: Habit, b: Habit): Habit => ({
  ...a,
  times: a.times + b.times,
  approved: a.approved + b.approved,
  unprompted: a.unprompted + b.unprompted,
});

export function proposerFor(project: Project, habits: Habit[], vetoes: Vetoes): Proposer {
  const knowledge = { project, tasks: taskJudge(project, vetoes.stops) };
  const remote = habits.filter(({ tool }) => tool !== 'shell');
  const sites = new Map(Array.from(groupBy(remote, siteOf), ([site, same]) => [site, same.reduce(summed)]));
  const known = new Map<string, Proposed>();
  const byCommand = new Map<string, Proposed>();

  function vetted(grant: Grant | undefined): Proposed {
    if (!grant) return undefined;
    const key = ruleKey(grant.rule);
    if (!known.has(key)) {
      const narrowed = vetoes.narrowed(grant);
      known.set(key, vetoes.against(narrowed) ?? narrowed);
    }
    return known.get(key);
  }

  function forWords(words: string[], isApproved: boolean): Proposed {
    const key = `${isApproved} ${words.join(' ')}`;
    if (!byCommand.has(key)) byCommand.set(key, vetted(commandGrant(words, knowledge, isApproved)));
    return byCommand.get(key);
  }

  const isSecret = oncePer(({ input }: Habit) => holdsSecret(input));
  /** The variables and words of each command that prompts, with their quotes. */
  const commandsOf = oncePer(({ parts }: Prompt): string[][] =>
    parts
      .flatMap(({ text }) => parseCommandLine(text).commands)
      .map(({ assignments, words }) => [
        ...assignments.map(({ name, value }) => `${name}=${value.text}`),
        ...words.map(({ text }) => text),
      ]),
  );

  return {
    forPrompt(prompt, bare) {
      const { habit } = prompt;
      if (isSecret(habit)) return [undefined];
      if (habit.tool !== 'shell') return [vetted(remoteGrant(sites.get(siteOf(habit)) ?? habit))];
      return commandsOf(prompt).map((typed) => forWords(bare ? unwrapped(typed) : typed, habit.approved > 0));
    },

    forCommand: (command, isApproved = false) => forWords(command.split(' '), isApproved),
    forRule({ tool, pattern }) {
      if (tool === 'fetch' || tool === 'mcp')
        return vetted(remoteGrant({ tool, input: pattern, times: 1, approved: 1, unprompted: 0, escalated: 0 }));
      // With an argument in the place of its star, a prefix rule is learned as one.
      const proposed = forWords(pattern.replace(/ \*$/, ' ./argument').split(' '), true);
      return isGrant(proposed) && proposed.rule.pattern === pattern ? proposed : undefined;
    },
  };
}
