/** Edits between two words, where swapping neighbours counts as one. */
function distance(a: string, b: string): number {
  const rows: number[][] = [];
  const at = (i: number, j: number): number => (i < 0 || j < 0 ? Math.max(i, j) + 1 : (rows[i]?.[j] ?? 0));
  for (let i = 0; i < a.length; i++) {
    const row: number[] = [];
    rows.push(row);
    for (let j = 0; j < b.length; j++) {
      const swapped = i > 0 && j > 0 && a[i] === b[j - 1] && a[i - 1] === b[j] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i] !== b[j]), swapped));
    }
  }
  return at(a.length - 1, b.length - 1);
}

export function closest(word: string, known: readonly string[]): string | undefined {
  const typed = word.slice(0, 200).toLowerCase();
  return known
    .map((name) => {
      const lower = name.toLowerCase();
      const overlaps = typed.length > 2 && (lower.startsWith(typed) || typed.startsWith(lower));
      return { name, cost: Math.min(distance(typed, lower), overlaps ? 2 : Infinity) };
    })
    .filter(({ name, cost }) => cost <= (name.length > 3 ? 2 : 1))
    .sort((a, b) => a.cost - b.cost)[0]?.name;
}

/** A sentence to append, with its leading space, or nothing. */
export function didYouMean(word: string, known: readonly string[]): string {
  const name = closest(word, known);
  return name === undefined ? '' : ` Did you mean "${name}"?`;
}
