import type { CommandLine, Construct, SimpleCommand } from '../../../../shell/parse.ts';
import type { Expansion, Word } from '../../../../shell/word.ts';
import { among } from '../words.ts';

/** The line with each quoted or escaped stretch turned into one plain letter. */
const unquoted = (source: string): string => source.replace(/'[^']*'|"(?:\\.|[^"\\])*"|\\[^\n]/gs, 'q');

const wordsOf = ({ words, assignments, redirects }: SimpleCommand): Word[] => [
  ...words,
  ...assignments.map(({ value }) => value),
  ...redirects.flatMap(({ target, literal }) => (literal ? [] : [target])),
];

/** `"$(cat <<'EOF' ... EOF)"`, the usual way to pass a commit message, counts as plain text. */
export const isLiteralText = (text: string): boolean => /^\$\(cat <<-?\s*(?:'\w+'|"\w+")\n/.test(text);

const UNUSUAL: [RegExp, string][] = [
  [/\n/, 'a line break'],
  [/;\s*$/, 'a final ;'],
  [/<</, 'a here-document'],
  [/(?:^|[\s;&|])#/, 'a comment'],
  [/(?:^|[\s=:<>])~/, 'a ~'],
  [/\|&|&>/, '|& or &>'],
  [/(?:^|[;&|]) *time /, 'time'],
  [/[^\w \t@%+=:,./^*?#~&|;<>-]/, 'an unusual character'],
];

/** Claude Code approves a command with no rule only in a line of words, quotes, pipes, lists and simple redirects. */
export function whyNotPlain(source: string, { commands, constructs }: CommandLine): string | undefined {
  if (commands.some(({ assignments }) => assignments.length > 0)) return 'a variable assignment';
  if (commands.flatMap(wordsOf).some(({ expansions }) => expansions.length > 0)) return 'an expansion';
  if ([...constructs].some((construct) => construct !== 'pipeline')) return 'a loop or condition';
  const bare = unquoted(source);
  return UNUSUAL.find(([pattern]) => pattern.test(bare))?.[1];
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

function isFollowed({ kind, text, quoted, name }: Expansion, computed: Set<string | undefined>): boolean {
  if (kind === 'arithmetic') return !/[a-z_$]/i.test(text.slice(1));
  if (kind === 'command') return quoted;
  if (kind !== 'variable' || text.startsWith('${')) return false;
  return name === 'HOME' || (quoted && (isKnownVariable(name) || computed.has(name)));
}

function unfollowedIn(word: Word, computed: Set<string | undefined>): string | undefined {
  const unknown = word.expansions.find((expansion) => !isFollowed(expansion, computed));
  if (unknown) return unknown.text;
  // A string that holds nothing but unknown text could be any option.
  const varying = word.expansions.filter(
    ({ kind, text, name }) => kind !== 'arithmetic' && name !== 'HOME' && !isLiteralText(text),
  );
  const rest = varying.reduce((text, expansion) => text.replace(expansion.text, '\0'), word.text);
  if (/" *\0[ \0]*"/.test(rest)) return word.text;
  if (word.expansions.length > 0) return undefined;
  const bare = unquoted(word.text);
  if (/\\[ \t\n]/.test(word.text.replace(/'[^']*'|"(?:\\.|[^"\\])*"|\\\S/gs, ''))) return 'a backslash before a space';
  return /^=|\$$|~\[/.test(bare) || (bare.includes('{') && /^[^'"]*\{['"]/.test(word.text)) ? word.text : undefined;
}

const isWholeSubstitution = ({ text, expansions: [first] }: Word): boolean =>
  first?.kind === 'command' && first.text === text;

function unfollowedRedirect(
  { text, words, redirects }: SimpleCommand,
  next: SimpleCommand | undefined,
): string | undefined {
  const document = redirects.findIndex(({ operator }) => operator === '<<' || operator === '<<-');
  if (document >= 0) {
    const { literal, target } = redirects[document] ?? {};
    if (!literal) return 'a here-document with an unquoted end marker';
    if (document < redirects.length - 1 || next?.after) return 'text after the start of a here-document';
    if (/\{["']/.test(target?.text ?? '')) return 'a quote after a brace in a here-document';
  }
  if (redirects.some(({ operator, target }) => operator === '<>' || target.value === '-'))
    return 'this kind of redirect';
  const last = words.at(-1)?.text ?? '';
  const [first] = redirects;
  if (!first || document >= 0) return undefined;
  const atEnd =
    text.endsWith(redirects.at(-1)?.target.text ?? '') &&
    !(words.length > 1 && text.endsWith(` ${last}`) && last !== redirects.at(-1)?.target.text);
  return atEnd ? undefined : 'an argument after a redirect';
}

/** What in the line Claude Code cannot follow, apart from `( )` and `&`. It then tries no allow rule on the parts. */
export function whyOpaque(source: string, { commands, constructs, failed, loops }: CommandLine): string | undefined {
  if (failed) return 'a syntax error';
  const construct = [...constructs].map((name) => UNFOLLOWED[name]).find(Boolean);
  if (construct) return construct;
  if (/(?:^|[;&|]) *time +-/.test(unquoted(source))) return 'an option of time';
  const assigned = commands.flatMap(({ words, assignments }) => (words.length > 0 ? [] : assignments));
  const risky = assigned.find(({ name }) => name === 'PATH' || name === 'IFS');
  if (risky) return `an assignment to ${risky.name}`;
  const computed = new Set(assigned.flatMap(({ name, value }) => (isWholeSubstitution(value) ? [name] : [])));
  const wholeValues = new Set(commands.flatMap(({ assignments }) => assignments.map(({ value }) => value)));
  const listed = loops.flatMap(({ words }) => words).filter((word) => !isWholeSubstitution(word));
  const words = commands.flatMap(wordsOf).filter((word) => !(wholeValues.has(word) && isWholeSubstitution(word)));
  const documents = new Set(
    commands.flatMap(({ redirects }) => redirects.filter((r) => /^<<-?$/.test(r.operator)).map((r) => r.target)),
  );
  for (const [index, command] of commands.entries()) {
    const ofCompound = command.words.length === 0 && command.redirects.length > 0 && constructs.size > 0;
    if (ofCompound && !constructs.has('subshell')) return 'a redirect of a compound command';
    const cause = unfollowedRedirect(command, commands[index + 1]);
    if (cause) return cause;
  }
  for (const word of [...words, ...listed]) {
    const cause = documents.has(word) ? undefined : unfollowedIn(word, computed);
    if (cause) return cause;
  }
  return undefined;
}
