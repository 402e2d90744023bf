import { type Argument, joined, literal, unknown } from '../programs/argument.ts';

/** A string literal, or a name or a sign of the code around it. */
export interface Token {
  text: string;
  quote?: string;
}

const STRING = String.raw`"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\[\s\S]|[^'\\\n])*'?|\x60(?:\\[\s\S]|[^\x60\\])*\x60?`;
export const JAVASCRIPT = /^(?:node|nodejs|tsx|ts-node|bun|deno|zx|yarn)$/;

export function tokensOf(code: string, language: string): Token[] {
  const comment = JAVASCRIPT.test(language) ? String.raw`//.*|/\*[\s\S]*?(?:\*/|$)` : '(?<![$])#.*';
  // Perl's `q{a}` and Ruby's `%x(a)` are quotes too.
  const quoter = { perl: 'q[qwx]?', ruby: '%[qQwx]' }[language] ?? '(?!)';
  const pattern = new RegExp(
    String.raw`(${comment})|[rbf]{0,2}(${STRING})|(${quoter})(?:[({[]([^)}\]\n]*)|/([^/\n]*)).?|[\w$]+|\S|\n`,
    'g',
  );
  return [...code.matchAll(pattern)].flatMap(
    ([text, skipped, string, operator, bracketed, slashed = '']): Token | [] => {
      if (skipped) return [];
      if (operator) return { text: bracketed ?? slashed, quote: operator.endsWith('x') ? '`' : '"' };
      if (!string) return { text };
      const quote = /^(?:"""|'''|.)/.exec(string)?.[0] ?? '';
      const inner = string.slice(quote.length, -quote.length);
      return { text: inner.replace(/\\([\\'"`n])/g, (_, letter) => (letter === 'n' ? '\n' : letter)), quote };
    },
  );
}

const HOME = /^(?:homedir|home|HOME)$/;
/** `~`, and the home folder put into a string: `${process.env.HOME}`, `{Path.home()}`, `$ENV{HOME}`. */
const HOME_IN_TEXT = /^~(?=\/|$)|(?:\$ENV|[$#])?\{[\w.[('"]{0,30}\b(?:HOME|home|homedir)\b[\]()'"]{0,4}\}/g;
const JOINS =
  /^(?:join|resolve|expanduser|expand_path|abspath|Path|split|str|os|path|require|process|env|environ|\$?ENV|shlex|pathlib|Dir|File|glob|sys|shutil|which)$/;
/** The named arguments that stand for the first ones. */
const KEYWORD = /^(?:args|mode|path|file)$/;
/** What a member adds to a path, or stands for: `Path('a').parent`, `sys.executable`. */
const MEMBERS: Record<string, string> = {
  parent: '/..',
  iterdir: '/*',
  glob: '/',
  rglob: '/',
  executable: 'python',
  execPath: 'node',
};
const MOST_TOKENS = 200;

/** What a string stands for, or a name of the home or the current folder. Undefined for any other token. */
function literalAt(tokens: Token[], at: number, home: string): string | undefined {
  const { text, quote } = tokens[at] as Token;
  if (text === 'HOME' || (!quote && HOME.test(text))) return home;
  if (!quote && tokens[at - 1]?.text === '.' && Object.hasOwn(MEMBERS, text) && tokens[at - 2]?.text !== text)
    return MEMBERS[text];
  if (!quote) return /^(?:cwd|getcwd|pwd)$/.test(text) && !/^[=:]$/.test(tokens[at + 1]?.text ?? '') ? '.' : undefined;
  // The `os` of `require('os').homedir()` is no part of the path.
  const isModule = /^(?:os|(?:node:)?path)$/.test(text) && tokens[at - 1]?.text === '(';
  return isModule ? '' : text.replace(HOME_IN_TEXT, () => home).replace(/^\$?\{(?:process\.|os\.get)cwd\(\)\}/, '.');
}

/** A name that stands for some text, unlike the `os` of `os.path.join` or the key in `{ cwd: x }`. */
function isVariable(tokens: Token[], at: number): boolean {
  const [text = '', next, member = ''] = [0, 1, 2].map((step) => tokens[at + step]?.text);
  return /^[\w$]/.test(text) && !JOINS.test(text) && next !== ':' && !(next === '.' && JOINS.test(member));
}

/** The arguments of the call, or the value, that starts at a token: `'a' + x, ['b']` gives `a$x` and `b`. */
export function argumentsAt(tokens: Token[], start: number, names: Map<string, Argument[]>, home: string): Argument[] {
  const args: Argument[][] = [[]];
  /** For each open bracket, whether its commas join a path. */
  const open: boolean[] = [];
  for (let at = start; at < Math.min(tokens.length, start + MOST_TOKENS); at++) {
    const { text } = tokens[at] as Token;
    const [current = [], before, next] = [args.at(-1), tokens[at - 1]?.text ?? '', tokens[at + 1]?.text];
    const known = literalAt(tokens, at, home);
    if (known !== undefined) current.push(literal(known));
    else if ('(['.includes(text)) open.push(text === '(' && /^(?:join|resolve|Path)$/.test(before) && at > start);
    else if (')]'.includes(text)) {
      if (open.pop() === undefined || (open.length === 0 && tokens[start]?.text === '(')) break;
    } else if (text === '/' || (text === ',' && open.at(-1))) current.push(literal('/'));
    else if (text === ',' || (text === '+' && before === ']' && next === '[')) args.push([]);
    else if (text === '{' && before === '$ENV') continue;
    else if (text === '{' || next === '=' || (open.length === 0 && /^[;:\n}]$/.test(text))) {
      if (!KEYWORD.test(text) && !KEYWORD.test(before) && !/^(?:args|cmd)$/.test(next ?? '')) break;
    } else if (names.has(text)) {
      const [first = literal(''), ...more] = names.get(text) ?? [];
      current.push(first);
      args.push(...more.slice(0, MOST_TOKENS).map((arg) => [arg]));
    } else if (isVariable(tokens, at)) current.push(unknown(`$${text.replace('$', '')}`));
  }
  return args.filter((pieces) => pieces.length > 0).map((pieces) => joined(pieces, ''));
}

/** Where the receiver of the method at a token starts: at `p` in `p.read_text`, and at the `(` in `Path('a').read_text`. */
export function receiverAt(tokens: Token[], method: number): number {
  let depth = 0;
  for (let at = method - 2; at >= Math.max(0, method - MOST_TOKENS); at--) {
    const { text, quote } = tokens[at] as Token;
    if (!quote) depth += text === ')' ? 1 : text === '(' ? -1 : 0;
    if (depth === 0) return at;
  }
  return method;
}
