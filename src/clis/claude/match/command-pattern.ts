import { matchesPieces } from '../../../text/wildcard.ts';
import { isEscaped } from '../rule.ts';

export interface CommandPattern {
  /** `prefix` is `x *` or `x:*`: `pieces[0]` alone or with arguments. In a `wildcard`, any text lies between pieces. */
  kind: 'exact' | 'prefix' | 'wildcard';
  pieces: string[];
}

export const collapse = (text: string): string => (/\t| {2}/.test(text) ? text.replace(/[ \t]+/g, ' ') : text);

function splitAtStars(text: string): string[] {
  if (!text.includes('\\')) return text.split('*');
  const pieces: string[] = [];
  let start = 0;
  for (let star = text.indexOf('*'); star >= 0; star = text.indexOf('*', star + 1)) {
    if (isEscaped(text, star)) continue;
    pieces.push(text.slice(start, star));
    start = star + 1;
  }
  return [...pieces, text.slice(start)].map((piece) => piece.replace(/\\([*\\])/g, '$1'));
}

/** What is between the parentheses of a `Bash(...)` rule. */
export function commandPattern(specifier: string): CommandPattern {
  if (specifier.endsWith(':*')) return { kind: 'prefix', pieces: [collapse(specifier.slice(0, -2))] };
  if (!specifier.includes('*')) return { kind: 'exact', pieces: [specifier] };
  const pieces = splitAtStars(collapse(specifier.trim()));
  const head = pieces[0] ?? '';
  if (pieces.length === 1) return { kind: 'exact', pieces: [specifier] };
  const isPrefix = pieces.length === 2 && pieces[1] === '' && head.endsWith(' ');
  return isPrefix ? { kind: 'prefix', pieces: [head.slice(0, -1)] } : { kind: 'wildcard', pieces };
}

/** For the trimmed text of one simple command. An exact rule sees it as it is, and the others see `collapsed`. */
export function matchesCommand({ kind, pieces }: CommandPattern, text: string, collapsed = collapse(text)): boolean {
  const [head = ''] = pieces;
  if (kind === 'exact') return text === head;
  if (kind === 'wildcard') return matchesPieces(pieces, collapsed);
  return collapsed.startsWith(head) && (collapsed.length === head.length || collapsed[head.length] === ' ');
}
