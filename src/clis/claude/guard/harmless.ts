import type { Redirect, SimpleCommand } from '../../../engine/shell/parse.ts';
import type { Word } from '../../../engine/shell/word.ts';
import type { Peeled } from '../../../engine/shell/wrappers.ts';

const READERS = ': true false cd pwd echo ls cat head tail wc grep cut tr jq sleep date basename dirname'.split(' ');

/** Readers too, unless an argument matches. `-v` sets a variable or runs an array index. */
const MOSTLY_READERS: Record<string, RegExp> = {
  printf: /^-v/,
  test: /^-v/,
  '[': /^-v/,
  sort: /^-\w*o|^--[oc]/,
  git: /^--(ou|ext|textc)/,
};
const GIT_READERS = ['status', 'diff', 'log', 'show', 'rev-parse', 'ls-files'];

/** Whether this program, with these arguments, writes no file and starts no other program. */
export function onlyReads([program, ...args]: Word[]): boolean {
  if (program === undefined || READERS.includes(program.value)) return true;
  if (!Object.hasOwn(MOSTLY_READERS, program.value)) return false;
  if (program.value === 'git' && !GIT_READERS.includes(args[0]?.value ?? '')) return false;
  // Only printf's first argument can be an option.
  const options = program.value === 'printf' ? args.slice(0, 1) : args;
  return options.every(({ isStatic, value }) => isStatic && !MOSTLY_READERS[program.value]?.test(value));
}

export const writesFile = ({ operator, target }: Redirect): boolean =>
  operator.includes('>') && target.value !== '/dev/null' && !(operator === '>&' && /^(\d+|-)$/.test(target.value));

/** Variables that decide which file a name finds, or that load other code into it. */
export const STEERING =
  /^(\w*PATH|HOME|PWD|IFS|ENV|BASH\w*|SHELLOPTS|PS4|(LD|DYLD|GIT|PYTHON|PERL|RUBY)\w*|NODE_OPTIONS)$/;

/** Their options cannot change the folder or the command, or write a file. */
const PLAIN_WRAPPERS = ['timeout', 'nice', 'nohup', 'stdbuf', 'command', 'builtin', 'noglob', 'setsid', 'ionice'];

const isPlain = ({ wrapper, own }: Peeled): boolean =>
  wrapper !== 'watch' &&
  own.every(({ isStatic, value }) => {
    const steers = STEERING.test(value.split('=')[0] ?? '');
    return isStatic && !steers && (PLAIN_WRAPPERS.includes(wrapper) || !value.startsWith('-'));
  });

/** Whether the command's assignments, wrappers and expansions leave alone what its words, and later ones, mean. */
export function meansWhatItSays({ assignments, words, redirects }: SimpleCommand, wrappers: Peeled[]): boolean {
  const all = [...assignments.map(({ value }) => value), ...words, ...redirects.map(({ target }) => target)];
  return (
    wrappers.every(isPlain) &&
    !assignments.some(({ name }) => STEERING.test(name)) &&
    // `${X:=y}` and `$((X=1))` assign.
    !all.some(({ expansions }) => expansions.some(({ kind }) => kind === 'parameter' || kind === 'arithmetic'))
  );
}
