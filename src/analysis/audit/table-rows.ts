import type { NativeRule } from '../../model/config.ts';
import type { Effect, Rule } from '../../model/rule.ts';
import { TABLES } from '../../policy/item.ts';
import { withProtections } from '../../policy/protect.ts';
import { addressKey } from '../ownership.ts';
import { type Audited, outcomesOf } from './audited.ts';

type Test = (rule: NativeRule, audited: Audited) => boolean;

/** A test of whether we would write a rule for some rules of ours. They are spelled out only when it is first asked. */
function among(rulesOf: (audited: Audited, effect: Effect) => Rule[]): Test {
  const spelled = new WeakMap<Audited, Partial<Record<Effect, Set<string>>>>();
  return ({ effect, address }, audited) => {
    if (!address) return false;
    const { canonical } = audited.cli;
    const keyOf: typeof addressKey = (entry) =>
      addressKey(canonical && typeof entry.value === 'string' ? { ...entry, value: canonical(entry.value) } : entry);
    const byEffect = spelled.get(audited) ?? {};
    spelled.set(audited, byEffect);
    byEffect[effect] ??= new Set(
      outcomesOf(audited, rulesOf(audited, effect)).flatMap(({ entries }) => entries.map(keyOf)),
    );
    return byEffect[effect].has(keyOf(address));
  };
}

/** Typed in by hand, or written by git-paw. */
export const isTableRow = among((_, effect) => {
  const rules = [...TABLES.values()].flatMap((table) => table.rules());
  return (effect === 'allow' ? rules : withProtections(rules)).filter((rule) => rule.effect === effect);
});

/** The user may have held it before the apply, so that it is not recorded. Without it, the item would be incomplete. */
export const isWantedRow = among(({ cli, snapshot }, effect) =>
  snapshot.record.items
    .flatMap((item) => (item.cli === cli.name ? item.policy.rules : []))
    .filter((rule) => rule.effect === effect),
);
