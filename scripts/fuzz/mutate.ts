import type { Json } from '../../src/model/entry.ts';

/** Gives a whole number below `limit`. */
export type Random = (limit: number) => number;

/** A linear congruential generator: the same seed gives the same case. */
export function randomFrom(seed: number): Random {
  let state = Math.imul(seed, 0x9e3779b1) >>> 0;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

export const pick = <T>(random: Random, values: readonly T[]): T => values[random(values.length)] as T;

const PIECES = [
  ...'()[]{}<>*?!#&|;:,.-_~/\\$`\'"=@%^+ \t\n\r\0\x1bé\u2028\ufeff\ud800',
  ...[
    '**',
    ':*',
    ' *',
    '../',
    '//',
    '~/',
    '$(',
    '${',
    '<<',
    '&&',
    '/*',
    '*/',
    '// ',
    '\r\n',
    '\\u',
    '[a-z]',
    '[^',
    '[z-a]',
    '(?:',
  ],
  ...[
    'null',
    '1e999',
    '__proto__',
    'constructor',
    '&a ',
    '*a',
    '<<: ',
    '---\n',
    '!!',
    'cd ',
    'git ',
    'mcp__',
    'domain:',
    'TOKEN=',
  ],
];

export function mutated(random: Random, text: string): string {
  let result = text;
  for (let edits = random(4); edits > 0; edits--) {
    const start = random(result.length + 1);
    const end = Math.min(result.length, start + random(12));
    const [head, middle, tail] = [result.slice(0, start), result.slice(start, end), result.slice(end)];
    const piece = pick(random, PIECES);
    const long = random(30) === 0 ? 1 + random(3000) : 2;
    result =
      head +
      pick(random, [piece + middle, piece + middle, piece, '', middle.repeat(long), piece.repeat(long) + middle]) +
      tail;
  }
  return result.slice(0, 60_000);
}

/** Changes one value somewhere in a JSON tree, so that the text still parses. */
export function mutatedJson(random: Random, value: Json): Json {
  if (typeof value === 'string' && random(2) === 0) return mutated(random, value);
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (keys.length === 0 || random(8) === 0) {
    return pick<Json>(random, [
      null,
      0,
      -1,
      1e9,
      true,
      '',
      'member',
      'element',
      'lines',
      'whole',
      '.git',
      '<git>/config',
      [],
      [[]],
      ['x'],
      {},
      [value],
    ]);
  }
  const key = pick(random, keys);
  const action = random(10);
  const entries = Object.entries(value as object).flatMap(([name, child]): [string, Json][] => {
    if (name !== key) return [[name, child]];
    return action === 0
      ? []
      : [...(action === 1 ? [[name, child] as [string, Json]] : []), [name, mutatedJson(random, child)]];
  });
  return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}
