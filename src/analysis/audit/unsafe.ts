import type { WrittenCli } from '../../clis/cli.ts';
import type { NativeRule } from '../../model/config.ts';
import { type Finding, findingAt } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { sentence } from '../../text/quote.ts';
import { holdsSecret } from '../../text/secrets.ts';
import { type Audited, auditedAtRoot } from './audited.ts';
import { blanketOf } from './blanket.ts';
import { destructiveFinder } from './destructive.ts';
import { withheldFinder } from './withheld.ts';
import { noPrompt, removing, someOf } from './wording.ts';

/** The rules that doctor tells the user to remove. None may be the reason why another rule is redundant. */
export interface Unsafe {
  secret: Set<NativeRule>;
  /** With what each opens up. */
  blanket: Map<NativeRule, string>;
  destructive: Map<NativeRule, string>;
  withheld: Map<NativeRule, string[]>;
}

export const secretsAmong = (rules: NativeRule[]): Set<NativeRule> =>
  new Set(rules.filter(({ text }) => holdsSecret(text)));

export function unsafeIn(audited: Audited): Unsafe {
  const { config, live, snapshot } = audited;
  const secret = secretsAmong(config.rules);
  const unsafe: Unsafe = { secret, blanket: new Map(), destructive: new Map(), withheld: new Map() };
  const [withheldBy, destructionBy] = [withheldFinder(snapshot), destructiveFinder(audited)];
  for (const rule of live) {
    if (rule.effect !== 'allow' || rule.partial) continue;
    const blanket = blanketOf(rule);
    const destruction = blanket ? undefined : destructionBy(rule);
    const withheld = rule.meaning.flatMap(withheldBy);
    if (blanket) unsafe.blanket.set(rule, blanket);
    if (destruction) unsafe.destructive.set(rule, destruction);
    if (withheld.length > 0) unsafe.withheld.set(rule, [...new Set(withheld)]);
  }
  return unsafe;
}

/** Of Codex's `[["cat", "awk", "ls"]]`, only `awk` is at fault. */
function wideAlternative({ meaning }: NativeRule): string {
  if (meaning.some(({ pattern }) => pattern === '')) return '';
  const wide = meaning.filter((rule) => blanketOf({ meaning: [rule] }));
  return wide.length < meaning.length ? `, through ${someOf(wide.map(({ pattern }) => `\`${pattern}\``))}` : '';
}

export function unsafeGrants({ blanket, destructive, withheld }: Unsafe, audited: Audited): Finding[] {
  const byName = (rule: NativeRule): string =>
    audited.cli.revoking?.(audited.config, rule) ??
    sentence(`${removing(rule, audited, false)}, and allow only what you need by name`);
  return [
    ...Array.from(blanket, ([rule, reason]) =>
      findingAt(
        rule,
        'blanket-grant',
        `It ${reason} with ${noPrompt(rule, audited)}${wideAlternative(rule)}.`,
        byName(rule),
      ),
    ),
    ...Array.from(destructive, ([rule, what]) =>
      findingAt(rule, 'destructive-grant', `With ${noPrompt(rule, audited)}, it ${what}.`, byName(rule)),
    ),
    ...Array.from(withheld, ([rule, subcommands]) => {
      const detail = `It covers what --allowlist withholds: ${someOf(subcommands)}.`;
      return findingAt(rule, 'withheld-grant', detail, sentence(removing(rule, audited, !blanket.has(rule))));
    }),
  ];
}

export function unsafeGrantsAtRoot(cli: WrittenCli, snapshot: Snapshot): Finding[] {
  const audited = auditedAtRoot(cli, snapshot);
  return unsafeGrants(unsafeIn(audited), audited);
}
