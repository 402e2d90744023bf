import type { Grant } from '../../analysis/learn/grant.ts';
import { type Learned, learn, type Row } from '../../analysis/learn/index.ts';
import { type Summary, summaryOf } from '../../analysis/learn/summary.ts';
import type { Simulator } from '../../analysis/learn/trial.ts';
import type { WrittenCli } from '../../clis/cli.ts';
import { overlayDisk, rememberingDisk } from '../../engine/overlay-disk.ts';
import { ruleKey, ruleText, ruleWithEffect } from '../../engine/rules/text.ts';
import type { Config } from '../../model/config.ts';
import type { History } from '../../model/history.ts';
import type { NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { namedBy, strayException } from '../../policy/except.ts';
import { HOOKS, LEARNED } from '../../policy/item.ts';
import { plural } from '../../text/quote.ts';
import { makePlan } from '../make-plan.ts';
import { translateItem } from '../wanted.ts';
import { withFollowers } from './followers.ts';
import { learnedBefore, learnedItem } from './learned-item.ts';
import type { ItemOptions } from './options.ts';
import { readItems } from './read-items.ts';
import { applyRequest } from './request.ts';

/** Different calls, over all the CLIs. Replaying more takes seconds, and finds the same habits. */
const MOST_REPLAYED = 1500;
const LEAST_REPLAYED = 600;
const NO_HISTORY: History = { habits: [], declined: [], calls: {}, damaged: 0, unread: [] };
const NOTE = 'An agent can run any code through a test or a build: it can edit the files that they run.';

interface Planner extends Simulator {
  cli: WrittenCli;
  /** Those that the CLI can hold, each with all its asks. */
  holdable(grants: Grant[]): Grant[];
}

const rulesOf = (grants: Grant[]): Rule[] => grants.flatMap(({ rule, asks }) => [rule, ...asks]);

/** A mode that runs or refuses everything would hide what rules can do, so the default stands in for it. */
function configOf(cli: WrittenCli, snapshot: Snapshot): Config {
  const atRoot = { ...snapshot, cwd: snapshot.root };
  const config = cli.read(atRoot, { trusted: true });
  const prompts = cli.decide(config, { tool: 'shell', input: 'unknown-program' }).verdict === 'ask';
  return prompts ? config : cli.read(atRoot, { trusted: true, mode: 'default' });
}

/** It judges the settings as they will be with the other named items, so that a learned rule repeats and fights none. */
async function plannerFor(cli: WrittenCli, options: ItemOptions, snapshot: Snapshot): Promise<Planner> {
  const learned = { [cli.name]: learnedItem([], []) };
  const request = await applyRequest(cli, { ...options, prune: false, learned }, snapshot);
  const others = request.apply.filter(({ id }) => id !== LEARNED && id !== HOOKS);
  const noHooks = options.hooks === undefined ? learnedBefore(cli, snapshot)?.noHooks : !options.hooks;

  function holdable(grants: Grant[]): Grant[] {
    const { outcomes } = translateItem(cli, { ...learnedItem(rulesOf(grants), []), noHooks }, snapshot);
    const status = new Map(outcomes.map((outcome) => [ruleKey(outcome.rule), outcome.status]));
    const holds = (ask: Rule): boolean => ['native', 'hook'].includes(status.get(ruleKey(ask)) ?? '');
    return grants.filter(({ rule, asks }) => status.get(ruleKey(rule)) !== 'dropped' && asks.every(holds));
  }
  function configWith(grants: Grant[]): Config {
    const apply = [...others, learnedItem(rulesOf(holdable(grants)), [])];
    const whole = withFollowers({ ...request, apply }, options.hooks, snapshot);
    // The hook's files change no verdict of the CLI's own, and take most of the time to plan.
    const { files } = makePlan([{ ...whole, apply: whole.apply.filter(({ id }) => id !== HOOKS) }], snapshot);
    return configOf(cli, { ...snapshot, disk: overlayDisk(snapshot.disk, files) });
  }
  const plain = configWith([]);
  return {
    cli,
    name: cli.name,
    rules: plain.rules.flatMap(({ meaning, dead }) => dead?.meant ?? meaning),
    holdable,
    deciderWith(grants) {
      const config = grants.length > 0 ? configWith(grants) : plain;
      return (call) => cli.decide(config, call);
    },
  };
}

/** Those of `--except` that name a row of another item. */
async function exceptionsOfOthers(cli: WrittenCli, options: ItemOptions, snapshot: Snapshot): Promise<string[]> {
  const tried = (options.except ?? []).map((text) =>
    readItems(cli, { ...options, except: [text] }, snapshot).then(
      () => [text],
      () => [],
    ),
  );
  return (await Promise.all(tried)).flat();
}

function checkExceptions(texts: string[], { rows, leftOut }: Learned): void {
  const rules = [...rows, ...leftOut].map(({ grant }) => grant.rule);
  const stray = texts.find((text) => namedBy(text, rules).length === 0);
  if (stray !== undefined) throw strayException(stray, rules, 'allow that was learned, and no row of another item');
}

/** On a terminal, the rows that the user leaves ticked. */
async function ticked(rows: Row[], leftOut: Row[], { choose }: ItemOptions): Promise<Row[]> {
  if (!choose) return rows;
  const choices = [...rows, ...leftOut].map((row) => ({
    title: `${row.grant.rule.tool === 'shell' ? row.grant.rule.pattern : ruleText(row.grant.rule)}${row.saves > 0 ? `  (${plural(row.saves, 'prompt')})` : ''}`,
    description: row.example ?? row.origin,
    selected: rows.includes(row),
    value: row,
  }));
  return choose('Which of these may run with no prompt?', choices);
}

/** One pass for all the CLIs. It gives the options to plan with, which hold each CLI's item. */
export async function withLearned(
  clis: WrittenCli[],
  given: ItemOptions,
  { disk, ...place }: Snapshot,
): Promise<{ options: ItemOptions; summary: Summary }> {
  const snapshot = { ...place, disk: rememberingDisk(disk) };
  const { history = NO_HISTORY, except: named = [] } = given;
  const options = { ...given, except: clis[0] ? await exceptionsOfOthers(clis[0], given, snapshot) : [] };
  const planners = await Promise.all(clis.map((cli) => plannerFor(cli, options, snapshot)));
  const recorded = clis.flatMap((cli) => learnedBefore(cli, snapshot) ?? []);
  const earlier = recorded.flatMap(({ policy }) => policy.rules.filter(({ effect }) => effect === 'allow'));
  const remembered = recorded.flatMap(({ except = [] }) => except);
  const isLeftOut = (rule: Rule): boolean =>
    remembered.includes(ruleWithEffect(rule)) || named.some((text) => namedBy(text, [rule]).length > 0);
  const habits = history.habits.slice(0, Math.max(LEAST_REPLAYED, MOST_REPLAYED / clis.length));
  const found = learn(planners, { habits, declined: history.declined, earlier, isLeftOut }, snapshot);
  checkExceptions(
    named.filter((text) => !options.except.includes(text)),
    found,
  );

  const grants = [...found.rows, ...found.leftOut].map(({ grant }) => grant);
  const held = new Map(planners.map(({ name, holdable }) => [name, holdable(grants)]));
  const [offered = [], leftOut = []] = [found.rows, found.leftOut].map((rows) =>
    rows
      .map((row) => ({ ...row, clis: row.clis.filter((name) => held.get(name)?.includes(row.grant)) }))
      .filter((row) => row.clis.length > 0),
  );
  const rows = await ticked(offered, leftOut, given);
  const textsOf = (some: Row[]): string[] => some.map(({ grant }) => ruleWithEffect(grant.rule));
  const wanted = textsOf(rows);
  const except = [...new Set([...remembered, ...textsOf([...offered, ...leftOut])])].filter(
    (text) => !wanted.includes(text),
  );

  const learned: Record<string, NamedItem> = {};
  const results = planners.map(({ cli, name, deciderWith }) => {
    const own = rows.flatMap((row) => (row.clis.includes(name) ? row.grant : []));
    const old = learnedBefore(cli, snapshot);
    const notes = own.some(({ rule }) => rule.tool === 'shell') && !old ? [NOTE] : [];
    if (own.length > 0 || old) learned[name] = { ...learnedItem(rulesOf(own), except), notes };
    const now = old && configOf(cli, snapshot);
    return { name, after: deciderWith(own), before: now && cli.decide.bind(cli, now) };
  });
  return {
    options: { ...options, learned },
    summary: summaryOf({ history, habits, learned: found, rows, earlier, except }, results),
  };
}
