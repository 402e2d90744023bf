/** Works out the answer once for each key. Past `most` keys it starts afresh. */
export function remembering<K, T>(answer: (key: K) => T, most = Infinity): (key: K) => T {
  const known = new Map<K, T>();
  return (key) => {
    const found = known.get(key);
    if (found !== undefined || known.has(key)) return found as T;
    const fresh = answer(key);
    if (known.size >= most) known.clear();
    known.set(key, fresh);
    return fresh;
  };
}

/** For a table that takes work to build, and that most commands never use. */
export const once = <T>(make: () => T): (() => T) => {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
};
