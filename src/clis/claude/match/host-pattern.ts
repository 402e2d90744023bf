import { matchesWildcard } from '../../../text/wildcard.ts';

const plainHost = (host: string): string => host.toLowerCase().replace(/\.$/, '');

/** The host that rules see in a URL. Undefined if it is no URL. */
export const hostOf = (url: string): string | undefined =>
  URL.canParse(url) ? plainHost(new URL(url).hostname) : undefined;

/** What is between the parentheses of a `WebFetch(domain:...)` rule, as labels. */
export const hostPattern = (specifier: string): string[] => plainHost(specifier.slice('domain:'.length)).split('.');

/** A first label of `*` stands for one or more labels. Any other star stays within its label. */
export function matchesHost(pattern: string[], host: string): boolean {
  const labels = host.split('.');
  const extra = labels.length - pattern.length;
  if (extra < 0 || (extra > 0 && pattern[0] !== '*')) return false;
  return pattern.every((glob, index) => matchesWildcard(glob, labels[index + extra] ?? ''));
}
