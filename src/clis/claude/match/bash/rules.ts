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
  const [denies = [], asks = []] = (['deny', 'ask'] as const).map((list) =>
    texts.map((text) => rules.command(list, text)),
  );
  const exact = (found: LayerRule[][]): LayerRule[] =>
    texts.flatMap((text, index) => exactly(found[index] ?? [], text));
  return byRule([...exact(denies), ...exact(asks), ...denies.flat(), ...asks.flat()]);
}

/** A rule that ends in a star also covers the command after a bare `xargs`. */
export function allowRule(texts: string[], { rules }: MatchContext): Ruling | undefined {
  const fed = texts.filter((text) => text.startsWith('xargs ')).map((text) => text.slice('xargs '.length));
  const matching = (text: string): LayerRule[] => rules.command('allow', text);
  return byRule([
    ...texts.flatMap(matching),
    ...fed.flatMap(matching).filter((rule) => specifierOf(rule).endsWith('*')),
  ]);
}

export const exactAllow = (text: string, { rules }: MatchContext, about?: string): Ruling | undefined =>
  byRule(exactly(rules.command('allow', text), text), about);

/** An exact rule cannot hold a star, but before `:*` a star is plain text. */
export const grantOf = (text: string): string => formatRule('Bash', text.includes('*') ? `${text}:*` : text);
