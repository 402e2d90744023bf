import { remembering } from '../../basics/remembering.ts';

// Reads a regular expression, without running it, as the few shapes of text that it matches:
// `git (status|diff).*` is `git status` and `git diff`, each followed by ANY.

/** What a shape holds besides plain characters. No expression that people write has these private-use characters. */
export const MARKS = {
  any: '\ue000',
  /** Any text within one name of a path. */
  name: '\ue001',
  /** One character of a name. */
  one: '\ue002',
  /** The end of a word or a path, whatever follows. */
  boundary: '\ue003',
  /** Spaces, dots or slashes that may be left out. */
  padding: '\ue004',
  /** Some text that we cannot say more of. */
  unknown: '\ue005',
  /** `^` and `$`. */
  start: '\ue006',
  end: '\ue007',
  /** These two stand round the members of a class such as `[a-d]`. */
  open: '\ue008',
  close: '\ue009',
};

export interface Shapes {
  shapes: string[];
  /** It has only the plainest syntax, so RE2 takes it, and makes at most one step of each character. */
  isPlain: boolean;
}

/** Gemini CLI drops a rule with a longer one. */
export const LONGEST_PATTERN = 2048;
const UNREAD: Shapes = { shapes: [MARKS.unknown], isPlain: false };
const MOST_SHAPES = 64;
/** A run of plain characters is one token, up to one that a quantifier repeats. */
const TOKEN =
  /[\w "/:@-]+(?![*+?{])|\(\?(?:[imsU-]*[:)]|P?<\w+>)|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\\(?:x\{\w*\}|x..|[pP]\{\^?\w*\}|[pP].|[0-7]{1,3}|.)|./gsu;
const QUANTIFIER = /(?:[*+?]|\{\d+(?:,\d*)?\})\??/y;

/** The plain text that a token stands for. */
function characterOf(token: string): string | undefined {
  if (/^\\x[\da-f]{2}$/i.test(token)) return String.fromCharCode(Number.parseInt(token.slice(2), 16));
  if (token === '\\0') return '\0';
  if (/^\\[ -/:-@[-`{-~]$/.test(token)) return token.slice(1);
  return /^[\\[.^$*+?]/.test(token) ? undefined : token;
}

const ANY_TEXT = ['.', '[^\\x00]', '[^"]', '[^\\"]', '[\\s\\S]'];
const SLASHES = ['[/\\\\]', '[\\\\/]'];
const IN_NAME = /^\[\^\/(?: |"|\\x00)*\]$/;

function shapeOf(token: string, quantifier: string): string {
  const repeats = quantifier === '*' || quantifier === '+';
  if (quantifier && /^(?:[$^]|\\[Azb])$/.test(token)) return MARKS.unknown;
  if (token === '^' || token === '\\A') return MARKS.start;
  if (token === '$' || token === '\\z') return MARKS.end;
  if (token === '\\b') return MARKS.boundary;
  if (ANY_TEXT.includes(token)) return repeats ? MARKS.any : quantifier ? MARKS.unknown : MARKS.one;
  if (IN_NAME.test(token)) return repeats ? MARKS.name : quantifier ? MARKS.unknown : MARKS.one;
  if (SLASHES.includes(token)) return quantifier === '' || repeats ? `/${repeats ? MARKS.padding : ''}` : MARKS.unknown;
  const character = token === '\\s' ? ' ' : characterOf(token);
  if (quantifier === '*' && (character === ' ' || /^\[[./\\]+\]$/.test(token))) return MARKS.padding;
  if (quantifier === '+' && character === ' ') return ` ${MARKS.padding}`;
  if (quantifier) return MARKS.unknown;
  if (/^\[(?:[ "/]|\\[\\s"])*"(?:[ "/]|\\[\\s"]|\\x27)*\]$|^\[\^\\w-\]$/.test(token)) return MARKS.boundary;
  return character ?? (/^\[[\w.~-]+\]$/.test(token) ? MARKS.open + token.slice(1, -1) + MARKS.close : MARKS.unknown);
}

/** `[a-z]`, but not `[z-a]` or `[\w-z]`. */
const hasSoundRanges = (token: string): boolean =>
  token[0] !== '[' ||
  Array.from(token.matchAll(/(\\?.)-([^\]])/g)).every(
    ([, from = '', to = '']) => /^\w\w$/.test(from + to) && from <= to,
  );

/** Such as `[^/ \x00]`. */
const PLAIN_CLASS = /^\[\^?(?:[\w /:.=<"@~-]|\\\\|\\x[\da-f]{2})+\]$/;

/** A token that is no group, after its quantifier and a space: `* [^/]`. Expressions share most of theirs. */
const readToken = remembering((key: string): Shapes => {
  const [quantifier, token] = [key.slice(0, key.indexOf(' ')), key.slice(key.indexOf(' ') + 1)];
  const shape = shapeOf(token, quantifier === '?' ? '' : quantifier);
  const isKnown = shape !== MARKS.unknown || PLAIN_CLASS.test(token);
  return { shapes: [shape], isPlain: isKnown && token !== ')' && hasSoundRanges(token) };
});

export const shapesOf = remembering((regex: string): Shapes => {
  if (regex.length > LONGEST_PATTERN) return UNREAD;
  let isPlain = true;
  /** For each open group: its finished alternatives, and the shapes so far of the one being read. */
  const groups = [{ done: [] as string[], current: [''] }];
  const tokens = new RegExp(TOKEN);
  for (let match = tokens.exec(regex); match; match = tokens.exec(regex)) {
    const [token] = match;
    // Quoted text, or a quantifier that does not directly follow what it repeats.
    if (/^(?:\\Q|[*+?])$/.test(token) || (token === '{' && /\d/.test(regex.charAt(tokens.lastIndex)))) return UNREAD;
    if (token[0] === '(') {
      isPlain &&= token === '(' || token === '(?:' || token === '(?i)';
      if (!token.endsWith(')')) groups.push({ done: [], current: [''] });
      continue;
    }
    const closed = token === ')' && groups.length > 1 ? groups.pop() : undefined;
    const group = groups.at(-1) as (typeof groups)[0];
    if (token === '|') {
      group.done.push(...group.current);
      group.current = [''];
      continue;
    }
    QUANTIFIER.lastIndex = tokens.lastIndex;
    const written = QUANTIFIER.exec(regex)?.[0] ?? '';
    tokens.lastIndex += written.length;
    const quantifier = written.charAt(0);
    const piece = closed
      ? { shapes: [...closed.done, ...closed.current], isPlain: quantifier === '' || quantifier === '?' }
      : readToken(`${quantifier} ${token}`);
    isPlain &&= piece.isPlain && written === quantifier;
    let next = quantifier === '?' ? ['', ...piece.shapes] : closed && quantifier ? [MARKS.unknown] : piece.shapes;
    if (group.current.length * next.length > MOST_SHAPES) next = [MARKS.unknown];
    const longer: string[] = [];
    for (const shape of group.current) for (const rest of next) longer.push(shape + rest);
    group.current = longer;
  }
  const { done, current } = groups[0] as (typeof groups)[0];
  return groups.length > 1 ? UNREAD : { shapes: [...done, ...current], isPlain };
});

/** Words, in lower case, that every text of this shape holds. */
export const wordsOf = (shape: string): string[] =>
  shape
    .replace(/\ue008[^\ue009]*/g, '')
    .toLowerCase()
    .match(/[\w-]+/g) ?? [];
