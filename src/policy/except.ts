import { NotAttempted } from '../basics/errors.ts';
import { ruleKey, ruleText, ruleWithEffect } from '../engine/rules/text.ts';
import { scriptOf } from '../engine/scripts.ts';
import type { Rule } from '../model/rule.ts';
import { withProtections } from './protect.ts';

const TOOLS: Record<string, string> = { bash: 'shell', write: 'edit', webfetch: 'fetch' };

/** A pattern without the marks that users may or may not type. */
export const bare = (pattern: string): string =>
  pattern.trim().replace(/^(?:domain:|\/\/|~\/|\.\/)?(?:\*\*\/)?|(?::\*| \*|\/\*\*)$/g, '');

/** `text` is a row as the plan or a policy file spells it, or just its command or path. */
export function isNamedBy(text: string): (rule: Rule) => boolean {
  const [, tool, inner = text] = /^(\w+)\((.*)\)$/s.exec(text.trim()) ?? [];
  const wanted = tool && (TOOLS[tool.toLowerCase()] ?? tool.toLowerCase());
  const pattern = bare(inner);
  return (rule) =>
    ruleText(rule) === text ||
    (rule.pattern !== '' && (wanted ?? rule.tool) === rule.tool && bare(rule.pattern) === pattern);
}

/** The rules with their protections, less the rows that `except` names. */
export function withoutExceptions(rules: readonly Rule[], except: readonly string[]): Rule[] {
  if (except.length === 0) return withProtections(rules);
  const tests = except.map(isNamedBy);
  const named = (rule: Rule): boolean => tests.some((test) => test(rule));
  const kept = rules.filter((rule) => !named(rule));
  const grants = new Set(
    kept.flatMap((rule) => (rule.effect === 'allow' ? [rule.pattern, rule.shield, scriptOf(rule)] : [])),
  );
  const all = withProtections(kept);
  const own = new Set(rules.map(ruleKey));
  const needed = [...rules, ...all].find(
    (rule) => named(rule) && [rule.narrows ?? [], rule.protects ?? []].flat().some((grant) => grants.has(grant)),
  );
  // A path such as `tools/ci.sh` names a grant and its edit deny alike, and then both are gone from `all`.
  const forced = needed ?? all.find((rule) => named(rule) && !own.has(ruleKey(rule)));
  if (!forced) return all;
  throw new NotAttempted(
    `--except cannot leave out ${ruleWithEffect(forced)}: it is a protection (${forced.reason}).`,
    'Leave out the rules that it protects as well, or keep it.',
  );
}
