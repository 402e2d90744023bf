// Gemini CLI's built-in view of a line, which it takes when the rule that matched names no command. It looks at all
// the words and operators of the line as if they were one command.
import { basename, isAbsolute } from 'node:path';
import { leadsTo } from '../../../engine/places.ts';
import type { Place } from '../../../model/place.ts';
import { absolute, within } from '../../../text/path.ts';

const WORD_OR_OPERATOR =
  /\|\||&&|;;|\|&|<\(|<<<|>>|>&|<&|[&;()|<>]|(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|[^\s&;()|<>'"\\])+/gs;
const VARIABLE = /\$(?:\{[^}]*\}|[*@#?$!-]|\w+)/g;
const PIECE = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|[^'"\\]+/gs;

/** Quotes are resolved, and variables are empty. */
export function tokensOf(line: string): string[] {
  const tokens = line.match(WORD_OR_OPERATOR) ?? [];
  const comment = tokens.findIndex((token) => token.startsWith('#'));
  return tokens
    .slice(0, comment < 0 ? undefined : comment)
    .map((token) =>
      token.replace(
        PIECE,
        (plain, single, double, escaped) =>
          single ?? escaped ?? (double ?? plain).replace(VARIABLE, '').replace(/\\(["\\])/g, '$1'),
      ),
    );
}

const HARMLESS = /^(?:echo|expr|false|id|pwd|seq|tr|true|uname|which|whoami)$/;
const READERS = /^(?:cat|head|tail|tac|nl|stat|wc|cut|paste|rev|uniq|numfmt|ls|grep|base64|find)$/;
const SYSTEM_RIPGREP = /^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?s?bin\/rg$/;
const GIT_VALUED = /^(?:-C|-c|--(?:config-env|exec-path|git-dir|namespace|super-prefix|work-tree))$/;
const BRANCH_LISTS = /^(?:-[larv]|-vv|--(?:list|show-current|all|remotes|verbose|format=.*))$/s;

/** By program: the arguments that make it dangerous. */
const DANGEROUS = new Map([
  ['ln', /^(?:--symbolic$|-(?!-).*s)/],
  ['find', /^-(?:exec|execdir|ok|okdir|delete|fls|fprint|fprint0|fprintf)$/],
  ['rg', /^(?:-z$|--search-zip$|--(?:pre|hostname-bin)(?:=|$))/],
  ['base64', /^(?:-o|--output(?:=|$))/],
  ['git', /^(?:-c|--config-env(?:=|$))/],
]);

/** Undefined for a subcommand that it has no view of. */
function gitOnlyReads(args: string[]): boolean | undefined {
  let at = 0;
  while (args[at]?.startsWith('-')) at += GIT_VALUED.test(args[at] ?? '') ? 2 : 1;
  const [subcommand = '', ...rest] = args.slice(at);
  if (subcommand === 'branch') return rest.every((arg) => BRANCH_LISTS.test(arg));
  if (!/^(?:status|log|diff|show)$/.test(subcommand)) return undefined;
  return !rest.some((arg) => /^--(?:(?:output|exec)(?:=|$)|(?:ext-diff|textconv|paginate)$)/.test(arg));
}

export function isDangerous(tokens: string[]): boolean {
  const [program = '', ...args] = tokens.slice(tokens.findIndex((token) => token !== 'sudo'));
  if (program === 'rm') return /^-(?:f|rf|fr)$/.test(args[0] ?? '');
  const mark = DANGEROUS.get(basename(program) === 'rg' ? 'rg' : program);
  return args.some((arg) => mark?.test(arg)) || (program === 'git' && gitOnlyReads(args) === false);
}

export function isSafe([program = '', ...args]: string[], place: Place): boolean {
  const { cwd, home } = place;
  const staysInside = (arg: string): boolean => {
    if (/[$`]|^~[^/]/.test(arg)) return false;
    const path = absolute(arg, cwd, home);
    return within(cwd, path) !== undefined && within(cwd, leadsTo(path, place)) !== undefined;
  };
  const operands = args.flatMap((arg) => (arg.startsWith('-') ? (/=(.*)/s.exec(arg)?.[1] ?? []) : arg));
  if (program === 'git') return gitOnlyReads(args) === true;
  if (program === 'cd') return (operands.length > 0 ? operands : ['~']).every(staysInside);
  if (program === 'sed')
    return args.length <= 3 && args[0] === '-n' && /^\d+(?:,\d+)?p$/.test(args[1] ?? '') && staysInside(args[2] ?? '');
  if (READERS.test(program) || (isAbsolute(program) && SYSTEM_RIPGREP.test(program)))
    return operands.every(staysInside);
  return HARMLESS.test(program);
}

export const runsGit = (tokens: string[]): boolean =>
  tokens
    .filter((token) => !/^[a-z_]\w*=/i.test(token))
    .some(
      (token, index, rest) =>
        /(?:^|\/)git(?:\.exe)?$/i.test(token) && /^(?:sudo|env|time|&&?|\|\|?|[;(])$/.test(rest[index - 1] ?? ';'),
    );
