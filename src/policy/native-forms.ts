import { ACTIONS, HAVE_DRY_RUNS, isAction, isLifted } from '../engine/actions/table.ts';
import type { Effect, Rule } from '../model/rule.ts';
import { gitOptionAsks } from './protect.ts';
/**
 * The rules that stand for one in a CLI's own settings. Most stand for themselves. An action has its plain spellings,
 * and where no hook tells the rest apart, an ask on each unclear one. No CLI can spare a path, so such a rule has none.
 */
export function nativeForms(rule: Rule, hooked: boolean): Rule[] {
  if (rule.unless) return [];
  if (rule.tool !== 'action') return [rule];
  const { always = [], unclear = [] } = isAction(rule.pattern) ? ACTIONS[rule.pattern] : {};
  const shell = (effect: Effect, patterns: string[]): Rule[] =>
    patterns
      .filter((pattern) => !isLifted(pattern, rule.except))
      .map((pattern) => ({ effect, tool: 'shell', pattern, reason: rule.reason }));
  const plain = shell(rule.effect, always);
  if (!hooked) return [...plain, ...shell('ask', unclear), ...plain.flatMap(gitOptionAsks)];
  // Only the hook can tell `npm publish --tag a` from `npm publish --dry-run`, and nothing lifts a CLI's own deny.
  const isTooWide = ({ effect, pattern }: Rule): boolean => effect === 'deny' && HAVE_DRY_RUNS.includes(pattern);
  return plain.map((form) => (isTooWide(form) ? { ...form, pattern: form.pattern.replace(/ \*$/, '') } : form));
}
