import type { Effect } from '../../../../model/rule.ts';
import type { LayerRule } from '../../layers.ts';
import { formatRule, parseRule } from '../../rule.ts';
import type { MatchContext } from '../context.ts';
import { byRule, type Ruling } from '../decision.ts';

const specifierOf = ({ text }: LayerRule): string => parseRule(text).specifier ?? '';

/** The rules that spell out this very text, `x:*` for a bare `x` included.  Any other star makes a wildcard. */
export const exactly = (rules: LayerRule[], text: string): LayerRule[] =>
  rules.filter((rule) => specifierOf(rule) === `${text}:*` || (specifierOf(rule) === text && !text.includes('*')));

/** The deny or ask for any of these texts. An exact ask is found before a wildcard deny. */
export function restrictionOf(texts: string[], { rules }: MatchContext): Ruling | undefined {
  const found = (list: Effect, pick: typeof exactly = (rules) => rules): LayerRule | undefined => {
    for (const text of texts) {
      const rule = pick(rules.command(list, text), text)[0];
      if (rule) return rule;
    }
    return undefined;
  };
  const any = found('deny') ?? found('ask');
  return any && byRule([found('deny', exactly) ?? found('ask', exactly) ?? any]);
}

/** A rule that ends in a star also covers the command after a bare `xargs`. */
export function allowRule(texts: string[], { rules }: MatchContext): Ruling | undefined {
  for (const text of texts) {
    const ruled = byRule(rules.command('allow', text));
    if (ruled) return ruled;
  }
  const fed = texts.filter((text) => text.startsWith('xargs ')).map((text) => text.slice('xargs '.length));
  return byRule(fed.flatMap((text) => rules.command('allow', text)).filter((rule) => specifierOf(rule).endsWith('*')));
}

export const exactAllow = (text: string, { rules }: MatchContext, about?: string): Ruling | undefined =>
  byRule(exactly(rules.command('allow', text), text), about);

/** An exact rule cannot hold a star, but before `:*` a star is plain text. */
export const grantOf = (text: string): string => formatRule('Bash', text.includes('*') ? `${text}:*` : text);
