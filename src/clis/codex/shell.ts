// How Codex takes a command line apart.
import { basename } from 'node:path';
import { type CommandLine, parseCommandLine } from '../../engine/shell/parse.ts';
import type { Word } from '../../engine/shell/word.ts';
import { scriptOf } from './rules.ts';

/** Bare text that no shell would change, and quoted text with no escape or variable. */
const LITERAL = /^(?!=)(?:[^\s\\'"$`*?[\]{}~^#]|'[^']*'|"(?:[^"\\$`]|\\[^"\\$`\n])*")+$/;
const isLiteral = ({ text }: Word): boolean => (text.length < 20_000 ? LITERAL.test(text) : false);

/** Its parser takes these for keywords or declarations. */
const NO_COMMAND = new Set(['export', 'declare', 'typeset', 'readonly', 'local', 'unset', 'unsetenv', '[', '[[']);

export interface PlainCommand {
  text: string;
  words: string[];
}

/** The commands of a line that holds only plain words, joined by `&&`, `||`, `;`, `|` or newlines. */
export function plainCommands(
  source: string,
  { commands, constructs, failed }: CommandLine,
): PlainCommand[] | undefined {
  if (failed || commands.length === 0 || [...constructs].some((construct) => construct !== 'pipeline'))
    return undefined;
  let [between, done] = ['', 0];
  for (const { text, words, assignments, redirects } of commands) {
    const program = words[0]?.text ?? '"';
    if (assignments.length + redirects.length > 0 || /["']/.test(program) || NO_COMMAND.has(program)) return undefined;
    const start = source.indexOf(text, done);
    if (start < 0 || !words.every(isLiteral)) return undefined;
    between += `${source.slice(done, start)} `;
    done = start + text.length;
  }
  // A comment, a `!` or a `|&` stands between commands.
  if (!/^(?:[\s;|\\]|&&)*$/.test(between + source.slice(done))) return undefined;
  return commands.map(({ text, words }) => ({ text, words: words.map(({ value }) => value) }));
}

const MOST_WRAPPERS = 8;

/** The one command that Codex finds dangerous: `rm` with a force option, also behind `sudo`, `env`, `trap` or a shell. */
export function forcesRemoval(words: string[], depth = 0): boolean {
  const [program = '', ...args] = words;
  const script = basename(program) === 'trap' ? args[args[0] === '--' ? 1 : 0] : scriptOf(words);
  if (depth > MOST_WRAPPERS) return true;
  if (script !== undefined) return holdsForcedRemoval(parseCommandLine(script), depth + 1);
  switch (basename(program)) {
    case 'rm':
      return args
        .slice(0, args.includes('--') ? args.indexOf('--') : undefined)
        .some((arg) => /^(?:--force$|-(?!-).*f)/s.test(arg));
    case 'sudo':
      return forcesRemoval(args, depth + 1);
    case 'env': {
      const start = args.findIndex((arg) => !/^(?:-i$|--ignore-environment$|[^-=][^=]*=)/.test(arg));
      return start >= 0 && forcesRemoval(args.slice(args[start] === '--' ? start + 1 : start), depth + 1);
    }
    default:
      return false;
  }
}

/** Anywhere in a line, going by the words that it can read. */
export const holdsForcedRemoval = ({ commands, failed }: CommandLine, depth = 1): boolean =>
  !failed &&
  commands.some(
    ({ words }) =>
      words[0] &&
      isLiteral(words[0]) &&
      forcesRemoval(
        words.filter(isLiteral).map(({ value }) => value),
        depth,
      ),
  );
