/** A small seeded generator (mulberry32). */
export function randomFrom(seed) {
  let state = seed >>> 0;
  const next = () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  const pick = (choices) => choices[Math.floor(next() * choices.length)];
  /** Replaces each `«name»` with one of `grammar[name]`, and each `‹a¦b›` with `a` or `b`, until none is left. */
  const expand = (text, grammar) => {
    const filled = text
      .replace(/‹([^‹›]*)›/g, (_, choices) => pick(choices.split('¦')))
      .replace(/«(\w+)»/g, (_, name) => pick(grammar[name]));
    return filled === text ? text : expand(filled, grammar);
  };
  return { pick, expand, chance: (odds) => next() < odds, upTo: (most) => Math.floor(next() * (most + 1)) };
}
