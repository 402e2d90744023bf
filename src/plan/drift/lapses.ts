import type { Audited } from '../../analysis/audit/audited.ts';
import { sharedCalls } from '../../analysis/diff/probes.ts';
import { isLive, isLooser, type MeantRule, overlapsAmong } from '../../analysis/rules-in-force.ts';
import { distinct, joined, oncePer } from '../../basics/collections.ts';
import { examplesOf } from '../../engine/rules/examples.ts';
import { anchorsOf } from '../../engine/rules/matches.ts';
import { ruleKey } from '../../engine/rules/text.ts';
import type { Call, Verdict } from '../../model/call.ts';
import type { Config } from '../../model/config.ts';
import type { Snapshot } from '../../model/place.ts';
import type { SetupRecord } from '../../model/record.ts';
import { EFFECTS, type Rule } from '../../model/rule.ts';
import { nativeForms } from '../../policy/native-forms.ts';
import { emptyRecord } from '../record.ts';

/** A call that an ask or deny names, and that gets past it. */
export interface Lapse {
  rule: Rule;
  call: Call;
}

const stops = (verdict: Verdict | undefined, { effect }: Rule): boolean => verdict === 'deny' || verdict === effect;

/** `rm -rf .git` is harmless in a subfolder. */
const dependsOnFolder = ({ pattern }: Rule): boolean => pattern.startsWith('rm -rf .');

export const formsOf = (rule: Rule): Rule[] =>
  rule.tool === 'action' ? nativeForms(rule, true).filter((form) => !dependsOnFolder(form)) : [rule];

export const kindOf = ({ effect, tool, anchor }: Rule): string => `${effect} ${tool} ${anchor}`;

/** What a run reads once the folder is trusted, unless the user has marked it as not trusted. */
function onceTrusted({ cli, snapshot, config, ours }: Audited): Config {
  const isWaiting = config.rules.some((rule) => rule.skipped?.cause === 'untrusted' && ours.ofRule(rule));
  return isWaiting ? cli.read(snapshot, { trusted: true }) : config;
}

const hookRuns = ({ cli, config }: Audited, snapshot: Snapshot): boolean =>
  cli.hook.obstacles(snapshot).every(({ cause }) => cause === 'untrusted' && !config.distrusted);

export const hookHolds = oncePer((audited: Audited): boolean => hookRuns(audited, audited.snapshot));

/** With only the records that a hook reads here. The repository's hook does not read the user's. */
function asHookSees(audited: Audited): Snapshot {
  const { snapshot } = audited;
  if (!hookHolds(audited)) return { ...snapshot, record: NO_RECORD, userRecord: NO_RECORD };
  const seesAll = snapshot.userRecord.items.length === 0 || hookRuns(audited, { ...snapshot, scope: 'global' });
  return seesAll ? snapshot : { ...snapshot, userRecord: NO_RECORD };
}

const NO_RECORD = emptyRecord();

const hookedRules = oncePer(
  ({ items }: SetupRecord) => new Set(joined(items.map(({ noHooks, policy }) => (noHooks ? [] : policy.rules)))),
);

/** Gives the user's looser rules that share calls with an ask or deny of ours, where order or priority lets them win. */
export function rivalFinder({ live, ours, snapshot }: Audited): (limit: Rule) => MeantRule[] {
  const finders = EFFECTS.map((effect) => {
    const lowest = live.reduce(
      (least, rule) =>
        rule.effect === effect && rule.precedence < least && ours.ofRule(rule) ? rule.precedence : least,
      Infinity,
    );
    const rivals = live.filter(
      (rule) => isLooser(rule.effect, effect) && rule.precedence > lowest && !ours.ofRule(rule),
    );
    return rivals.length > 0 ? overlapsAmong(rivals, anchorsOf(snapshot)) : undefined;
  });
  return (limit) => finders[EFFECTS.indexOf(limit.effect)]?.(limit) ?? [];
}

/** For each rule, a call that the CLI's own rules let through. */
export function nativeLapses(rules: Rule[], audited: Audited): Lapse[] {
  const [config, anchors] = [onceTrusted(audited), anchorsOf(audited.snapshot)];
  return rules.flatMap((rule) => {
    const call = examplesOf(rule, anchors).find((call) => !stops(audited.cli.decide(config, call).verdict, rule));
    return call ? { rule, call } : [];
  });
}

/** The calls that neither the CLI nor our hook would stop: each rule's plainest, and those that a rival may take. */
export async function lapsesIn(promised: Rule[], audited: Audited): Promise<Lapse[]> {
  const { cli, snapshot } = audited;
  // A hook holds the rules in its records, whatever the CLI's settings say.
  const seen = asHookSees(audited);
  const held = [seen.record, seen.userRecord].map(hookedRules);
  const rules = promised.filter((rule) => !held.some((some) => some.has(rule)));
  if (rules.length === 0) return [];
  const [config, anchors, rivalsOf] = [onceTrusted(audited), anchorsOf(snapshot), rivalFinder(audited)];
  const isStopped = (call: Call, rule: Rule): boolean => stops(cli.decide(config, call).verdict, rule);
  const written = new Set(
    config.rules.flatMap((rule) => (isLive(rule) && !rule.partial ? rule.meaning.map(ruleKey) : [])),
  );
  const forms = rules.flatMap((rule) =>
    formsOf(rule).map((form) => ({ rule, form, isWritten: written.has(ruleKey(form)) })),
  );
  // Rivals aside, only the mode defeats a rule that is in force as it stands, and then all of its kind.
  const kindsThatHold = new Set(
    distinct(
      forms.filter(({ isWritten }) => isWritten),
      ({ form }) => kindOf(form),
    ).flatMap(({ form }) => (examplesOf(form, anchors).some((call) => isStopped(call, form)) ? kindOf(form) : [])),
  );
  const trials = forms.flatMap(({ rule, form, isWritten }) => {
    // One call of each set must be stopped. `git checkout --` is an action only with an argument.
    const own =
      isWritten && kindsThatHold.has(kindOf(form)) ? [] : [examplesOf(form, anchors).slice(0, form === rule ? 1 : 2)];
    const contested = rivalsOf(form)
      .flatMap((rival) => sharedCalls(form, rival.rule, anchors))
      .flatMap((call) => (call.tool === form.tool ? [[call]] : []));
    return [...own, ...contested].map((calls) => ({ rule, calls }));
  });
  // The quicker judge goes first: the hook looks into folders for `rm -rf ~`, and a CLI compiles patterns for a path.
  const open = trials.filter(
    ({ rule, calls }) => !calls.some((call) => call.tool === 'shell' && isStopped(call, rule)),
  );
  // In this mode the hook keeps quiet only where a rule of the CLI prompts.
  const answerTo =
    open.length > 0 && hookHolds(audited)
      ? (await import('../../analysis/hook-answer.ts')).hookAnswerer(cli, seen, { mode: 'bypassPermissions' })
      : () => undefined;
  return open.flatMap(({ rule, calls }) =>
    calls.some((call) => stops(answerTo(call)?.effect, rule) || (call.tool !== 'shell' && isStopped(call, rule)))
      ? []
      : calls.slice(0, 1).map((call) => ({ rule, call })),
  );
}
