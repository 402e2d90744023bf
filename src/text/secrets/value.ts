export interface Secret {
  start: number;
  end: number;
  /** False where it may as well be an ordinary word, as in `--token USDC`. */
  sure: boolean;
}

/** A quote as it looks bare, in JSON text (`\"`), in shell-quoted text (`'\''`), or doubled by Claude Code (`''`). */
export const QUOTE = String.raw`(?:(?:'\\{1,2}''){1,2}|'"'"'|''(?=\w)|\\{0,7}["'])`;
const OPENING = new RegExp(QUOTE, 'y');
const BARE = /(?:[^\s"'`\\&;|<>()]|\\{1,4}[^\s"'\\\w])*/y;

/** The shell word or quoted string that starts at `from`, without its quotes or a rule's closing `:*`. */
export function valueSpanAt(text: string, from: number): [start: number, end: number] {
  OPENING.lastIndex = from;
  const quote = OPENING.exec(text)?.[0] ?? '';
  const start = from + quote.length;
  // In `grep "TOKEN=" .env` the quote closes a string.
  const close = quote && /[^\s),;|]/.test(text.charAt(start)) ? closingQuote(text, quote, start) : -1;
  if (close >= 0) return [start, close];
  BARE.lastIndex = start;
  const word = BARE.exec(text)?.[0] ?? '';
  return [start, start + word.length - (word.endsWith(':*') ? 2 : 0)];
}

function closingQuote(text: string, quote: string, start: number): number {
  let close = text.indexOf(quote, start);
  while (close > 0 && quote.endsWith('"') && text[close - 1] === '\\') close = text.indexOf(quote, close + 1);
  return close;
}

/** `$up3r!` is no variable. */
const VARIABLE = /^\\*(?:`|\$(?:$|\\*[{(]|[A-Za-z_]\w*(?:$|[\s/$:.\\"'*-])|[\d@*]$))|^%\w+%$/;
/** A template, a pattern, an option, a file for curl, or an entry in a secret store. */
const REFERENCE =
  /^(?:[<[{(*^=\u2026]|\.[*+.]|\\+[(\w]|--?[a-z][a-z-]*$|-[A-Z]$|@?-$|@[\w-]*[./][\w./-]*$|(?:op|vault|env|file):)/;
const PATH = /^(?:\.{0,2}\/|~\/|[A-Z]:[\\/])(?:[a-z._-]+|Users)(?:[\\/]|$)|^\.{1,2}\/|^~\/|^[A-Z]:\\|^https?:\/\//;
const FILE = /^[\w./-]+\.(?:json|pem|key|txt|env|ya?ml|p12|crt|pub|jar)$/;
/** An account on a blockchain, which is public. Its key is longer. */
const ADDRESS = /^0x[\da-f]{40}$/i;
const FILLER =
  'your|my|the|a|some|new|old|here|test|testing|dev|local|mock|stub|invalid|wrong|bad|api|access|auth|user|key|token|' +
  'secret|pass|password|passwd|pwd|value|string|jwt|sk|ant|ghp|foo|bar|baz|abc|x+|todo|tbd|change|me|changeme|' +
  'present|absent|missing|set|not|found|ok|never|always|auto|prompt|enabled|disabled|hidden|masked|' +
  'true|false|yes|no|on|off|none|null|nil|undefined|empty|unset|required|optional|include|omit|basic|bearer|0|1';
const ONLY_FILLER = new RegExp(`^(?:(?:${FILLER})(?:[-_ .:]+|$))+$`, 'i');
const BLANKED = /x{6}|\*{3}|\.{3}$|\u2026|\[secret\]/i;
const LABELLED = /example|placeholder|redacted|dummy|(?:^|[-_])(?:your|fake|sample)[-_]/i;

/** A label does not clear a value with digits in it, as a real credential may hold any word. */
export const isPlaceholder = (value: string): boolean =>
  BLANKED.test(value) || (LABELLED.test(value) && !/\d/.test(value));

/** Whether text in a credential's place is the credential itself. */
export function isLiteral(value: string): boolean {
  if (!/[\p{L}\p{N}]/u.test(value) || VARIABLE.test(value) || REFERENCE.test(value) || isPlaceholder(value))
    return false;
  if (value.length > 200) return true;
  if (value.endsWith('*') && !/\d/.test(value)) return false;
  return !PATH.test(value) && !FILE.test(value) && !ADDRESS.test(value) && !ONLY_FILLER.test(value);
}

/** For a place that may hold a credential or just a name: a long run of letters and digits that is no word. */
export const looksRandom = (value: string): boolean =>
  value.length >= 16 &&
  !/\s|^sha\d+[:-]/.test(value) &&
  isLiteral(value) &&
  value
    .split(/[^A-Za-z\d]/)
    .some((run) => run.length >= 8 && /\d[A-Za-z]+\d|[a-z]\d+[A-Z]|[a-z]{8}\d{6}/.test(run.slice(0, 200)));

/**
 * Whether some run of letters and digits reads as no words. Words change between small letters, capitals and digits
 * seldom (`refactorLayer2`), and random text all the time. A long run of one kind is no word either.
 */
export const hasRandomRun = (text: string): boolean =>
  (text.slice(0, 400).match(/[A-Za-z\d]{10,}/g) ?? []).some((run) => {
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
    const inWords = pieces.filter((piece) => /^\D{3,19}$/.test(piece) && /[aeiouy]/i.test(piece)).join('').length;
    if (pieces.some((piece) => piece.length >= 20)) return true;
    return pieces.length >= 4 && (inWords < run.length * 0.7 || run.length / pieces.length < 3.3);
  });

/** Names that people give to things: `db-creds`, `no:warnings`, `tls-v2`, `mem2reg`, `ERC20`, `colorPrimary`. */
const NAME_PIECE = /^(?:[A-Za-z]{0,19}|[A-Za-z]{0,3}\d{1,4}|[a-z]+2[a-z]+)$/;

/** For a place that holds a name as often as a credential: `hunter2`, `p@ss!` or `qLmZxRtVbNcK`, but no plain name. */
export const looksLikePassword = (value: string): boolean =>
  value.length >= 6 &&
  isLiteral(value) &&
  (hasRandomRun(value) || !value.split(/[-_.:/,= ]/).every((piece) => NAME_PIECE.test(piece)));
