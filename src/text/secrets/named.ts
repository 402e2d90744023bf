import { HINT, strengthOf } from './names.ts';
import { isLiteral, looksLikePassword, looksRandom, QUOTE, type Secret, valueSpanAt } from './value.ts';

/** A name and what joins it to a value. The value is not consumed, as it may hold names of its own. */
const NAMED = new RegExp(String.raw`(?<![\w.-])([\w.-]{2,80})(${QUOTE}?\]? ?[=:] ?|[ \t]+)`, 'g');
/** Commands that search for, rewrite or talk about a name, where only a random-looking value counts. */
const MENTIONING =
  /\b(?:[ef]?grep|rg|ag|ack|sed|awk|git (?:commit|log|checkout|switch|branch|tag)|gh (?:issue|pr|search)) [^|;&]*$/;
/** A database client's bare `--password` asks for one, so the next word is the database. */
const PROMPTING = /\b(?:psql|pg_\w+|(?:create|drop|vacuum)db|mysql\w*|mariadb) [^|;&]*--password $/;
const SCHEME = /(?:bearer|basic|token|digest|bot|api-?key|key|oauth|ssws|negotiate) +/iy;
const HEADER = /^(?:x-|(?:proxy-)?authorization$|api-?key$|private-token$)/i;
/** Code that fetches the value: `get_token()`, `env["T"]`, `process.env.T`. */
const CODE =
  /^(?:[A-Za-z_](?:[A-Za-z_.]|\?\.)*\\*[([]|(?:process|os|self|this|args|config|settings|env|req|request|secrets|var)\.[A-Za-z_]|(?:await|new) )/;
const COOKIES = /(?:; ?[\w.-]+=[^\s"'\\;)]*)*/y;

/** Whether the text sets the name to a value, rather than just mention it in a sentence or a command. */
function isSet(name: string, joint: string, before: string, quoted: boolean): boolean {
  if (joint.includes('=')) return !joint.startsWith(' ') || quoted;
  if (!joint.includes(':')) return name.startsWith('--') || (quoted && /^password$/i.test(name));
  return quoted || HEADER.test(name) || (/["']$/.test(before) && joint === ': ');
}

/** The value after a name: past a scheme such as `Bearer`, and to the end of a Cookie header. */
function valueAfter(text: string, from: number, isCookieHeader: boolean): [start: number, end: number] {
  const [start, end] = valueSpanAt(text, from);
  SCHEME.lastIndex = start;
  if (SCHEME.test(text)) {
    return start > from && end > SCHEME.lastIndex ? [SCHEME.lastIndex, end] : valueSpanAt(text, SCHEME.lastIndex);
  }
  COOKIES.lastIndex = end;
  return [start, isCookieHeader && start === from ? end + (COOKIES.exec(text)?.[0].length ?? 0) : end];
}

/** Credentials that a name gives away: assignments, headers, query strings, flags and request bodies. */
export function namedSecrets(text: string): Secret[] {
  if (!HINT.test(text)) return [];
  const found: Secret[] = [];
  NAMED.lastIndex = 0;
  for (let match = NAMED.exec(text); match; match = NAMED.exec(text)) {
    const [, name = '', joint = ''] = match;
    const strength = HINT.test(name) && strengthOf(name);
    // In `TOKEN= make` the value is empty.
    if (!strength || joint === '= ') continue;
    const from = NAMED.lastIndex;
    const before = text.slice(Math.max(match.index - 200, 0), match.index);
    if (name === '--password' && PROMPTING.test(before + match[0])) continue;
    const quoted = valueSpanAt(text, from)[0] > from;
    const set = isSet(name, joint, before, quoted);
    // A plain word before a space is prose or a subcommand, as in `git log --grep key 1a2b3c4d...`.
    if (!set && joint.trim() === '' && !/_|^bearer$/i.test(name) && !(strength !== 'hint' && /\w-/.test(name)))
      continue;
    // A key in a store, as in `session:8f14e45f...`.
    if (!set && joint === ':' && strength === 'hint') continue;
    const isCookie = /cookie$/i.test(name);
    const [start, end] = valueAfter(text, from, isCookie && joint.includes(':'));
    const value = text.slice(start, end);
    const values = isCookie ? value.split(/; ?/).map((cookie) => cookie.slice(cookie.indexOf('=') + 1)) : [value];
    const isGiven =
      strength !== 'hint' &&
      (set || (name.includes('_') && value.length >= 32)) &&
      value.length > 2 &&
      !before.endsWith('/') &&
      !MENTIONING.test(before) &&
      !CODE.test(text.slice(start, start + 80)) &&
      values.some(isLiteral);
    // `"Password: wrong length"` is a message, where `"password": "wrong length"` is data.
    const isProse = joint === ': ' && !quoted && !HEADER.test(name);
    const sure =
      values.some(looksRandom) ||
      (isGiven && ((strength === 'credential' && !isProse) || values.some(looksLikePassword)));
    // `--secret` mostly takes the name of one.
    if (sure || (isGiven && !isProse && name !== '--secret')) found.push({ start, end, sure });
    // A value is read once, which keeps this linear. A quoted one that is no secret may still hold one.
    if (sure || !quoted) NAMED.lastIndex = end;
  }
  return found;
}
