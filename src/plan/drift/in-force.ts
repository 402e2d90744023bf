import type { Audited } from '../../analysis/audit/audited.ts';
import { someOf } from '../../analysis/audit/wording.ts';
import { distinct } from '../../basics/collections.ts';
import { examplesOf } from '../../engine/rules/examples.ts';
import { type Anchors, anchorsOf } from '../../engine/rules/matches.ts';
import { ruleKey, ruleWithEffect } from '../../engine/rules/text.ts';
import type { Call, Verdict } from '../../model/call.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import type { RecordedItem } from '../../model/record.ts';
import type { Rule } from '../../model/rule.ts';
import { HOOKS } from '../../policy/item.ts';
import { nativeForms } from '../../policy/native-forms.ts';
import { shortPath } from '../../text/path.ts';
import { plural, sentence } from '../../text/quote.ts';
import { hasUserHook } from '../readiness.ts';
import type { Context } from './context.ts';

/** A record from before the default hook does not say what its plan left unenforced, so that is worked out again. */
function unenforcedIn(item: RecordedItem, { items, outcomes }: Context): string[] {
  if (item.unenforced || item.noHooks || !items.includes(item) || items.some(({ id }) => id === HOOKS))
    return item.unenforced ?? [];
  return outcomes(item).flatMap(({ rule, status }) => (status === 'native' ? [] : ruleKey(rule)));
}

/** The asks and denies that a plan said would hold, for this repository or for all. */
function promisedRules(context: Context): Rule[] {
  const { cli, items, snapshot } = context;
  const rules = [...items, ...snapshot.userRecord.items.filter((item) => item.cli === cli.name)].flatMap((item) => {
    const unenforced = new Set(unenforcedIn(item, context));
    return item.policy.rules.filter(
      (rule) => rule.effect !== 'allow' && !rule.standsIn && !unenforced.has(ruleKey(rule)),
    );
  });
  return distinct(rules, ruleKey);
}

interface Lapse {
  rule: Rule;
  call: Call;
}

const stops = (verdict: Verdict | undefined, { effect }: Rule): boolean => verdict === 'deny' || verdict === effect;

/** `rm -rf .git` is harmless in a subfolder. */
const dependsOnFolder = ({ pattern }: Rule): boolean => pattern.startsWith('rm -rf .');

/** Sets of calls, of each of which one must be stopped. `git checkout --` is an action only with an argument. */
const callsFor = (rule: Rule, anchors: Anchors): Call[][] =>
  rule.tool === 'action'
    ? nativeForms(rule, true).flatMap((form) => (dependsOnFolder(form) ? [] : [examplesOf(form, anchors)]))
    : [examplesOf(rule, anchors).slice(0, 1)];

/** For each rule, a call that it names and that neither the CLI nor our hook would stop, once the folder is trusted. */
async function lapsesIn(rules: Rule[], { cli, snapshot, config, ours }: Audited): Promise<Lapse[]> {
  const isWaiting = config.rules.some((rule) => rule.skipped?.cause === 'untrusted' && ours.ofRule(rule));
  const judged = isWaiting ? cli.read(snapshot, { trusted: true }) : config;
  const anchors = anchorsOf(snapshot);
  const unstopped = rules
    .flatMap((rule) => callsFor(rule, anchors).map((calls) => ({ rule, calls })))
    .filter(({ rule, calls }) => !calls.some((call) => stops(cli.decide(judged, call).verdict, rule)));
  // The hook may keep quiet where it expects the CLI to prompt, and for these calls the CLI does not.
  const answerTo =
    unstopped.length > 0 && cli.hook.obstacles(snapshot).every(({ cause }) => cause === 'untrusted')
      ? (await import('../../analysis/hook-answer.ts')).hookAnswerer(cli, snapshot, { mode: 'bypassPermissions' })
      : () => undefined;
  return unstopped.flatMap(({ rule, calls }) =>
    calls.some((call) => stops(answerTo(call)?.effect, rule)) ? [] : calls.slice(0, 1).map((call) => ({ rule, call })),
  );
}

const inputOf = ({ tool, input }: Call, snapshot: Snapshot): string =>
  tool === 'shell'
    ? `\`${input}\``
    : `the ${tool} of ${/^(?:read|edit)$/.test(tool) ? shortPath(input, snapshot) : input}`;

function summary(lapses: Lapse[], snapshot: Snapshot): { name: string; example: string } {
  const names = [...new Set(lapses.map(({ rule }) => ruleWithEffect(rule)))];
  const { rule, call } = lapses.find(({ rule }) => rule.effect === 'deny') ?? (lapses[0] as Lapse);
  const verb = names.length > 1 ? 'do' : 'does';
  return {
    name: someOf(names),
    example: `${plural(names.length, 'rule')} ${verb} not hold: nothing ${rule.effect === 'deny' ? 'denies' : 'asks before'} ${inputOf(call, snapshot)}`,
  };
}

function reachRemedy({ cli, snapshot }: Context): string {
  const everywhere = `run \`git setup-cli ${cli.name} --hooks --global\``;
  if (snapshot.lacksMainCheckout)
    return `Apply the rules with --global, or start ${cli.title} with \`git setup-cli run\`.`;
  const [obstacle] = hasUserHook(cli, snapshot) ? cli.hook.obstacles(snapshot) : [];
  if (obstacle) return obstacle.remedy;
  return sentence(`${everywhere}, or start ${cli.title} at the top of the main checkout`);
}

/** One finding for all the recorded rules that do not hold where doctor stands. */
export async function notInForce(context: Context, here: Audited): Promise<Finding[]> {
  const { cli, snapshot, entries, holds, sync } = context;
  const lapses = await lapsesIn(promisedRules(context), here);
  if (lapses.length === 0) return [];
  const { name, example } = summary(lapses, snapshot);
  const skipped = here.config.rules.find(
    (rule) => rule.skipped && rule.skipped.cause !== 'untrusted' && here.ours.ofRule(rule),
  );
  const winner = cli.decide(here.config, (lapses[0] as Lapse).call).parts.find(({ rule }) => rule)?.rule;
  const cause = skipped?.skipped?.why ?? (winner && `${winner.text} decides`);
  const isElsewhere = snapshot.cwd !== snapshot.root || snapshot.lacksMainCheckout;
  const remedy = entries.some((entry) => holds(entry) === false)
    ? `Run ${sync}.`
    : isElsewhere
      ? reachRemedy(context)
      : `Change the setting that is in the way, or run ${sync}.`;
  const source = skipped ?? winner;
  const detail = `In ${cli.title} started here, ${example}.${cause ? ` ${sentence(cause)}` : ''}`;
  return [{ code: 'not-in-force', name, detail, remedy, file: source?.file, line: source?.line() }];
}

/** Each other worktree in which the rules do not hold. One rule of each kind stands for the rest. */
export async function uncoveredWorktrees(context: Context, from: (top: string) => Audited): Promise<Finding[]> {
  const { snapshot } = context;
  const others = snapshot.worktrees.filter((top) => top !== snapshot.checkout && top !== snapshot.root);
  const sample =
    others.length > 0
      ? distinct(promisedRules(context), ({ effect, tool, anchor }) => `${effect} ${tool} ${anchor}`)
      : [];
  if (sample.length === 0 || (await lapsesIn(sample, from(snapshot.root))).length > 0) return [];
  const findings: Finding[] = [];
  for (const top of others) {
    const [lapse] = await lapsesIn(sample, from(top));
    if (!lapse) continue;
    const detail = `${context.cli.title} started there is not held by every rule, such as ${ruleWithEffect(lapse.rule)}.`;
    findings.push({ code: 'worktree-uncovered', name: shortPath(top, snapshot), detail, remedy: reachRemedy(context) });
  }
  return findings;
}
