import { groupBy } from '../../basics/collections.ts';
import type { Removal, WrittenCli } from '../../clis/cli.ts';
import { covers } from '../../engine/rules/compare.ts';
import { ruleText } from '../../engine/rules/text.ts';
import { grantedScripts } from '../../engine/scripts.ts';
import type { NativeRule } from '../../model/config.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import type { Grant } from '../learn/grant.ts';
import { readProject } from '../learn/project.ts';
import { isGrant, type Proposer, proposerFor } from '../learn/proposer.ts';
import { vetoesOf } from '../learn/vetoes.ts';
import { auditedAtRoot } from './audited.ts';
import { needlessIn, removalOf } from './prune.ts';
import { unsafeIn } from './unsafe.ts';
import { isPrunable } from './wording.ts';

/** One thing for the user to tick. No rule is in two of them, or among those that `prunable` gives. */
export interface Cleanup {
  kind: 'one-off' | 'blanket' | 'family';
  /** The rule that would go, or for a family the rule that would come. */
  text: string;
  reason: string;
  removals: Removal[];
  /** For a family: the allow that takes its place. It grants more, so it needs consent as any allow does. */
  add?: Rule;
  /** They take what is risky back out of `add`. */
  asks?: Rule[];
}

const SMALLEST_FAMILY = 3;

/** What ties a whole command line to one occasion. */
const OCCASIONS: [RegExp, string][] = [
  [/\n|<</, 'holds a script or a long text'],
  [/["'][^"']*\s[^"']*["']/, 'holds one message, query or snippet'],
  [/(?:^|[\s="'])(?:\/(?:private\/)?tmp|\/var\/folders)\//, 'names a temporary file'],
  [/\b(?=[a-f]*\d)[\da-f]{7,}\b|\s#?\d{3,}(?:\s|$)/, 'names one id'],
  [/(?:^|[\s="'])(?:\/(?!dev\/null)\w[^\s/]*\/|[A-Za-z]:\\)|:\/\/[^\s/]+\/\S/, 'names one absolute path or URL'],
  [/&&|\|| ?; /, 'is one whole line of several commands'],
  [/.{100}/s, 'is too long to come up again'],
];

const commandOf = ({ meaning: [rule, ...more] }: NativeRule): Rule | undefined =>
  rule?.tool === 'shell' && rule.pattern !== '' && more.length === 0 ? rule : undefined;

/** The prefix rule that `--learn` would propose for an exact command. A script is left to `--learn`, which protects it. */
function familyOf(native: NativeRule, proposer: Proposer): Grant | undefined {
  const rule = commandOf(native);
  const grant = rule && !rule.pattern.includes('*') ? proposer.forCommand(rule.pattern, true) : undefined;
  if (!rule || !isGrant(grant) || grant.alreadyFree || grant.outside) return undefined;
  const { pattern } = grant.rule;
  const isPrefix = pattern.endsWith(' *') && covers(grant.rule, rule) && grantedScripts(pattern).scripts.length === 0;
  return isPrefix ? grant : undefined;
}

/** What `--prune` offers beyond what it does unasked. */
export function cleanups(cli: WrittenCli, snapshot: Snapshot): Cleanup[] {
  const audited = auditedAtRoot(cli, snapshot);
  const unsafe = unsafeIn(audited);
  const needless = needlessIn(audited, unsafe);
  const rules = audited.live.filter((rule) => isPrunable(rule, audited) && !needless.has(rule));
  const removing = (kind: Cleanup['kind'], rule: NativeRule, reason: string | undefined): Cleanup[] =>
    reason ? [{ kind, text: rule.text, reason, removals: [removalOf(rule, reason, audited)] }] : [];

  const inForce = audited.live.flatMap(({ meaning }) => meaning);
  const proposer = proposerFor(readProject(snapshot), [], vetoesOf([], inForce, snapshot));
  const families = [...groupBy(rules, (rule) => familyOf(rule, proposer))].flatMap(([grant, members]) =>
    grant && members.length >= SMALLEST_FAMILY ? { grant, members } : [],
  );
  const inFamily = new Set(families.flatMap(({ members }) => members));
  return [
    ...rules.flatMap((rule) => removing('blanket', rule, unsafe.blanket.get(rule))),
    ...families.map(({ grant: { rule: add, asks }, members }): Cleanup => {
      const reason = `in place of ${members.length} exact rules`;
      const removals = members.map((rule) => removalOf(rule, `replaced by ${ruleText(add)}`, audited));
      return { kind: 'family', text: ruleText(add), reason, removals, add, asks };
    }),
    ...rules.flatMap((rule) => {
      // `x:*` is how a whole line is often saved too.
      const line = commandOf(rule)?.pattern.replace(/ \*$/, '');
      const isLine =
        line !== undefined && !inFamily.has(rule) && !unsafe.blanket.has(rule) && (rule.partial || !line.includes('*'));
      return removing('one-off', rule, isLine ? OCCASIONS.find(([sign]) => sign.test(line))?.[1] : undefined);
    }),
  ];
}
