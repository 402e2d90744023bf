import { namedSecrets } from './secrets/named.ts';
import { shapedSecrets } from './secrets/shaped.ts';
import type { Span } from './secrets/value.ts';

const secretsIn = (text: string): Span[] => [...shapedSecrets(text), ...namedSecrets(text)];

/** Puts `[secret]` in place of each credential, in a rule, a sentence, JSON text or shell-quoted text. */
export function maskSecrets(text: string): string {
  let masked = '';
  let done = 0;
  for (const [start, end] of secretsIn(text).sort(([a], [b]) => a - b)) {
    if (start >= done) masked += `${text.slice(done, start)}[secret]`;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}

export const holdsSecret = (text: string): boolean => secretsIn(text).length > 0;
