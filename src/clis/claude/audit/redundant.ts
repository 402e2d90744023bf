import type { Finding } from '../../../model/finding.ts';
import { EFFECTS } from '../../../model/rule.ts';
import { sentence } from '../../../text/quote.ts';
import { type Layer, setting } from '../layers.ts';
import { canonical } from '../rule.ts';
import { blanketOf } from './blanket.ts';
import { coverFinder } from './cover.ts';
import { isTableRow, isWantedRow } from './own-rows.ts';
import { cite, findingAt, removing, type Survey, type Surveyed } from './survey.ts';
import { prefixSpelling } from './too-narrow.ts';
import type { Unsafe } from './unsafe.ts';

/** A shared file is not read from a subfolder, and teammates have neither your local file nor your user file. */
const reaches = (cover: Layer, covered: Layer): boolean =>
  cover === covered || (covered.scope === 'local' && (cover.scope === 'user' || cover.scope === 'managed'));

/** Our tables overlap on purpose, and a repaired rule stays beside its working spelling. */
function overlapsOnPurpose(rule: Surveyed, cover: Surveyed, survey: Survey): boolean {
  if (rule.layer === cover.layer && canonical(rule.text) === canonical(cover.text)) return false;
  if (rule.list !== 'allow')
    return prefixSpelling(rule) !== undefined || isTableRow(rule, survey) || isWantedRow(rule, survey);
  return isWantedRow(rule, survey) || (isTableRow(rule, survey) && isTableRow(cover, survey));
}

/** Plain words for a program that Claude Code has no checks of its own for. They need no shell parser. */
const ORDINARY =
  /^(?!.*\/proc\/)(?:npm|pnpm|yarn|make|cargo|go|pytest|git|gh|docker)(?: [\w./-][\w./:=@,+-]*| "[\w .,:/-]+")*(?::\*| \*)?$/;

/** Whether an allow that matches all that another does also grants it. */
async function grants(cover: Surveyed, rule: Surveyed, { layers, snapshot }: Survey): Promise<boolean> {
  // The sandbox takes its list of hosts from the rules that name one.
  if (rule.tool === 'WebFetch') return cover.specifier !== undefined || !setting(layers, ['sandbox']);
  if (rule.tool !== 'Bash' || cover.text === rule.text) return true;
  if ([cover, rule].every(({ specifier = '' }) => ORDINARY.test(specifier))) return true;
  return (await import('./grants-as-much.ts')).grantsAsMuch(cover, rule, snapshot);
}

/** Each rule that could go without changing a verdict, with a rule that covers it and that stays. */
export async function redundantIn(survey: Survey, { secret, withheld }: Unsafe): Promise<Map<Surveyed, Surveyed>> {
  const covered = new Map<Surveyed, Surveyed>();
  for (const list of EFFECTS) {
    const rules = survey.live.filter(
      (rule) => rule.list === list && !rule.items && !secret.has(rule) && !withheld.has(rule),
    );
    const coversOf = coverFinder(rules, survey.snapshot.home);
    // From the end, so that of two equal rules the first stays.
    for (const rule of rules.toReversed()) {
      for (const cover of coversOf(rule)) {
        if (cover === rule || covered.has(cover) || !reaches(cover.layer, rule.layer)) continue;
        if (list === 'allow' && blanketOf(rule)) break;
        if (overlapsOnPurpose(rule, cover, survey)) continue;
        if (list === 'allow' && !(await grants(cover, rule, survey))) continue;
        covered.set(rule, cover);
        break;
      }
    }
  }
  // A cover may have gone since, in favour of a wider one. Those that went last come first.
  const found = [...covered.keys()].reverse();
  for (const rule of found) {
    const cover = covered.get(rule) ?? rule;
    covered.set(rule, covered.get(cover) ?? cover);
  }
  return new Map(found.map((rule) => [rule, covered.get(rule) ?? rule]));
}

export const redundantRules = async (survey: Survey, unsafe: Unsafe): Promise<Finding[]> =>
  Array.from(await redundantIn(survey, unsafe), ([rule, cover]) =>
    findingAt(rule, 'rule-redundant', `${cite(cover, rule)} already covers it.`, sentence(removing(rule, survey))),
  );
