import { groupBy } from '../../basics/collections.ts';
import { ruleKey } from '../../engine/rules/text.ts';
import type { Habit, History } from '../../model/history.ts';
import type { Rule } from '../../model/rule.ts';
import type { Learned, Row } from './index.ts';
import { CAUSES, type Cause, countOf, type Decider, promptsOf } from './replay.ts';

export interface Total {
  cli: string;
  before: number;
  after: number;
  /** Why the rest still prompt, the commonest first. */
  remaining: { cause: Cause; why: string; prompts: number }[];
}

/** What the user is told of a learning pass. None of it is stored. */
export interface Summary extends Pick<History, 'calls' | 'damaged' | 'unread'> {
  /** How many calls were replayed. */
  replayed: number;
  /** The history was too long to replay whole. */
  abridged: boolean;
  rows: (Omit<Row, 'grant'> & { rule: Rule; isNew: boolean })[];
  leftOut: string[];
  totals: Total[];
}

interface Pass {
  history: History;
  habits: Habit[];
  learned: Learned;
  rows: Row[];
  earlier: Rule[];
  except: string[];
}

/** `before` is absent where nothing was learned earlier. */
export function summaryOf(
  { history, habits, learned, rows, earlier, except }: Pass,
  results: { name: string; before?: Decider; after: Decider }[],
): Summary {
  const old = new Set(earlier.map(ruleKey));
  const totals = results.map(({ name, before, after }): Total => {
    const rest = promptsOf(habits, after);
    const remaining = Array.from(
      groupBy(rest, (prompt) => learned.causeOf(prompt, name)),
      ([cause, same]) => ({
        cause,
        why: CAUSES[cause],
        prompts: countOf(same),
      }),
    );
    return {
      cli: name,
      before: countOf(before ? promptsOf(habits, before) : (learned.prompts.get(name) ?? [])),
      after: countOf(rest),
      remaining: remaining.sort((a, b) => b.prompts - a.prompts),
    };
  });
  return {
    calls: history.calls,
    damaged: history.damaged,
    unread: [...history.unread, ...learned.unreadable.map((file) => `The tasks in ${file} could not be read.`)],
    replayed: countOf(habits),
    abridged: habits.length < history.habits.length,
    rows: rows.map(({ grant: { rule }, ...row }) => ({ ...row, rule, isNew: !old.has(ruleKey(rule)) })),
    leftOut: except,
    totals,
  };
}
