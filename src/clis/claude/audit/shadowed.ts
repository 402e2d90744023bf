import type { Finding } from '../../../model/finding.ts';
import type { Effect } from '../../../model/rule.ts';
import { sentence } from '../../../text/quote.ts';
import { type Stopper, stopperOf } from './cover.ts';
import { isTableRow } from './own-rows.ts';
import { COMPOUND, wholeLine } from './shape.ts';
import { cite, findingAt, removing, type Survey, type Surveyed } from './survey.ts';

const isOurs = (rule: Surveyed, survey: Survey): boolean => rule.items !== undefined || isTableRow(rule, survey);

export function shadowedAllows(survey: Survey, anyStopper: Stopper): Finding[] {
  // The plan has already named each allow of ours that another rule of ours beats.
  const theirStopper = stopperOf({ ...survey, live: survey.live.filter(({ items }) => !items) });
  return survey.live.flatMap((rule) => {
    const stopper = rule.items ? theirStopper : anyStopper;
    const { list, tool, specifier } = rule;
    if (list !== 'allow' || specifier?.startsWith('!')) return [];
    // What cannot be read cannot be edited.
    const asRead = tool === 'Edit' &&
      specifier && { ...rule, tool: 'Read', text: `Read${rule.text.slice(tool.length)}` };
    // An allow for a whole line beats an ask on one of its commands.
    const lists: Effect[] = COMPOUND.test(rule.text) && wholeLine(rule) ? ['deny'] : ['deny', 'ask'];
    const winner = stopper(rule, lists) ?? (asRead && stopper(asRead, ['deny']));
    if (!winner || (isOurs(rule, survey) && isOurs(winner, survey))) return [];
    const detail = `The ${winner.list} ${cite(winner, rule)} always beats this allow.`;
    const remedy = `${removing(rule, survey, false)}, or narrow the ${winner.list}`;
    return findingAt(rule, 'rule-shadowed', detail, sentence(remedy));
  });
}
