import { TABLES } from '../../../policy/item.ts';
import { withProtections } from '../../../policy/protect.ts';
import type { Rule } from '../../../policy/rule.ts';
import { canonical } from '../rule.ts';
import { translatePermissions } from '../translate.ts';
import type { Survey, Surveyed } from './survey.ts';

/** A test of whether a rule is among the entries for some rules of ours, which are spelled out only if it is asked. */
function among(rulesOf: (survey: Survey) => Rule[]): (rule: Surveyed, survey: Survey) => boolean {
  const spelled = new WeakMap<Survey, Set<string>>();
  return ({ list, text }, survey) => {
    let rows = spelled.get(survey);
    if (!rows) {
      const policy = { rules: rulesOf(survey), directories: [] };
      const { entries } = translatePermissions(policy, survey.snapshot);
      rows = new Set(entries.map(({ path, value }) => `${path[1]} ${canonical(String(value))}`));
      spelled.set(survey, rows);
    }
    return rows.has(`${list} ${canonical(text)}`);
  };
}

export const isTableRow = among(() => withProtections([...TABLES.values()].flatMap((table) => table.rules())));

/** The user may have held it before the apply, so that it is not recorded. Without it, the item would be incomplete. */
export const isWantedRow = among(({ snapshot }) =>
  snapshot.record.items.flatMap(({ cli, policy }) => (cli === 'claude' ? policy.rules : [])),
);
