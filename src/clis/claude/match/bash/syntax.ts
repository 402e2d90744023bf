import type { CommandLine, Construct, SimpleCommand, Variable } from '../../../../engine/shell/parse.ts';
import { type Expansion, type Word, withExpansions } from '../../../../engine/shell/word.ts';
import { among } from '../words.ts';

const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"|\\\S/gs;

/** The text with each quoted or escaped stretch turned into one plain letter. */
const unquoted = (text: string): string => text.replace(QUOTED, 'q');

const isDocument = ({ operator }: { operator: string }): boolean => operator === '<<' || operator === '<<-';

/** `"$(cat <<'EOF' ... EOF)"`, the usual way to pass a commit message, counts as plain text. */
export const isLiteralText = (text: string): boolean => /^\$\(cat <<-? ?(?:'\w+'|"\w+")\n/.test(text);

/** The commands that Claude Code sees. */
export const commandsOf = ({ commands }: CommandLine): SimpleCommand[] =>
  commands.filter(
    ({ text, within }) =>
      !within.includes('coproc') && !(within.includes('substitution') && isLiteralText(`$(${text}\n`)),
  );

/** The assignments that stand alone, and so last for the rest of the line. */
export const variablesOf = (commands: SimpleCommand[]): Variable[] =>
  commands.flatMap(({ words, assignments }) => (words.length > 0 ? [] : assignments));

/** Whether the line is only words, quotes, pipes, lists and simple redirects, on one line. */
export function isPlain(source: string, { commands, constructs }: CommandLine): boolean {
  const isSimple = ({ assignments, words }: SimpleCommand): boolean =>
    assignments.length === 0 && words[0]?.text !== 'time' && words.every(({ expansions }) => expansions.length === 0);
  const unusual = /;$|<<|[\s;&|]#|[\s=:<>]~|\|&|&>|[^\w \t@%+=:,./^*?#~&|;<>-]/;
  return (
    commands.every(isSimple) && [...constructs].every((name) => name === 'pipeline') && !unusual.test(unquoted(source))
  );
}

const UNFOLLOWED: Partial<Record<Construct, string>> = {
  group: 'a group in braces',
  case: 'a case statement',
  select: 'a select loop',
  function: 'a function definition',
  coproc: 'a coprocess',
  arithmetic: 'an arithmetic command',
  process: 'a process substitution',
};

/** Variables that the shell or the system sets. Claude Code takes them as harmless inside a longer quoted string. */
const isKnownVariable = among(`
  HOME PWD OLDPWD USER LOGNAME SHELL PATH HOSTNAME UID EUID PPID RANDOM SECONDS LINENO TMPDIR BASH_VERSION BASHPID
  SHLVL HISTFILE IFS ? $ ! # 0 -`);

/** `computed` holds the variables that the line sets to the output of a command. */
function isFollowed({ kind, text, quoted, name = '' }: Expansion, computed: Set<string>): boolean {
  if (kind === 'arithmetic') return !/[a-z_$]/i.test(text.slice(1));
  if (kind === 'command') return quoted;
  if (kind !== 'variable' || text.startsWith('${')) return false;
  return name === 'HOME' || (quoted && (isKnownVariable(name) || computed.has(name)));
}

function unfollowedWord(word: Word, computed: Set<string>): string | undefined {
  const { text, expansions } = word;
  const unknown = expansions.find((expansion) => !isFollowed(expansion, computed));
  if (unknown) return unknown.text;
  if (expansions.length > 0) {
    // A string that holds nothing but unknown text could be any option.
    const isFixed = ({ kind, text, name }: Expansion): boolean =>
      kind === 'arithmetic' || name === 'HOME' || isLiteralText(text);
    return /"[ \0]*"/.test(withExpansions(text, word, (found) => (isFixed(found) ? 'q' : '\0'))) ? text : undefined;
  }
  const bare = unquoted(text);
  if (/\\\s/.test(bare)) return 'a backslash before a space';
  return /^=\w|\$$|~\[/.test(bare) || /^[^'"]*\{['"]/.test(text) ? text : undefined;
}

const isWholeSubstitution = ({ text, expansions: [first] }: Word): boolean =>
  first?.kind === 'command' && first.text === text;

function unfollowedRedirect(command: SimpleCommand, next: SimpleCommand | undefined): string | undefined {
  const { text, words, redirects } = command;
  const last = redirects.at(-1);
  if (!last) return undefined;
  if (words[0]?.text === '[') return 'a redirect of a test';
  const document = redirects.find(isDocument);
  if (document) {
    if (!document.literal) return 'a here-document with an unquoted end marker';
    if (document !== last || next?.after) return 'text after the start of a here-document';
    return /\{["']/.test(document.target.text) ? 'a quote after a brace in a here-document' : undefined;
  }
  if (redirects.some(({ operator, target }) => operator === '<>' || target.value === '-'))
    return 'this kind of redirect';
  return words.length === 0 || /^\d*[<>]/.test(text) || text.endsWith(last.target.text)
    ? undefined
    : 'an argument after a redirect';
}

/** What in the line Claude Code cannot follow, apart from `( )` and `&`. It then tries no allow rule on the parts. */
export function whyOpaque(source: string, line: CommandLine): string | undefined {
  const { constructs, failed, loops } = line;
  if (failed) return 'a syntax error';
  const construct = [...constructs].map((name) => UNFOLLOWED[name]).find(Boolean);
  if (construct) return construct;
  if (/>[ &]*[^\s;&|>]+ +#/.test(unquoted(source))) return 'a comment after a redirect';
  const commands = commandsOf(line);
  const variables = variablesOf(commands);
  const risky = variables.find(({ name }) => name === 'PATH' || name === 'IFS');
  if (risky) return `an assignment to ${risky.name}`;
  const computed = new Set(variables.flatMap(({ name, value }) => (isWholeSubstitution(value) ? [name] : [])));
  const words = loops.flatMap((loop) => loop.words).filter((word) => !isWholeSubstitution(word));
  for (const [index, command] of commands.entries()) {
    const { assignments, redirects } = command;
    const ofCompound = command.words.length === 0 && redirects.length > 0 && constructs.size > 0;
    if (ofCompound && !constructs.has('subshell')) return 'a redirect of a compound command';
    const cause = unfollowedRedirect(command, commands[index + 1]);
    if (cause) return cause;
    words.push(
      ...command.words,
      ...assignments.flatMap(({ value }) => (isWholeSubstitution(value) ? [] : [value])),
      ...redirects.flatMap((redirect) => (isDocument(redirect) ? [] : [redirect.target])),
    );
  }
  return words.map((word) => unfollowedWord(word, computed)).find(Boolean);
}

export function whyDetached({ constructs }: CommandLine): string | undefined {
  if (constructs.has('subshell')) return 'a subshell';
  return constructs.has('background') ? 'a background job' : undefined;
}
