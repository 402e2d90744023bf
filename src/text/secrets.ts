import { namedSecrets } from './secrets/named.ts';
import { shapedSecrets } from './secrets/shaped.ts';
import type { Span } from './secrets/value.ts';

const secretsIn = (text: string): Span[] => shapedSecrets(text).concat(namedSecrets(text));

/** Puts `[secret]` in place of each credential, in a rule, a sentence, JSON text or shell-quoted text. */
export function maskSecrets(text: string): string {
  const spans = secretsIn(text);
  if (spans.length === 0) return text;
  let masked = '';
  let done = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= done) masked += `${text.slice(done, start)}[secret]`;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}

export const holdsSecret = (text: string): boolean => secretsIn(text).length > 0;

export { holdsIssuedSecret as holdsCertainSecret } from './secrets/shaped.ts';
