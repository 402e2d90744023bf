import type { Audited } from '../../analysis/audit/audited.ts';
import { someOf } from '../../analysis/audit/wording.ts';
import { distinct, joined } from '../../basics/collections.ts';
import { ruleKey, ruleWithEffect } from '../../engine/rules/text.ts';
import type { Call } from '../../model/call.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import type { RecordedItem } from '../../model/record.ts';
import type { Rule } from '../../model/rule.ts';
import { HOOKS } from '../../policy/item.ts';
import { shortPath } from '../../text/path.ts';
import { plural, sentence } from '../../text/quote.ts';
import { hasUserHook } from '../readiness.ts';
import { entryKey } from '../wanted.ts';
import type { Context } from './context.ts';
import { hookHolds, kindOf, type Lapse, lapsesIn, nativeLapses, rivalFinder } from './lapses.ts';

/** A record from before the default hook does not say what its plan left unenforced, so that is worked out again. */
function unenforcedIn(item: RecordedItem, { items, translation }: Context): string[] {
  if (item.unenforced || item.noHooks || !items.includes(item) || items.some(({ id }) => id === HOOKS))
    return item.unenforced ?? [];
  const outcomes = translation({ ...item, noHooks: true })?.outcomes ?? [];
  return outcomes.flatMap(({ rule, status }) => (status === 'native' ? [] : ruleKey(rule)));
}

/** The asks and denies that a plan said would hold, for this repository or for all. */
function promisedRules(context: Context): Rule[] {
  const { cli, items, snapshot } = context;
  const rules = [...items, ...snapshot.userRecord.items.filter((item) => item.cli === cli.name)].map((item) => {
    const unenforced = new Set(unenforcedIn(item, context));
    const limits = item.policy.rules.filter(({ effect, standsIn }) => effect !== 'allow' && !standsIn);
    return unenforced.size > 0 ? limits.filter((rule) => !unenforced.has(ruleKey(rule))) : limits;
  });
  return distinct(joined(rules), ruleKey);
}

const inputOf = ({ tool, input }: Call, snapshot: Snapshot): string =>
  tool === 'shell'
    ? `\`${input}\``
    : `the ${tool} of ${/^(?:read|edit)$/.test(tool) ? shortPath(input, snapshot) : input}`;

function summary(lapses: Lapse[], snapshot: Snapshot, who = 'nothing'): { name: string; example: string } {
  const names = [...new Set(lapses.map(({ rule }) => ruleWithEffect(rule)))];
  const { rule, call } = lapses.find(({ rule }) => rule.effect === 'deny') ?? (lapses[0] as Lapse);
  const verb = names.length > 1 ? 'do' : 'does';
  return {
    name: someOf(names),
    example: `${plural(names.length, 'rule')} ${verb} not hold: ${who} ${rule.effect === 'deny' ? 'denies' : 'asks before'} ${inputOf(call, snapshot)}`,
  };
}

function reachRemedy({ cli, snapshot }: Context): string {
  if (snapshot.lacksMainCheckout)
    return `Apply the rules with --global, or start ${cli.title} with \`git setup-cli run\`.`;
  const [obstacle] = hasUserHook(cli, snapshot) ? cli.hook.obstacles(snapshot) : [];
  if (obstacle) return obstacle.remedy;
  return `Run \`git setup-cli ${cli.name} --hooks --global\`, or start ${cli.title} at the top of the main checkout.`;
}

function remedyFor(lapses: Lapse[], context: Context): string {
  const { snapshot, items, gone, sync } = context;
  const local = new Set(items.flatMap(({ policy }) => policy.rules.map(ruleKey)));
  if (!lapses.some(({ rule }) => local.has(ruleKey(rule))))
    return 'Run `git setup-cli sync --global`, or change the setting that is in the way.';
  if (snapshot.lacksMainCheckout) return reachRemedy(context);
  if (gone.length > 0) return `Run ${sync}.`;
  return snapshot.cwd === snapshot.root
    ? `Change the setting that is in the way, or run ${sync}.`
    : reachRemedy(context);
}

/** Our hook does not make up for a rule that was taken out of the CLI's own settings, as some ways to start skip it. */
function erasedRules(context: Context, atRoot: () => Audited): Finding[] {
  const { cli, snapshot, items, entries, gone, wanted, placeOf, sync } = context;
  if (!gone[0] || snapshot.lacksMainCheckout) return [];
  const audited = atRoot();
  const isUnloaded = audited.config.rules.some((rule) => rule.skipped?.cause === 'unread' && audited.ours.ofRule(rule));
  const keys = new Set((isUnloaded ? entries : gone).map((entry) => entryKey(cli, entry)));
  const rules = items
    .flatMap((item) => wanted(item) ?? [])
    .flatMap((entry) =>
      entry.rule && entry.rule.effect !== 'allow' && keys.has(entryKey(cli, entry)) ? entry.rule : [],
    );
  const lapses = nativeLapses(distinct(rules, ruleKey), audited);
  if (lapses.length === 0) return [];
  const { name, example } = summary(lapses, snapshot, `no rule of ${cli.title}'s`);
  const detail = `Entries of ours are gone, so ${example}.`;
  return [{ code: 'not-in-force', name, detail, remedy: `Run ${sync}.`, ...placeOf(gone[0]) }];
}

/** No call that we can make up tells what a regular expression, or a rule for one mode, takes from ours. */
function partlyKnownRivals(rules: Rule[], here: Audited): Finding[] {
  if (hookHolds(here)) return [];
  const rivalsOf = rivalFinder(here);
  const pairs = rules.flatMap((rule) =>
    rivalsOf(rule).flatMap(({ native }) => (native.partial && native.agent === undefined ? { rule, native } : [])),
  );
  return distinct(pairs, ({ native }) => native).map(({ rule, native }) => ({
    code: 'rule-lapses',
    name: ruleWithEffect(rule),
    detail: `The ${native.effect} ${native.text} outranks it, and may match some of its calls.`,
    remedy: `Give that rule a lower priority, or run \`git setup-cli ${here.cli.name} --hooks\`.`,
    file: native.file,
    line: native.line(),
  }));
}

/** One finding for all the recorded rules that do not hold where doctor stands. */
export async function notInForce(context: Context, here: Audited, atRoot: () => Audited): Promise<Finding[]> {
  const { cli, snapshot } = context;
  const promised = promisedRules(context);
  if (promised.length === 0) return [];
  const lapses = await lapsesIn(promised, here);
  if (lapses.length === 0) return [...erasedRules(context, atRoot), ...partlyKnownRivals(promised, here)];
  const { name, example } = summary(lapses, snapshot);
  const skipped = here.config.rules.find(
    (rule) => rule.skipped && rule.skipped.cause !== 'untrusted' && here.ours.ofRule(rule),
  );
  const winner = cli.decide(here.config, (lapses[0] as Lapse).call).parts.find(({ rule }) => rule)?.rule;
  const cause = skipped?.skipped?.why ?? (winner && `the ${winner.effect} ${winner.text} decides`);
  const source = skipped ?? winner;
  const detail = `In ${cli.title} started here, ${example}.${cause ? ` ${sentence(cause)}` : ''}`;
  return [
    {
      code: 'not-in-force',
      name,
      detail,
      remedy: remedyFor(lapses, context),
      file: source?.file,
      line: source?.line(),
    },
  ];
}

/** Each other worktree in which the rules do not hold. One rule of each kind stands for the rest. */
export async function uncoveredWorktrees(context: Context, from: (top: string) => Audited): Promise<Finding[]> {
  const { snapshot } = context;
  const others = snapshot.worktrees.filter((top) => top !== snapshot.checkout && top !== snapshot.root);
  const sample = others.length > 0 ? distinct(promisedRules(context), kindOf) : [];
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
