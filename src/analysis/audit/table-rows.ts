import { joined, oncePer } from '../../basics/collections.ts';
import { once, remembering } from '../../basics/remembering.ts';
import { entryFinder } from '../../documents/entry-finder.ts';
import { isPathRule } from '../../engine/rules/matches.ts';
import type { NativeRule } from '../../model/config.ts';
import type { Effect, Rule } from '../../model/rule.ts';
import { TABLES } from '../../policy/item.ts';
import { withProtections } from '../../policy/protect.ts';
import { type Audited, outcomesOf } from './audited.ts';

type Test = (rule: NativeRule, audited: Audited) => boolean;

/** A test of whether we would write a rule for one of some neutral rules. They are spelled out when it is first asked. */
function writtenFor(rulesOf: (audited: Audited, effect: Effect) => Rule[]): Test {
  const finderOf = oncePer((audited: Audited) =>
    remembering((effect: Effect) => {
      const rules = rulesOf(audited, effect).filter((rule) => rule.effect === effect);
      return entryFinder(
        outcomesOf(audited, rules).flatMap(({ entries }) => entries),
        audited.cli.canonical,
      );
    }),
  );
  return ({ effect, address }, audited) => address !== undefined && finderOf(audited)(effect)(address) !== undefined;
}

const tableRules = once(() => joined(Array.from(TABLES.values(), (table) => table.rules())));

const isPlainRow = writtenFor((_, effect) =>
  effect === 'allow' ? tableRules() : withProtections(tableRules().filter((rule) => rule.effect !== 'allow')),
);
/** With the edit deny that comes with the grant of `.git-paw/scripts/broker.sh`. Finding these parses every allow. */
const isRowOrProtection = writtenFor(() => withProtections(tableRules()));

/** A row of a preset or of the allowlist, typed in by hand or written by git-paw. */
export const isTableRow: Test = (rule, audited) =>
  (rule.effect === 'deny' && rule.meaning.some(isPathRule) ? isRowOrProtection : isPlainRow)(rule, audited);

/** The user may have held it before the apply, so that it is not recorded. Without it, the item would be incomplete. */
export const isWantedRow = writtenFor(({ cli, snapshot }) =>
  snapshot.record.items.flatMap((item) => (item.cli === cli.name ? item.policy.rules : [])),
);
