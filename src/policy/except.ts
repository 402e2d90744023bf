import { NotAttempted } from '../basics/errors.ts';
import { isLifted } from '../engine/actions/table.ts';
import { covers } from '../engine/rules/compare.ts';
import { ruleKey, ruleText, ruleWithEffect } from '../engine/rules/text.ts';
import { scriptsOf } from '../engine/scripts.ts';
import type { Rule } from '../model/rule.ts';
import { didYouMean } from '../text/suggest.ts';
import { nativeForms } from './native-forms.ts';
import { isConsent, withProtections } from './protect.ts';

const TOOLS: Record<string, string> = { bash: 'shell', write: 'edit', webfetch: 'fetch' };

/** A pattern without the marks that users may or may not type. */
export const bare = (pattern: string): string =>
  pattern.trim().replace(/^(?:domain:|\/\/|~\/|\.\/)?(?:\*\*\/)?|(?::\*| \*|\/\*\*)$/g, '');

/** What `--except` was given: a row as the plan or a policy spells it, or just its command or path. */
interface Exception {
  text: string;
  effect?: string;
  tool?: string;
  pattern: string;
}

function parse(typed: string): Exception {
  const [, effect, text = ''] = /^(?:(allow|ask|deny) (?=\w+(?:\(|$)))?(.*)$/s.exec(typed.trim()) ?? [];
  const [, tool, inner = text] = /^(\w+)\((.*)\)$/s.exec(text) ?? [];
  return { text, effect, tool: tool && (TOOLS[tool.toLowerCase()] ?? tool.toLowerCase()), pattern: bare(inner) };
}

const names = ({ text, effect, tool, pattern }: Exception, rule: Rule): boolean =>
  (effect ?? rule.effect) === rule.effect &&
  (ruleText(rule) === text ||
    (rule.pattern !== '' && (tool ?? rule.tool) === rule.tool && bare(rule.pattern) === pattern));

/** Whether it names one command of an action, as `npm publish` does of `action(publish)`. */
const namesCommandOf = ({ tool = 'shell', pattern }: Exception, rule: Rule): boolean =>
  tool === 'shell' &&
  rule.tool === 'action' &&
  nativeForms(rule, false).some((form) => isLifted(form.pattern, [pattern]));

/** The rules that `--except TEXT` would change. */
export function namedBy(text: string, rules: readonly Rule[]): Rule[] {
  const exception = parse(text);
  return rules.filter((rule) => names(exception, rule) || namesCommandOf(exception, rule));
}

function lifted(rule: Rule, exceptions: Exception[]): Rule[] {
  if (exceptions.some((exception) => names(exception, rule))) return [];
  const except = exceptions.filter((exception) => namesCommandOf(exception, rule)).map(({ pattern }) => pattern);
  if (except.length === 0) return [rule];
  const rest = { ...rule, except: [...(rule.except ?? []), ...except] };
  return nativeForms(rest, false).length > 0 ? [rest] : [];
}

/** The rules less the rows that `except` names. What stands in for a row goes with it. */
export function without(rules: readonly Rule[], except: readonly string[]): Rule[] {
  if (except.length === 0) return [...rules];
  const exceptions = except.map(parse);
  const gone = rules.filter((rule) => exceptions.some((exception) => names(exception, rule)) && rule.unless);
  return rules
    .flatMap((rule) => lifted(rule, exceptions))
    .filter((rule) => !rule.standsIn || !gone.some((row) => covers({ ...row, unless: undefined }, rule)));
}

/** `kept` with its protections. Refuses where `except` has taken, or names, a protection that `kept` still needs. */
export function protectedRules(all: readonly Rule[], kept: readonly Rule[], except: readonly string[]): Rule[] {
  const rules = withProtections(kept);
  if (except.length === 0) return rules;
  const grants = new Set(
    kept.flatMap((rule) => (rule.effect === 'allow' ? [rule.pattern, rule.shield, ...scriptsOf([rule])] : [])),
  );
  const [own, staying] = [new Set(all.map(ruleKey)), new Set(kept.map(ruleKey))];
  const needed = all.find(
    (rule) =>
      !staying.has(ruleKey(rule)) &&
      [rule.narrows ?? [], rule.protects ?? []].flat().some((grant) => grants.has(grant)),
  );
  // A path such as `tools/ci.sh` names a grant and its edit deny alike, and then both are gone from `rules`.
  const derived = rules.filter((rule) => !own.has(ruleKey(rule)) && (rule.protects || isConsent(rule)));
  const forced = needed ?? except.flatMap((text) => namedBy(text, derived))[0];
  if (!forced) return rules;
  throw new NotAttempted(
    `--except cannot leave out ${ruleWithEffect(forced)}: it is a protection (${forced.reason}).`,
    'Leave out the rules that it protects as well, or keep it.',
  );
}

/** For an `--except` that names none of `rows`. `among` says what they are. */
export function strayException(text: string, rows: readonly Rule[], among: string): NotAttempted {
  const patterns = rows.map(({ pattern }) => bare(pattern));
  const cause = `--except "${text}" names no ${among}.${didYouMean(text, patterns)}`;
  return new NotAttempted(cause, 'Run it with --dry-run and without --except to see the rows.');
}
