import { remembering } from '../../basics/remembering.ts';
import type { Rule } from '../../model/rule.ts';
import { isPlain, plainRunsOf } from '../../text/glob.ts';
import { literalIndex } from '../../text/literal-index.ts';
import { ANYWHERE, absoluteGlob, covers, isOpaque, overlaps } from './compare.ts';
import { type Anchors, isPathRule, wildcardsOf } from './matches.ts';

/** Candidates to try for each question, on average. Only rules made to defeat the index come near it. */
const EFFORT = 100;
/** Up to this many rules with one start are simply tried. */
const FEW = 4;

function textOf(rule: Rule, anchors: Anchors): string {
  if (isPathRule(rule)) return `/${absoluteGlob(rule, anchors).join('/')}`;
  return isOpaque(rule) ? rule.pattern : (wildcardsOf(rule).pop() as string);
}

/** Doctor files a command once, and asks about it twice. */
const commandWords = remembering((pattern: string) =>
  textOf({ effect: 'allow', tool: 'shell', pattern }, ANYWHERE).split(' '),
);

function wordsOf(rule: Rule, anchors: Anchors): string[] {
  if (rule.tool === 'shell') return commandWords(rule.pattern);
  return isPathRule(rule) ? absoluteGlob(rule, anchors) : [textOf(rule, anchors)];
}

/** Text that each rule that this one covers must hold. */
const literalsOf = (rule: Rule, anchors: Anchors): string[] =>
  isPathRule(rule) ? rule.pattern.split('/').flatMap(plainRunsOf) : textOf(rule, anchors).split('*');

/** The rules that start with the same plain words or folders, such as `git push *` and `git push -* origin`. */
interface Branch {
  positions: number[];
  below: Map<string, Branch> | undefined;
  search: ((text: string) => number[]) | undefined;
}

const newBranch = (): Branch => ({ positions: [], below: undefined, search: undefined });

function branchFor(word: string, parent: Branch): Branch {
  parent.below ??= new Map();
  let branch = parent.below.get(word);
  if (!branch) {
    branch = newBranch();
    parent.below.set(word, branch);
  }
  return branch;
}

/** Gives the items, in order, whose rule covers another. Among thousands made to look alike, it may miss some. */
export function coverFinder<T>(
  items: readonly T[],
  ruleOf: (item: T) => Rule,
  anchors = ANYWHERE,
): (narrow: Rule) => T[] {
  const rules = items.map(ruleOf);
  const top = newBranch();
  rules.forEach((rule, position) => {
    const words = wordsOf(rule, anchors);
    let branch = branchFor(rule.tool, top);
    for (let at = 0; at < words.length && isPlain(words[at] as string); at++)
      branch = branchFor(words[at] as string, branch);
    branch.positions.push(position);
  });

  function candidatesIn(branch: Branch, narrow: Rule): number[] {
    if (branch.positions.length <= FEW) return branch.positions;
    branch.search ??= literalIndex(branch.positions, (position) => literalsOf(rules[position] as Rule, anchors));
    return branch.search(textOf(narrow, anchors));
  }

  let effort = EFFORT * 1000;
  return (narrow) => {
    effort += EFFORT;
    let branch = top.below?.get(narrow.tool);
    if (!branch || effort < 0) return [];
    const words = wordsOf(narrow, anchors);
    const found: number[] = [];
    for (let at = 0; branch; branch = branch.below?.get(words[at++] as string)) {
      if (branch.positions.length === 0) continue;
      for (const position of candidatesIn(branch, narrow)) {
        effort--;
        if (rules[position] === narrow || covers(rules[position] as Rule, narrow, anchors)) found.push(position);
      }
    }
    if (found.length > 1) found.sort((a, b) => a - b);
    return found.map((position) => items[position] as T);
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
