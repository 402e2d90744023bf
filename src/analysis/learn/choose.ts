/** Prompts that end only once all of some rules are there. */
export interface Need<T> {
  rules: T[];
  prompts: number;
}

/** Greedy: again and again, the rules of the need that ends the most prompts for each rule that it adds. */
export function bestRules<T>(needs: Need<T>[], most: number): T[] {
  const chosen = new Set<T>();
  const ids = new Map([...new Set(needs.flatMap(({ rules }) => rules))].map((rule, id) => [rule, id]));
  for (;;) {
    const open = new Map<string, Need<T>>();
    for (const { rules, prompts } of needs) {
      const missing = rules.filter((rule) => !chosen.has(rule));
      if (missing.length === 0 || chosen.size + missing.length > most) continue;
      const key = String(missing.map((rule) => ids.get(rule)).sort());
      open.set(key, { rules: missing, prompts: prompts + (open.get(key)?.prompts ?? 0) });
    }
    const worth = ({ rules, prompts }: Need<T>): number => prompts / rules.length;
    const [best] = [...open.values()].sort((a, b) => worth(b) - worth(a));
    if (!best) return [...chosen];
    for (const rule of best.rules) chosen.add(rule);
  }
}
