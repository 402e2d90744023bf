import type { Snapshot } from '../../../model/place.ts';
import { contextOf } from '../match/context.ts';
import { decide } from '../match/decide.ts';
import { ruleSet } from '../match/rule-set.ts';
import { isSetAside } from '../match/set-aside.ts';
import { wholeLine } from './shape.ts';
import type { Surveyed } from './survey.ts';

/**
 * Whether a Bash allow that matches all that another does also grants it. A rule that spells out a whole line grants
 * what no wildcard does, such as `find . -delete` or `$(...)`.
 */
export function grantsAsMuch(cover: Surveyed, rule: Surveyed, place: Snapshot): boolean {
  // A classifier's mode drops such a grant and keeps the narrow one. `npm run *` is too common a cover to pass over.
  if (isSetAside(cover) && !isSetAside(rule) && !/^(?:npm|pnpm|yarn) run\b/.test(cover.specifier ?? '')) return false;
  const line = wholeLine(rule);
  if (line === undefined) return true;
  const context = { ...contextOf([], place, 'default', ruleSet([cover], place)), guardsReads: true };
  return decide({ tool: 'shell', input: line }, context).verdict === 'allow';
}
