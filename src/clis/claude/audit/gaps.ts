import type { Finding } from '../../../model/finding.ts';
import { sentence } from '../../../text/quote.ts';
import { holdsSecret } from '../../../text/secrets.ts';
import { parseRule } from '../rule.ts';
import { blanketOf } from './blanket.ts';
import type { Stopper } from './cover.ts';
import { findingAt, removing, type Survey, type Surveyed, seenFromRoot } from './survey.ts';
import { prefixSpelling } from './too-narrow.ts';

/** An ask or deny that does not do what it says. */
export interface Gap {
  rule: Surveyed;
  /** The working spellings that are not in force. Absent if there is no clear one. */
  missing?: string[];
}

/** Every dead or too narrow ask and deny whose working spelling is not in force. */
export function gapsOf({ dead, live }: Survey, stopper: Stopper): Gap[] {
  return [...dead, ...live].flatMap((rule): Gap | [] => {
    const { list, layer, death } = rule;
    if (list === 'allow' || rule.items || !(death || prefixSpelling(rule))) return [];
    const missing = (death ? death.spellings : [rule.text])
      ?.map((text) => prefixSpelling(parseRule(text)) ?? text)
      .filter(
        (text) => !stopper({ ...parseRule(text), text, list, layer }, list === 'ask' ? ['deny', 'ask'] : ['deny']),
      );
    return missing?.length === 0 ? [] : { rule, missing };
  });
}

/** Copying a secret would put it in one more file, and in the record. */
export const isRepairable = ({ rule, missing }: Gap): boolean =>
  missing !== undefined && ![rule.text, ...missing].some(holdsSecret);

const listed = (spellings: string[]): string => spellings.join(' and ');

export function gapFindings(survey: Survey, stopper: Stopper): Finding[] {
  return gapsOf(survey, stopper).map((gap) => {
    const { rule, missing } = gap;
    const repair =
      isRepairable(gap) && seenFromRoot(rule.layer, survey.snapshot) ? ', or run `git setup-cli claude --repair`' : '';
    const remedy = missing ? `Write it as ${listed(missing)}${repair}.` : 'Rewrite it, or remove it.';
    return rule.death
      ? findingAt(rule, 'rule-dead', `This ${rule.list} stops nothing: ${rule.death.why}.`, remedy)
      : findingAt(rule, 'rule-too-narrow', `This ${rule.list} misses the same command with any argument.`, remedy);
  });
}

export const deadAllows = (survey: Survey): Finding[] =>
  survey.dead
    .filter(({ list }) => list === 'allow')
    .map((rule) => {
      const { why, spellings = [] } = rule.death ?? {};
      const blanket = spellings.some((text) => blanketOf(parseRule(text)));
      const rewrite = blanket
        ? `write it as ${listed(spellings)} if you mean a blanket grant`
        : `write it as ${listed(spellings)}`;
      const remedy = spellings.length > 0 ? `${rewrite}, or ${removing(rule, survey)}` : removing(rule, survey);
      return findingAt(rule, 'rule-dead', `This allow grants nothing: ${why}.`, sentence(remedy));
    });
