/** A test for membership in a list that is written as words between spaces. */
export function among(list: string): (word: string | undefined) => boolean {
  let words: Set<string | undefined> | undefined;
  return (word) => {
    words ??= new Set(list.trim().split(/\s+/));
    return words.has(word);
  };
}
