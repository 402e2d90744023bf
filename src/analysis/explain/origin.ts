import { unlessRefused } from '../../basics/errors.ts';
import { once, remembering } from '../../basics/remembering.ts';
import { commandAtRoot } from '../../engine/places.ts';
import { ruleKey, ruleText, ruleWithEffect } from '../../engine/rules/text.ts';
import type { NativeRule } from '../../model/config.ts';
import type { Snapshot } from '../../model/place.ts';
import type { RecordedItem } from '../../model/record.ts';
import type { Rule } from '../../model/rule.ts';
import { bare, namedBy, protectedRules, without } from '../../policy/except.ts';
import { flagOf, TABLES } from '../../policy/item.ts';
import { shellQuote } from '../../text/quote.ts';
import type { AppliedRule } from '../list.ts';
import { ownershipOf } from '../ownership.ts';

/** Where one of our rules came from. */
export interface Origin {
  /** Its item's id. */
  item: string;
  /** The command that takes the rule out. */
  lift: string;
}

/** `git setup-cli CLI FLAGS`, as it must be typed from here. */
export const applyCommand = (cli: string, flags: string, global: boolean, snapshot: Snapshot): string =>
  global ? `git setup-cli ${cli} ${flags} --global` : `${commandAtRoot(snapshot)} ${cli} ${flags}`;

/** What `--except` takes to leave this rule alone out of an item. A protection cannot be left out. */
function exceptionFor(rule: Rule, { id, policy: { rules } }: RecordedItem): string | undefined {
  if (!TABLES.has(id) && !id.startsWith('policy:')) return undefined;
  const spellings = [...(rule.tool === 'shell' ? [bare(rule.pattern)] : []), ruleText(rule), ruleWithEffect(rule)];
  return spellings.find((text) => {
    const named = namedBy(text, rules);
    const isOwnRow = named.length > 0 && named.every(({ effect, standsIn }) => effect === rule.effect && !standsIn);
    return isOwnRow && unlessRefused(() => protectedRules(rules, without(rules, [text]), [text]));
  });
}

export function originFinder(cli: string, snapshot: Snapshot, limits: AppliedRule[]) {
  const ours = once(() => ownershipOf(snapshot));

  /** A rule stays while any of its items wants it. */
  function originOf(meaning: Rule[], holders: Omit<AppliedRule, 'rule'>[]): (Origin & { global: boolean }) | undefined {
    const commands = holders.map(({ item, global }) => {
      const [except] = meaning.flatMap((rule) => exceptionFor(rule, item) ?? []);
      const flags = `${flagOf(item)} ${except === undefined ? '--undo' : `--except ${shellQuote(except)}`}`;
      return applyCommand(cli, flags, global, snapshot);
    });
    const [first] = holders;
    return first && { item: first.item.id, lift: commands.join(' && '), global: first.global };
  }
  return {
    ofNative: remembering((rule: NativeRule): Origin | undefined => {
      const { items = [], global = false } = ours().ofRule(rule) ?? {};
      const holders = (global ? snapshot.userRecord : snapshot.record).items
        .filter((item) => item.cli === cli && items.includes(item.id))
        .map((item) => ({ item, global }));
      const origin = originOf(rule.meaning, holders);
      return origin && { item: origin.item, lift: origin.lift };
    }),
    ofApplied: remembering((rule: Rule) =>
      originOf(
        [rule],
        limits.filter((applied) => ruleKey(applied.rule) === ruleKey(rule)),
      ),
    ),
  };
}
