import { ruleKey, shellForm } from '../engine/rules/text.ts';
import { scriptsOf } from '../engine/scripts.ts';
import { EFFECTS, type Rule } from '../model/rule.ts';
import { globQuote } from '../text/quote.ts';
import { editDenies } from './tables/table.ts';

const scriptProtections = (rule: Rule): Rule[] =>
  scriptsOf([rule]).flatMap((script) =>
    editDenies(rule.shield ? `${rule.shield}/**` : globQuote(script), rule.shield ? [rule.shield, script] : [script]),
  );

/** Asks rather than denies, since they also catch `git -C dir commit -m "do push now"`. */
export function gitOptionAsks(rule: Rule): Rule[] {
  const { effect, tool, pattern, protects, narrows } = rule;
  const form = shellForm(pattern);
  if (effect === 'allow' || tool !== 'shell' || protects || narrows || rule.standsIn || form.kind === 'all') return [];
  const subcommand = /^git ([a-z].*)$/s.exec(form.text)?.[1];
  if (subcommand === undefined) return [];
  const tails = form.kind === 'prefix' ? [subcommand, `${subcommand} *`] : [subcommand];
  const reason = 'the same git commands, behind an option such as -C';
  return tails.map((tail) => ({ effect: 'ask', tool: 'shell', pattern: `git -* ${tail}`, reason, standsIn: true }));
}

/** Without a terminal only `--yes` consents, so doctor, explain and a dry run stay free. The hook sees the rest. */
const CONSENT_PATTERNS = ['git setup-cli *--yes*', 'git * setup-cli *--yes*', 'git-setup-cli *--yes*'];

export const isConsent = ({ effect, pattern }: Rule): boolean => effect === 'ask' && CONSENT_PATTERNS.includes(pattern);

/** The rules, with all that must come with them. A rule that stands twice is kept once. */
export function withProtections(rules: readonly Rule[]): Rule[] {
  if (rules.length === 0) return [];
  const protections = rules.flatMap(scriptProtections);
  const scripts = [...new Set(protections.flatMap(({ protects = [] }) => protects))];
  const consent = CONSENT_PATTERNS.map(
    (pattern): Rule => ({
      effect: 'ask',
      tool: 'shell',
      pattern,
      reason: 'an agent must not consent for you',
      standsIn: true,
      ...(scripts.length > 0 && { protects: scripts }),
    }),
  );
  const [allows = [], asks = [], denies = []] = EFFECTS.map((wanted) =>
    rules.filter(({ effect }) => effect === wanted),
  );
  const unique = new Map<string, Rule>();
  for (const rule of [...allows, ...asks, ...rules.flatMap(gitOptionAsks), ...consent, ...protections, ...denies]) {
    const key = ruleKey(rule);
    const earlier = unique.get(key);
    const first = earlier && !earlier.sparesScratch ? earlier : rule;
    const protects = first !== rule && rule.protects && [...new Set([...(first.protects ?? []), ...rule.protects])];
    unique.set(key, protects ? { ...first, protects } : first);
  }
  return [...unique.values()];
}
