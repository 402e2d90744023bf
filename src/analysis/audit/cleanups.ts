import { groupBy } from '../../basics/collections.ts';
import type { Removal, WrittenCli } from '../../clis/cli.ts';
import { actionsGrantedBy } from '../../engine/actions/granted.ts';
import { blanketReason } from '../../engine/blanket.ts';
import { effectsOf } from '../../engine/effects/index.ts';
import { describeCommand } from '../../engine/programs/describe.ts';
import { covers } from '../../engine/rules/compare.ts';
import { ruleText } from '../../engine/rules/text.ts';
import { grantedScripts } from '../../engine/scripts.ts';
import type { NativeRule } from '../../model/config.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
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

/** The prefix rule for an exact command, if that names a subcommand and hands over no code, script or action. */
function safePrefix(rule: Rule, { cwd, home }: Snapshot): string | undefined {
  const [run] = effectsOf(rule.pattern, { cwd, home }).runs;
  const { launcher, command } = describeCommand(run?.words ?? []);
  const prefix: Rule = { ...rule, pattern: [...launcher, ...command, '*'].join(' ') };
  if (launcher.length + command.length < 2 || !covers(prefix, rule)) return undefined;
  const { scripts, unclear } = grantedScripts(prefix.pattern);
  const isRisky = blanketReason(prefix) || unclear || scripts.length + actionsGrantedBy(prefix.pattern).length > 0;
  return isRisky ? undefined : prefix.pattern;
}

/** What `--prune` offers beyond what it does unasked. */
export function cleanups(cli: WrittenCli, snapshot: Snapshot): Cleanup[] {
  const audited = auditedAtRoot(cli, snapshot);
  const unsafe = unsafeIn(audited);
  const needless = needlessIn(audited, unsafe);
  const rules = audited.live.filter((rule) => isPrunable(rule, audited) && !needless.has(rule));
  const removing = (kind: Cleanup['kind'], rule: NativeRule, reason: string | undefined): Cleanup[] =>
    reason ? [{ kind, text: rule.text, reason, removals: [removalOf(rule, reason, audited)] }] : [];

  const byPrefix = groupBy(rules, (rule) => {
    const command = commandOf(rule);
    return command && !command.pattern.includes('*') ? safePrefix(command, snapshot) : undefined;
  });
  const families = [...byPrefix].flatMap(([pattern, members]) =>
    pattern !== undefined && members.length >= SMALLEST_FAMILY ? { pattern, members } : [],
  );
  const inFamily = new Set(families.flatMap(({ members }) => members));
  return [
    ...rules.flatMap((rule) => removing('blanket', rule, unsafe.blanket.get(rule))),
    ...families.map(({ pattern, members }): Cleanup => {
      const reason = `in place of ${members.length} exact rules`;
      const add: Rule = { effect: 'allow', tool: 'shell', pattern, reason };
      const removals = members.map((rule) => removalOf(rule, `replaced by ${ruleText(add)}`, audited));
      return { kind: 'family', text: ruleText(add), reason, removals, add };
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
