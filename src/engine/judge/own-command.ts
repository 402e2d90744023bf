import type { Run } from '../../model/effects.ts';

const PROGRAM = /(?:^|[/\\])git-setup-cli(?:@[^/\\]*|\.(?:cjs|cmd|ps1|exe))?$/i;
const isOurs = (word = ''): boolean => word.toLowerCase().includes('setup-cli') && PROGRAM.test(word);
const INTERPRETERS = ['node', 'nodejs', 'bun', 'deno', 'tsx'];
const WRITE_NOTHING = ['doctor', 'explain', 'list', 'diff', 'verify', 'completion', 'help'];
const ONLY_SHOW = ['-h', '--help', '-V', '--version', '--dry-run', '--print'];
/** After one of these, `--dry-run` would be a value. */
const TAKES_VALUE = /^--(?:preset|policy|add-dir|except|allow|ask|deny)$/;

/** Undefined unless the run is our own command. */
function argumentsOf({ program, words, spellings }: Run): string[] | undefined {
  if (isOurs(words[0])) return words.slice(1);
  if (INTERPRETERS.includes(program)) {
    const script = words.findIndex(isOurs);
    return script < 0 ? undefined : words.slice(script + 1);
  }
  const spelled = program === 'git' && spellings.find((spelling) => `${spelling} `.startsWith('git setup-cli '));
  if (!spelled) return undefined;
  // Behind an alias, the name is only in the spelling.
  const name = words.indexOf('setup-cli');
  return name < 0 ? spelled.split(' ').slice(2) : words.slice(name + 1);
}

/** Whether a run is our own command, in a form that can consent. With no `--yes`, a terminal can still be faked. */
export function canConsent(run: Run): boolean {
  const all = argumentsOf(run);
  if (!all) return false;
  if (WRITE_NOTHING.includes(all[0] ?? '')) return false;
  const args = all.includes('--') ? all.slice(0, all.indexOf('--')) : all;
  const onlyShows = args.some((arg, index) => ONLY_SHOW.includes(arg) && !TAKES_VALUE.test(args[index - 1] ?? ''));
  return !onlyShows || args.includes('--yes') || run.knownStarts.length > 0;
}

/** For text that is run but cannot be parsed as a shell line, such as a script for `expect`. */
export const namesOwnCommand = (text: string): boolean =>
  /\bgit[- ]+setup-cli\b(?![/.]\w)/.test(text.replace(/['"\\]/g, ''));
