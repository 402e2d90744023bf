import { matchesWildcard } from '../../../text/wildcard.ts';
import { type Answer, hits, type Rules } from './rules.ts';

/** Text that is no URL is covered only by a rule for every host. */
export function fetchAnswers(text: string, rules: Rules): Answer[] {
  const url = /^\w+:\/\/|^https?:/i.test(text.trim()) ? text : `https://${text}`;
  const host = URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, '') : '';
  return hits(rules, 'fetch', (patterns) => patterns.find((pattern) => matchesWildcard(pattern, host)));
}
