import type { Effect, Rule } from '../../../model/rule.ts';
import { TABLES } from '../../../policy/item.ts';
import { withProtections } from '../../../policy/protect.ts';
import { canonical } from '../rule.ts';
import { translatePermissions } from '../translate.ts';
import type { Survey, Surveyed } from './survey.ts';

/** A test of whether a rule is among the entries for some rules of ours. A list is spelled out only if it is asked about. */
function among(rulesOf: (survey: Survey, list: Effect) => Rule[]): (rule: Surveyed, survey: Survey) => boolean {
  const spelled = new WeakMap<Survey, Partial<Record<Effect, Set<string>>>>();
  return ({ list, text }, survey) => {
    const lists = spelled.get(survey) ?? {};
    if (!lists[list]) {
      const rules = rulesOf(survey, list).filter(({ effect }) => effect === list);
      const { entries } = translatePermissions({ rules, directories: [] }, survey.snapshot);
      lists[list] = new Set(entries.map(({ value }) => canonical(String(value))));
      spelled.set(survey, lists);
    }
    return lists[list].has(canonical(text));
  };
}

export const isTableRow = among((_, list) => {
  const rules = [...TABLES.values()].flatMap((table) => table.rules());
  return list === 'allow' ? rules : withProtections(rules);
});

/** The user may have held it before the apply, so that it is not recorded. Without it, the item would be incomplete. */
export const isWantedRow = among(({ snapshot }) =>
  snapshot.record.items.flatMap(({ cli, policy }) => (cli === 'claude' ? policy.rules : [])),
);
