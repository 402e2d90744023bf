import { distinct } from '../../basics/collections.ts';
import type { WrittenCli } from '../../clis/cli.ts';
import { locate } from '../../engine/places.ts';
import { examplesOf } from '../../engine/rules/examples.ts';
import { anchorsOf, isPathRule } from '../../engine/rules/matches.ts';
import { ruleKey } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import type { NotEnforced } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import { holdsSecret } from '../../text/secrets.ts';
import { type Audited, auditedAtRoot, deciderFor, isInProject, outcomesOf } from './audited.ts';
import { type Gap, gapsOf } from './gaps.ts';
import { withEntries } from './what-if.ts';

/** The rules that close a gap, or why there are none. */
type Repair = { rules: Rule[]; needsTrackedFile?: boolean } | { why: string };

function proposal({ rule, missing, spellings }: Gap, audited: Audited): Repair {
  const { cli, snapshot, targets } = audited;
  if (missing.length === 0) return { why: 'it has no one clear spelling' };
  if (rule.agent !== undefined && rule.partial) return { why: 'it is for one agent only' };
  if (holdsSecret(rule.text)) return { why: 'a copy would put its secret in one more file' };
  if (snapshot.scope === 'global' && isInProject(rule)) return { why: 'it is for this repository only' };
  const reason = `what ${rule.text} means${targets.has(rule.file) ? '' : ` in the ${rule.scope} settings`}`;
  const native = spellings?.map((pattern): Rule => ({ effect: rule.effect, tool: 'native', cli: cli.name, pattern }));
  // A path may start at the folder of its file, so its spelling cannot move between a project and the user.
  const canMove = isInProject(rule) === (snapshot.scope === 'repository') || !missing.some(isPathRule);
  const isWritable = native && canMove && outcomesOf(audited, native).some(({ status }) => status === 'native');
  return { rules: (isWritable ? native : missing).map((one) => ({ ...one, reason })) };
}

/** A repair counts only if the CLI's own matcher, with it written, stops what the rule means to. */
export function repairsFor(gaps: Gap[], audited: Audited): Map<Gap, Repair> {
  const { cli, snapshot } = audited;
  const repairs = new Map(gaps.map((gap) => [gap, proposal(gap, audited)]));
  const rules = [...repairs.values()].flatMap((repair) => ('rules' in repair ? repair.rules : []));
  if (rules.length === 0) return repairs;
  const writing = cli.write({ rules: distinct(rules, ruleKey), directories: [] }, snapshot);
  const entries = [...writing.settings, ...writing.outcomes.flatMap((outcome) => outcome.entries)];
  const decide = deciderFor(cli, withEntries(snapshot, distinct(entries)));
  const needsTrackedFile = entries.some(({ file }) => snapshot.tracked.has(locate(snapshot, file)));
  for (const [gap, repair] of repairs) {
    if (!('rules' in repair)) continue;
    repair.needsTrackedFile = needsTrackedFile;
    const unstopped = gap.missing
      .flatMap((rule) => examplesOf(rule, anchorsOf(snapshot)))
      .find((call) => !['deny', gap.rule.effect].includes(decide(call).verdict));
    if (unstopped) repairs.set(gap, { why: `no rule that we can write makes ${cli.title} stop ${unstopped.input}` });
  }
  return repairs;
}

/** The working form of each dead or too narrow ask and deny, and those that have none. */
export function repairs(cli: WrittenCli, snapshot: Snapshot): { rules: Rule[]; skipped: NotEnforced[] } {
  const audited = auditedAtRoot(cli, snapshot);
  const found = [...repairsFor(gapsOf(audited), audited)];
  const rules = found.flatMap(([, repair]) => ('rules' in repair ? repair.rules : []));
  return {
    rules: distinct(rules, ruleKey),
    skipped: found.flatMap(([{ rule }, repair]) =>
      'why' in repair
        ? { rule: `${rule.effect} ${rule.text}`, effect: rule.effect, reason: `not repaired: ${repair.why}` }
        : [],
    ),
  };
}
