import { groupBy } from '../../basics/collections.ts';
import { remembering } from '../../basics/remembering.ts';
import type { Rule } from '../../model/rule.ts';
import { literalIndex } from '../../text/literal-index.ts';
import { ANYWHERE, absoluteGlob, covers, isOpaque, overlaps } from './compare.ts';
import { type Anchors, isPathRule, wildcardsOf } from './matches.ts';

/** Candidates to try for each question, on average. Only rules made to defeat the index come near it. */
const EFFORT = 100;

function textOf(rule: Rule, anchors: Anchors): string {
  if (isPathRule(rule)) return `/${absoluteGlob(rule, anchors).join('/')}`;
  return isOpaque(rule) ? rule.pattern : (wildcardsOf(rule).at(-1) ?? '');
}

/** Text that each rule that this one covers must hold. */
function literalsOf(rule: Rule, anchors: Anchors): string[] {
  if (!isPathRule(rule)) return textOf(rule, anchors).split('*');
  return rule.pattern.split('/').flatMap((name) => name.split(/[[\\]/, 1)[0]?.split(/[*?]/) ?? []);
}

/** Gives the items, in order, whose rule covers another. Among thousands made to look alike, it may miss some. */
export function coverFinder<T>(
  items: readonly T[],
  ruleOf: (item: T) => Rule,
  anchors = ANYWHERE,
): (narrow: Rule) => T[] {
  const byTool = groupBy(items, (item) => ruleOf(item).tool);
  const indexFor = remembering((sameTool: T[]) => literalIndex(sameTool, (item) => literalsOf(ruleOf(item), anchors)));
  let effort = EFFORT * 1000;
  return (narrow) => {
    const sameTool = byTool.get(narrow.tool);
    effort += EFFORT;
    if (!sameTool || effort < 0) return [];
    const candidates = indexFor(sameTool)(textOf(narrow, anchors));

    effort -= candidates.length;
    return candidates.filter((item) => ruleOf(item) === narrow || covers(ruleOf(item), narrow, anchors));
  };
}

/** Gives all the items, in order, whose rule overlaps another. It compares only those that start alike. */
export function overlapFinder<T>(
  items: readonly T[],
  ruleOf: (item: T) => Rule,
  anchors = ANYWHERE,
): (rule: Rule) => T[] {
  const startOf = (rule: Rule): string => textOf(rule, anchors).split(/[*?[\\]/, 1)[0] ?? '';
  const starts = items.map((item) => startOf(ruleOf(item)));
  return (rule) => {
    const start = startOf(rule);
    const startsAlike = (other = ''): boolean => other.startsWith(start) || start.startsWith(other);
    return items.filter((item, index) => startsAlike(starts[index]) && overlaps(ruleOf(item), rule, anchors));
  };
}

/** Gives the deny, or else the ask, that always beats an allow. */
export function shadowFinder(rules: readonly Rule[], anchors = ANYWHERE): (allow: Rule) => Rule | undefined {
  const stricter = ['deny', 'ask'].flatMap((effect) => rules.filter((rule) => rule.effect === effect));
  const covering = coverFinder(stricter, (rule) => rule, anchors);
  return (allow) => covering(allow)[0];
}
