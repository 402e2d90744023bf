export interface Token {
  kind: 'string' | 'name' | 'keyword' | 'number' | 'symbol';
  text: string;
  offset: number;
  /** How many brackets are open around it. */
  depth: number;
}

export class Mistake extends Error {
  constructor(
    readonly offset: number,
    cause: string,
    readonly fix = 'Correct the Starlark there.',
  ) {
    super(cause);
  }
}

const STRING = ['"""', "'''", '"', "'"].map(
  (quote) => String.raw`${quote}(?:[^\\${quote.length === 1 ? '\\n' : ''}]|\\\r?[^])*?${quote}`,
);
/** A tab is allowed only on a line that holds no code. */
const SKIPPED = String.raw`(?<![^\n])[ \t]+(?=[#\r\n]|$)| +|#[^\n]*|\\\r?\n`;
const TOKEN = String.raw`${SKIPPED}|(\r?\n)|([rfb]{0,2}(?:${STRING.join('|')}))|([A-Za-z_]\w*)|(\d[\w.]*)|([=!<>+*/%&|^-]=|[-+*/%&|^~<>=.,:;()[\]{}])`;
const KEYWORDS = new Set('and break continue def elif else for if in lambda load not or pass return'.split(' '));
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

function stray(character: string, offset: number): Mistake {
  if (character === '\ufeff') return new Mistake(offset, 'a byte order mark', 'Save it as UTF-8 without one.');
  if (character === '\t') return new Mistake(offset, 'a tab', 'Use spaces.');
  if (/["']/.test(character)) return new Mistake(offset, 'a string that is never closed', 'Close the quote.');
  return new Mistake(offset, `the character ${JSON.stringify(character)}`, 'Use plain quotes, spaces and newlines.');
}

/** The tokens of each logical line. Throws a Mistake for a stray character or an unpaired bracket. */
export function scan(source: string): Token[][] {
  const pattern = new RegExp(TOKEN, 'y');
  const lines: Token[][] = [[]];
  const open: Token[] = [];
  for (let offset = 0; offset < source.length; offset = pattern.lastIndex) {
    const match = pattern.exec(source);
    if (!match) throw stray(source.charAt(offset), offset);
    const [text, newline, string, word, number, symbol] = match;
    if (newline && open.length === 0) lines.push([]);
    const kind = string ? 'string' : number ? 'number' : symbol ? 'symbol' : KEYWORDS.has(text) ? 'keyword' : 'name';
    if (kind === 'name' && !word) continue;
    if (symbol && ')]}'.includes(symbol) && CLOSERS[open.pop()?.text ?? ''] !== symbol) {
      throw new Mistake(offset, `a "${symbol}" that closes nothing`, 'Pair the brackets.');
    }
    const token: Token = { kind, text, offset, depth: open.length };
    lines.at(-1)?.push(token);
    if (symbol && CLOSERS[symbol]) open.push(token);
  }
  const [unclosed] = open;
  if (unclosed) throw new Mistake(unclosed.offset, `a "${unclosed.text}" that is never closed`, 'Pair the brackets.');
  return lines.filter((tokens) => tokens.length > 0);
}
