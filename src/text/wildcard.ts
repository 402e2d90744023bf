/** Up to this length, the engine's own search is quick whatever the text. */
const SHORT = 64;

/** `text.indexOf(piece, from)` in linear time (Knuth, Morris and Pratt). */
function find(text: string, piece: string, from: number): number {
  if (piece.length <= SHORT || piece.length > text.length) return text.indexOf(piece, from);
  const fallback = new Uint32Array(piece.length);
  const advance = (matched: number, code: number): number => {
    while (matched > 0 && piece.charCodeAt(matched) !== code) matched = fallback[matched - 1] ?? 0;
    return piece.charCodeAt(matched) === code ? matched + 1 : 0;
  };
  for (let at = 1; at < piece.length; at++) fallback[at] = advance(fallback[at - 1] ?? 0, piece.charCodeAt(at));
  for (let at = from, matched = 0; at < text.length; at++) {
    matched = advance(matched, text.charCodeAt(at));
    if (matched === piece.length) return at + 1 - matched;
  }
  return -1;
}

/** Whether `text` is these pieces in order, with any text between them. */
export function matchesPieces(pieces: readonly string[], text: string): boolean {
  const first = pieces[0] ?? '';
  if (pieces.length === 1) return text === first;
  const last = pieces.at(-1) ?? '';
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let at = first.length;
  for (let index = 1; index < pieces.length - 1; index++) {
    const piece = pieces[index] ?? '';
    const found = find(text, piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return at <= text.length - last.length;
}

/** Whether all of `text` fits `pattern`, in which `*` is any text. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const star = pattern.indexOf('*');
  if (star < 0) return pattern === text;
  return text.startsWith(pattern.slice(0, star)) && matchesPieces(pattern.split('*'), text);
}
