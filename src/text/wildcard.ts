/** Whether all of `text` fits `pattern`, in which `*` is any text. It never backtracks. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return text === pattern;
  if (!text.startsWith(first)) return false;
  let end = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, end);
    if (found < 0) return false;
    end = found + piece.length;
  }
  return end <= text.length - last.length && text.endsWith(last);
}
