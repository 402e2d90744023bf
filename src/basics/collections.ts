export function addTo<K, T>(groups: Map<K, T[]>, key: K, value: T): void {
  if (!groups.get(key)?.push(value)) groups.set(key, [value]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(values: Iterable<T>, keyOf: (value: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const value of values) addTo(groups, keyOf(value), value);
  return groups;
}

/** `lists.flat()` for a few long lists, which V8 copies an element at a time. */
export const joined = <T>(lists: readonly (readonly T[])[]): T[] => ([] as T[]).concat(...lists);

/** Of values with equal keys, the last stands in the place of the first. */
export function distinct<T>(
  values: readonly T[],
  keyOf: (value: T) => unknown = (value) => JSON.stringify(value),
): T[] {
  const byKey = new Map<unknown, T>();
  for (const value of values) byKey.set(keyOf(value), value);
  return [...byKey.values()];
}

/** Works a value out once for each object. */
export function oncePer<K extends object, T>(make: (key: K) => T): (key: K) => T {
  const known = new WeakMap<K, T>();
  return (key) => known.get(key) ?? ((known.has(key) ? known : known.set(key, make(key))).get(key) as T);
}
