import { Refusal } from '../../basics/errors.ts';
import type { Anchor, Effect, Rule } from '../../model/rule.ts';

/** What is inside a rule's parentheses, checked and in its one neutral spelling. */
export type Pattern = Pick<Rule, 'pattern' | 'anchor'>;

/** Spellings that no CLI would match as the writer meant. */
type Trap = readonly [shape: RegExp, cause: string, fix: string];

function avoid(traps: readonly Trap[], text: string): void {
  const trap = traps.find(([shape]) => shape.test(text));
  if (trap) throw new Refusal(trap[1], trap[2]);
}

const NEGATION: Trap = [/^!/, 'a rule cannot be negated with "!"', 'List only what the rule should cover.'];

const QUOTED = /'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"|\\./g;
const QUOTED_OR_SPACE = /('[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"|\\.)|[ \t]+/g;

/** Tested on the text outside quotes. */
const SHELL_TRAPS: Trap[] = [
  NEGATION,
  [/^\^|\([_ ]?\.\*\)|\(\?:/, 'a command is not a regular expression', 'Write it plainly, with * for any text.'],
  [
    /[|;]|(?<![<>])&(?!>)/,
    'each command of a chain or pipe is matched on its own, so a rule for several never matches',
    'Write one rule for each command.',
  ],
  [/^:\*$/, 'there is no command before ":*"', 'Name the command, or write shell for every command.'],
];

export function shellPattern(text: string, effect: Effect): Pattern {
  if (text.includes('\\*')) throw new Refusal('a * cannot be escaped', 'Remove the backslash: * is always any text.');
  avoid(SHELL_TRAPS, text.replace(QUOTED, '_'));
  const prefix = text.endsWith(':*') ? text.slice(0, -2).trimEnd() : undefined;
  // After another star, ` *` would miss the command without arguments.
  const tail = prefix === '*' || (prefix?.includes('*') && effect !== 'allow') ? '*' : ' *';
  const spelled = prefix === undefined ? text : prefix + tail;
  const pattern = spelled.replace(QUOTED_OR_SPACE, (_, kept) => kept ?? ' ');
  return { pattern: /^\*+$/.test(pattern) ? '' : pattern };
}

const PATH_TRAPS: Trap[] = [
  NEGATION,
  [/^[a-z]:[\\/]/i, 'a drive letter is not a path that rules can match', 'Write C:\\x as //c/x.'],
  [/\\(?![[\]*?\\])|\\\*\*|\w\\\*\./, 'a backslash only escapes [ ] * and ?', 'Separate folders with /.'],
  [/(?:^|\/)\.\.(?:\/|$)/, 'a path with ".." never matches', 'Write the full path, as //srv/x or ~/x.'],
  [/[{}|]/, 'a path has no {a,b} or a|b choices', 'Write one rule for each path.'],
  [/^(?:\$|%\w+%|~[^/])/, 'variables and ~user are not expanded', 'Write ~/x for your home folder, or //srv/x.'],
  [/:\*$/, '":*" is for commands', 'Write folder/** for all that is in a folder.'],
  [/(?<!\\)\[[!^]/, '[!x] and [^x] do not negate in every CLI', 'List the characters that should match.'],
  [
    /(?:^|\/)\[[a-z.[]{2,}\]+(?:[/.]|$)/,
    'square brackets match one character, not a name such as [id]',
    'Escape them, as in \\[id\\].',
  ],
  [/(?<!\\)\[[^[\]]*(?:\[|$)|(?<!\\)\[\]/, 'a [ is not closed', 'Close it, or write \\[ for the character.'],
];

export function pathPattern(text: string): Pattern {
  avoid(PATH_TRAPS, text);
  if (/^\/(?!\/)/.test(text)) {
    const fix = `Write ${text.slice(1) || '**'} for a path in the repository, or /${text} for an absolute one.`;
    throw new Refusal('one leading / could mean the repository or the disk', fix);
  }
  const anchor: Anchor = text.startsWith('//') ? 'disk' : text.startsWith('~') ? 'home' : 'root';
  const names = text.split('/').filter((name, index) => name && name !== '.' && (index > 0 || anchor !== 'home'));
  if (names.length === 0 || (text.endsWith('/') && names.at(-1) !== '**')) names.push('**');
  const pattern = names.join('/');
  // `./~/x` and `./!x` must not come out as spellings that mean something else.
  if (anchor === 'root' && /^[~!]/.test(pattern))
    throw new Refusal('a path cannot start with ~ or !', 'Write ? for it.');
  return anchor === 'root' ? { pattern } : { pattern, anchor };
}

const HOST = /^(?:\*\.)?[a-z0-9_-]+(?:\.[a-z0-9_-]+)*$/;

export function hostPattern(text: string): Pattern {
  const host = text.toLowerCase().replace(/^domain:\s*|\.$/g, '');
  if (host === '*') return { pattern: '' };
  if (HOST.test(host)) return { pattern: host };
  const url = host.includes('://') ? host : `https://${host}`;
  const guess = URL.canParse(url) ? new URL(url).hostname : '';
  throw new Refusal(
    'it takes a host name alone, with no scheme, port or path',
    HOST.test(guess)
      ? `Write fetch(${guess}) for the whole host.`
      : 'Write fetch(example.com) or fetch(*.example.com).',
  );
}

export function mcpPattern(text: string): Pattern {
  const pattern = text.replace(/(?:^|__)\*$/, '');
  if (text === '*' || (/^[\w.-]+$/.test(pattern) && !/^__|__$/.test(pattern))) return { pattern };
  throw new Refusal('it must name one server, or one tool of a server', 'Write mcp__server or mcp__server__tool.');
}
