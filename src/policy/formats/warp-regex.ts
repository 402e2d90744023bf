import { Refusal } from '../../basics/errors.ts';

const MAX_CHOICES = 256;
const MAX_LENGTH = 2000;
/** Stand-ins for `^`, for `$`, and for a part that a glob cannot say. */
const [START, END, UNKNOWN] = ['\u0001', '\u0002', '\u0003'];

/** An opening bracket, a character class, an escape or one character; then its quantifier. */
const TOKEN =
  /(\((?:\?(?:[a-zA-Z-]*:|P?<\w+>|[a-zA-Z-]+(?=\))|<?[=!]))?|\[\^?\]?(?:\\.|[^\]\\])*\]?|\\[pPxu]\{\w*\}|\\.|.)((?:[*+?]|\{[\d,]+\})\??)?/gs;
const ANY = ['.', '[\\s\\S]'];
const SPACE = [' ', '\\s', '[ \\t]'];

export interface Globs {
  /** With `*` for any text. If not `exact`, they match more than the regex does. */
  globs: string[];
  exact: boolean;
}

/** What one token can stand for. `\b` is dropped for an ask, which only makes it stricter. */
function choices(atom: string, quantifier: string, grant: boolean): string[] {
  if (ANY.includes(atom)) return quantifier === '*' || (quantifier === '+' && !grant) ? ['*'] : [UNKNOWN];
  if (SPACE.includes(atom) && /^[*+]$/.test(quantifier)) return quantifier === '+' ? [' '] : ['', ' '];
  if (atom === '\\b') return grant ? [END, ' '] : [''];
  const literal = /^\\?([^\\*[]|(?<=\\)[\\[])$/s.exec(atom)?.[1];
  const plain = literal !== undefined && !/^\\\w|^[+?]|\p{Cc}/u.test(atom);
  const special = SPACE.includes(atom) ? ' ' : { '^': START, $: END }[atom];
  return repeat([special ?? (plain ? literal : UNKNOWN)], quantifier);
}

const repeat = (texts: string[], quantifier: string): string[] =>
  quantifier === '' ? texts : quantifier === '?' ? ['', ...texts] : [UNKNOWN];

/** Every text that the regex spells out, with groups multiplied through. */
function expand(regex: string, grant: boolean): string[] {
  if (regex.length > MAX_LENGTH) return [UNKNOWN];
  const open = (): { done: string[]; now: string[] } => ({ done: [], now: [''] });
  const outer: ReturnType<typeof open>[] = [];
  let group = open();
  const append = (texts: string[]): void => {
    const tooMany = group.done.length + group.now.length * texts.length > MAX_CHOICES && texts.length > 1;
    group.now = group.now.flatMap((start) => (tooMany ? [UNKNOWN] : texts).map((text) => start + text));
  };
  for (const [, atom = '', suffix = ''] of regex.matchAll(TOKEN)) {
    const quantifier = suffix.length > 1 ? suffix.replace(/\?$/, '') : suffix;
    if (atom === '|') {
      group.done.push(...group.now);
      group.now = [''];
    } else if (atom.startsWith('(')) {
      // Flags and look-arounds change what all the rest means.
      if (/^\(\?(?!s?:?$|P?<\w)/.test(atom)) return [UNKNOWN];
      outer.push(group);
      group = open();
    } else if (atom === ')') {
      const inner = [...group.done, ...group.now];
      group = outer.pop() ?? unbalanced();
      append(repeat(inner, quantifier));
    } else if (atom === '\\b' && grant && !group.now.every((text) => /\w/.test(text.slice(-1)))) append([UNKNOWN]);
    else append(choices(atom, quantifier, grant));
  }
  return outer.length > 0 ? unbalanced() : [...group.done, ...group.now];
}

function unbalanced(): never {
  throw new Refusal(
    'the parentheses of this regex do not pair up, so Warp rejects it.',
    'Write \\( for the character.',
  );
}

/**
 * A command regex as globs. Warp adds `^` and `$` without a group, so in `a|b` each side is open at one end.
 * An ask keeps that reach; a grant gets only the commands that it spells out.
 */
export function regexGlobs(regex: string, grant: boolean): Globs {
  // After a space, `.+` and `.*` are the same at the end of a trimmed command.
  const wrapped = `^${regex}$`.replace(/(?<= |\\s\+?)\.\+(?=(?:\)\??)*\$+$)/, '.*');
  const texts = expand(wrapped, grant).map((text) => {
    const inner = text.replace(new RegExp(`^${START}+|${END}[${END}*]*$`, 'g'), '');
    const open = (anchored: boolean): string => (anchored || grant ? '' : '*');
    return open(text.startsWith(START)) + inner + open(text.includes(END));
  });
  const unsaid = new RegExp(`[${START}${END}${UNKNOWN}]`, 'g');
  const globs = texts.map((text) => text.replace(unsaid, '*').replace(/\*+/g, '*'));
  // Warp trims a command before it matches. A rule's runs of spaces count as one, which would widen a grant.
  const live = globs.filter((glob) => glob !== '' && glob === glob.trim() && !(grant && glob.includes('  ')));
  return { globs: [...new Set(live)], exact: !texts.some((text) => text.search(unsaid) >= 0) };
}

/** The regex with its spaces and escaped characters as a command has them, even where no glob can say it. */
export const spelledOut = (regex: string): string =>
  regex.replace(/(?:\\s|\[(?: |\\[st])+\]| )(?:[*+]|\{[\d,]+\})?/g, ' ').replace(/\\(\W)/g, '$1');
