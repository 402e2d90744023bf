import { isLiteral, looksRandom, QUOTE, type Span, valueAt } from './value.ts';

const HINT = /token|secret|pass|pw|key|auth|cred|cookie|session|sig|pat\b|jwt|bearer/i;
/** A name and what joins it to a value. The value is not consumed, as it may hold names of its own. */
const NAMED = new RegExp(String.raw`(?<![\w.-])([\w.-]{2,80})(${QUOTE}?\]? ?[=:] ?|[ \t]+)`, 'g');

const PLAIN_WORD = /^(?!bearer$|password$)[a-z]+$/i;

const SECRET_NAME =
  /(?:token|secret|passw(?:or)?d|passphrase|(?:^|_)(?:pass|pwd?|pat|jwt)|sshpass|(?:api|access|secret|private|master|license|signing|encryption|account|role|auth|app)_?key|key_base|authorization|cookie)$/;
/** These hold a credential only if the value looks like one. */
const LIKELY_NAME =
  /(?:^|_)(?:token|secret|password|key|apikey|auth|credentials?|session(?:id)?|sig|signature|bearer)(?:_|$)/;
const HARMLESS_NAME =
  /_(?:file|path|dir|url|uri|name|id|type|env|var|stdin|ttl|limit|count|length|header|helper|sock)$|(?:^|_)(?:no|ask|with|use|skip|prompt|max|cache|sort|primary|foreign|partition|idempotency|public|publishable|page|next|continuation|eos|bos|pad|first|second)_(?:[a-z]+_)?(?:token|key|pass|password|secret)$|^(?:old_?)?pwd$/;
/** Commands that search for, rewrite or talk about a name, where only a random-looking value counts. */
const MENTIONING = /\b(?:grep|rg|sed|git (?:commit|log)) [^|;&]*$/;
const SCHEME = /(?:bearer|basic|token|digest|bot|api-?key|key|oauth|ssws|negotiate) +/iy;

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[-.]+/g, '_')
    .replace(/^_+/, '')
    .toLowerCase();

/** Whether the text sets the name to a value, rather than just mention it in a sentence or a command. */
function isSet(name: string, joint: string, before: string, quoted: boolean): boolean {
  if (joint.includes('=')) return !joint.startsWith(' ') || quoted;
  if (!joint.includes(':')) return name.startsWith('--') || (quoted && /^password$/i.test(name));
  const header = /^(?:x-|authorization$|api-?key$|private-token$)/i.test(name);
  return quoted || header || (/["']/.test(before) && joint === ': ');
}

/** Credentials that a name gives away: assignments, headers, query strings, flags and request bodies. */
export function namedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  if (!HINT.test(text)) return spans;
  NAMED.lastIndex = 0;
  for (let match = NAMED.exec(text); match; match = NAMED.exec(text)) {
    const [, name = '', joint = ''] = match;
    // Our own sentences stop here, and so never have the large patterns compiled.
    if (!HINT.test(name) || (joint === ' ' && PLAIN_WORD.test(name))) continue;
    const words = wordsOf(name);
    // `--secret` mostly takes the name of one.
    const certain = SECRET_NAME.test(words) && name !== '--secret';
    if (!(certain || LIKELY_NAME.test(words)) || (HARMLESS_NAME.test(words) && name !== 'Pwd')) continue;
    // In `TOKEN= make` the value is empty, and a database client's bare `--password` asks for one.
    if (
      joint === '= ' ||
      (joint === ' ' &&
        name === '--password' &&
        /\b(?:psql|mysql) $/.test(text.slice(Math.max(match.index - 7, 0), match.index)))
    )
      continue;
    const from = NAMED.lastIndex;
    let [start, end] = valueAt(text, from);
    const set = isSet(name, joint, text.charAt(match.index - 1), start > from);
    // A plain word before a space is prose or a subcommand, as in `git log --grep key 1a2b3c4d...`.
    if (!set && joint.trim() === '' && !/_|^bearer$/i.test(name) && !(certain && /\w-/.test(name))) continue;
    SCHEME.lastIndex = start;
    if (SCHEME.test(text))
      [start, end] = start > from && end > SCHEME.lastIndex ? [SCHEME.lastIndex, end] : valueAt(text, SCHEME.lastIndex);
    if (words.endsWith('cookie') && joint.includes(':') && start === from) end = endOfCookies(text, end);
    const value = text.slice(start, end);
    const sure = certain && (set || (name.includes('_') && value.length >= 32)) && value.length > 2;
    const found =
      sure && !MENTIONING.test(text.slice(Math.max(match.index - 200, 0), match.index))
        ? isLiteral(words.endsWith('cookie') ? cookieValue(value) : value)
        : looksRandom(value);
    if (found) spans.push([start, end]);
    // A value is read once, which keeps this linear. A quoted one that is no secret may still hold one.
    if (found || start === from) NAMED.lastIndex = end;
  }
  return spans;
}

const MORE_COOKIES = /(?:; ?[\w.-]+=[^\s"'\\;)]*)*/y;

function endOfCookies(text: string, from: number): number {
  MORE_COOKIES.lastIndex = from;
  return from + (MORE_COOKIES.exec(text)?.[0].length ?? 0);
}

const cookieValue = (cookies: string): string => cookies.slice(cookies.indexOf('=') + 1);
