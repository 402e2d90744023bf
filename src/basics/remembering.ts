/** Works out the answer once for each key. Once the keys that are texts add up to `most` characters, it starts afresh. */
export function remembering<K, T>(answer: (key: K) => T, most = Infinity): (key: K) => T {
  const known = new Map<K, T>();
  let size = 0;
  return (key) => {
    const found = known.get(key);
    if (found !== undefined || known.has(key)) return found as T;
    const fresh = answer(key);
    if (size >= most) {
      known.clear();
      size = 0;
    }
    if (typeof key === 'string') size += key.length;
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
