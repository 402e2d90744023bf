import type { Finding } from '../../../model/finding.ts';
import { sentence } from '../../../text/quote.ts';
import { holdsSecret } from '../../../text/secrets.ts';
import { blanketOf } from './blanket.ts';
import { findingAt, removing, type Survey, type Surveyed } from './survey.ts';
import { withheldIn } from './withheld.ts';

/** The rules that are unsafe to keep. None may be the reason why another rule is redundant. */
export interface Unsafe {
  secret: Set<Surveyed>;
  withheld: Map<Surveyed, string[]>;
}

export const unsafeIn = (survey: Survey): Unsafe => ({
  secret: new Set(survey.written.filter(({ text }) => holdsSecret(text))),
  withheld: withheldIn(survey),
});

export function someOf(subcommands: string[]): string {
  const more = subcommands.length - 3;
  return subcommands.slice(0, 3).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export const withheldGrants = (survey: Survey, { withheld }: Unsafe): Finding[] =>
  Array.from(withheld, ([rule, subcommands]) => {
    const detail = `It covers what --allowlist withholds: ${someOf(subcommands)}.`;
    return findingAt(rule, 'withheld-grant', detail, sentence(removing(rule, survey, !blanketOf(rule))));
  });
