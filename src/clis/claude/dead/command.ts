import { commandPattern } from '../match/command-pattern.ts';

/** What is wrong with the text between a rule's parentheses, and what to put there if that is clear. */
export interface Flaw {
  why: string;
  specifiers?: string[];
}

const CONTINUATION = /^(?:do|done|then|else|elif|fi|esac|EOF|\}|__NEW_LINE_\w*)(?:$|[\s;)]|:\*$)/;
const OPENING = /^(?:for|while|until|if|case|select)(?:$|\s|:\*$)/;
const CLOSING = /[;&\n]\s{0,80}(?:done|fi|esac)\b/;

/** Signs of a regular expression. `.*` alone is none: `rm .*`, `cat a.*` and `mkfs.*` all match real commands. */
const REGEX_SIGNS = [
  /^\^|^\.[*+](?!\/)|^[\w-]+\\[sb]/,
  /^[\w -]+\([\w -]+\|[\w |-]+\)/,
  /^(?!mkfs|fsck|mount|python|pip)[a-z-]+\.\*$/,
  /^(?:git|gh|npm|pnpm|yarn|docker|kubectl|cargo|sudo|curl) (?:[a-z-]*|(?:run|push|commit|install) )\.[*+]$/,
  /^[\w -]+ --?[a-zA-Z][a-zA-Z-]{0,40}\.\*$/,
];

/** Most rules: words, perhaps with arguments after them. */
const PLAIN = /^[\w/-]+(?: [\w./"=-]+)*(?::\*| \*)?$/;

function globOfRegex(regex: string): string[] | undefined {
  const text = regex.replace(/^\^|\$$/g, '').replace(/\\s[+*]?/g, ' ');
  const [, before = text, choice = '', after = ''] = /^([^(]*)\(([\w |-]+)\)(.*)$/s.exec(text) ?? [];
  const options = choice.split('|').map((option) => before + option + after);
  if (options.some((option) => /[\\^$*+?()[\]{}|]/.test(option.replace(/\.[*+]|\\\./g, '')))) return undefined;
  return options.map((option) => option.replace(/\.[*+]|\\(\.)/g, (_, dot) => dot ?? '*'));
}

export function commandFlaw(specifier: string, isAllow: boolean): Flaw | undefined {
  if (CONTINUATION.test(specifier) || (OPENING.test(specifier) && !CLOSING.test(specifier))) {
    return { why: 'it is a fragment of shell syntax, and rules see the commands inside a loop or condition' };
  }
  if (PLAIN.test(specifier)) return undefined;
  if (REGEX_SIGNS.some((sign) => sign.test(specifier))) {
    return { why: 'it is a regular expression, and the only wildcard is *', specifiers: globOfRegex(specifier) };
  }
  if (/^[\w./-]+\u00a0|\u00a0\*$/.test(specifier)) {
    return { why: 'it holds a no-break space', specifiers: [specifier.replaceAll('\u00a0', ' ')] };
  }
  if (specifier.startsWith('command:') && specifier !== 'command:*') {
    return { why: '"command:" is taken as part of the command', specifiers: [specifier.slice(8).trim()] };
  }
  // After a script's name, as in `npm run test:* --watch`, the colon is meant.
  if (/^(?:git [a-z-]+|[a-z-]+):\*./.test(specifier)) {
    const spelled = specifier.replace(':*', ' *');
    return { why: '":*" is a wildcard only at the end', specifiers: /[;&|]|:\*/.test(spelled) ? undefined : [spelled] };
  }
  const { kind, pieces } = commandPattern(specifier);
  const [head = ''] = pieces;
  const colon = specifier.endsWith(':*');
  if ((kind === 'exact' || colon) && head !== head.trim()) {
    return { why: 'the space at its edge is taken literally', specifiers: [head.trim() + (colon ? ' *' : '')] };
  }
  // An allow for `cp * out:*` is how Claude Code saves a command with a real glob in it.
  if (colon && (isAllow ? /^[\w-]*\*| -\*/ : /^[^\s*]*\*| -?\* /).test(head)) {
    return { why: 'before ":*", a star is no wildcard', specifiers: head.endsWith('*') ? [head] : [head, `${head} *`] };
  }
  if (kind !== 'exact' && !colon && (isAllow ? /^[\w ./-]+(?:&&|;|\|)/ : /^[\w ./-]+(?:&&|;|\|\|)/).test(head)) {
    if (!OPENING.test(head)) return { why: 'a wildcard rule sees one command of a line at a time' };
  }
  return undefined;
}
