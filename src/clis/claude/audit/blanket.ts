import { blanketReason } from '../../../engine/blanket.ts';
import type { Finding } from '../../../model/finding.ts';
import { sentence } from '../../../text/quote.ts';
import { commandPattern } from '../match/command-pattern.ts';
import type { ParsedRule } from '../rule.ts';
import { findingAt, removing, type Survey } from './survey.ts';
import { namesHelper } from './withheld.ts';

/** What a rule would open up as an allow, if that is any code or any host. */
export function blanketOf({ tool, specifier = '' }: ParsedRule): string | undefined {
  if (tool === 'WebFetch') {
    return blanketReason({ effect: 'allow', tool: 'fetch', pattern: specifier.slice('domain:'.length) });
  }
  if (tool !== 'Bash' || (specifier && !specifier.includes('*')) || namesHelper(specifier)) return undefined;
  const { kind, pieces } = commandPattern(specifier);
  // A star within a piece is plain text.
  const pattern = pieces.map((piece) => piece.replaceAll('*', '_')).join('*') + (kind === 'prefix' ? ' *' : '');
  return blanketReason({ effect: 'allow', tool: 'shell', pattern });
}

export const blanketGrants = (survey: Survey): Finding[] =>
  survey.live.flatMap((rule) => {
    const reason = rule.list === 'allow' && blanketOf(rule);
    if (!reason) return [];
    const remedy = `${removing(rule, survey, false)}, and allow only what you need by name`;
    return findingAt(rule, 'blanket-grant', `It ${reason} with no prompt.`, sentence(remedy));
  });
