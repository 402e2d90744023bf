import { remembering } from '../../../../basics/remembering.ts';
import type { SimpleCommand } from '../../../../engine/shell/parse.ts';
import { among } from '../words.ts';
import { isFindAction } from './hazards.ts';
import { READ_ONLY_OPTIONS } from './read-only-options.ts';
import { readSed } from './sed.ts';
import { hasHarmlessVariables, isHarmless, unwrapped, valuesOf } from './spellings.ts';
import { peelWrapper } from './wrappers.ts';

/** Read-only whatever their arguments. */
const isAlwaysReadOnly = among(`
  cal uptime cat head tail wc stat strings hexdump od nl id uname free df du locale groups nproc basename dirname realpath
  readlink cut paste tr column tac rev fold expand unexpand fmt comm cmp numfmt diff true false sleep which type expr seq
  tsort pr ls echo find`);
/** With an unquoted glob in the command, only these are read-only, and their options are not looked at. */
const takesGlobs = among(`
  ls cat head tail wc stat grep egrep fgrep diff du df echo strings hexdump od nl cut column tr tac rev cmp basename
  dirname realpath readlink sha256sum sha1sum md5sum cd`);
const isXargsTarget = among('echo printf wc grep egrep fgrep head tail');
const isQuietWrapper = among('timeout command builtin noglob');

const WHOLE_COMMANDS =
  /^(?:pwd|whoami|arch|history(?: \d+)?|ifconfig(?: [a-z]\w*)?|ip addr|node (?:-v|--version)|python3? --version|claude (?:-h|--help)|docker (?:ps|images)(?: .*)?|uniq(?: -[a-zA-Z]+| --[a-z-]+(?:=\S+)?| -[fsw] \d+)*)$/;
const SAME_OPTIONS: Record<string, string> = {
  egrep: 'grep',
  fgrep: 'grep',
  md5sum: 'sha256sum',
  sha1sum: 'sha256sum',
};
const isCount = among('-n -m -A -B -C --max-count --skip --context --after-context --before-context --max-depth');
const isPlainFormat = (format: string): boolean =>
  /^(?:|oneline|short|medium|full|fuller|reference|email|raw)$|%|^t?format:/.test(format) && !format.includes('%G');

const optionsIn = remembering((list: string) => new Set(list.split(/\s+/)));

/** The operands, if every option is one of `known`. */
function operandsOf(name: string, args: string[], known: string): string[] | undefined {
  const options = optionsIn(known);
  const operands: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    if (arg === '--') return [...operands, ...args.slice(index + 1)];
    const [option = '', ...attached] = arg.split('=');
    if (!/^-./.test(arg)) operands.push(arg);
    else if (options.has(`${option}=`)) {
      const value = attached.length > 0 ? attached.join('=') : args[++index];
      if (value === undefined || (value.startsWith('-') && option !== '--sort')) return undefined;
      if (isCount(option) && !/^\d+$/.test(value)) return undefined;
      if ((option === '--format' || option === '--pretty') && !isPlainFormat(value)) return undefined;
    } else if (/^-\d+$/.test(arg)) {
      if (!name.startsWith('git ') && !options.has(arg)) return undefined;
    } else if (/^-[a-zA-Z]\d+$/.test(arg) && (name === 'grep' || name === 'rg')) {
      if (!options.has(`${arg.slice(0, 2)}=`)) return undefined;
    } else if (!options.has(arg) && ![...arg.slice(1)].every((letter) => options.has(`-${letter}`))) return undefined;
  }
  return operands;
}

/** With some operands, these commands change things. */
function operandsAreSafe(name: string, operands: string[], args: string[]): boolean {
  const lists = args.some((arg) => /^(?:-[a-z]*l[a-z]*|--list|--merged|--no-merged)$/.test(arg));
  if (name === 'git branch' || name === 'git tag') return lists || operands.length === 0;
  if (name === 'git reflog') return !operands.some((operand) => /^(?:expire|delete|exists|drop|write)$/.test(operand));
  if (name === 'date') return operands.every((operand) => operand.startsWith('+'));
  if (name === 'ps') return !operands.some((operand) => /^[a-z]+$/i.test(operand) && operand.includes('e'));
  return !['git remote', 'git ls-remote', 'hostname'].includes(name) || operands.length === 0;
}

function hasSafeOptions(values: string[]): boolean {
  for (let length = 4; length > 0; length--) {
    const typed = values.slice(0, length).join(' ');
    const name = Object.hasOwn(SAME_OPTIONS, typed) ? (SAME_OPTIONS[typed] ?? '') : typed;
    if (!Object.hasOwn(READ_ONLY_OPTIONS, name) || values.slice(0, length).some((value) => value.includes(' ')))
      continue;
    const args = values.slice(length);
    const operands = operandsOf(name, args, READ_ONLY_OPTIONS[name] ?? '');
    return operands !== undefined && operandsAreSafe(name, operands, args);
  }
  return false;
}

const mightExpand = (arg: string): boolean => /[$`\n]/.test(arg) || (arg.includes('{') && /,|\.\./.test(arg));

/** Whether Claude Code runs this command with no rule, so long as its paths pass. */
export function isReadOnly(command: SimpleCommand, guardsReads: boolean): boolean {
  if (!hasHarmlessVariables(command)) return false;
  const words = unwrapped(command.words, (peeled) => isQuietWrapper(peeled.wrapper) && isHarmless(peeled));
  const values = valuesOf(words);
  const [program, ...args] = values;
  // An exit status or a variable that the line sets could be any option.
  if (words.some(({ expansions }) => expansions.some(({ name }) => name && !/^[A-Z_]+$/.test(name)))) return false;
  if (program === 'find' && args.some(isFindAction)) return false;
  if (words.some(({ isGlob }) => isGlob)) return takesGlobs(program);
  if (isAlwaysReadOnly(program)) return true;
  if (program === 'cd') return args.length < 2 && !/^-./.test(args[0] ?? '');
  if (program === 'printf') return args[0] !== '-v';
  if (program === 'test' || program === '[' || program === '[[')
    return !args.some((arg) => ['-a', '-o', '-v', '-R'].includes(arg));
  if (program === 'jq') return !args.some((arg) => /\benv\b|\$ENV/.test(arg));
  if (words.some(({ value, expansions }) => expansions[0]?.name !== 'HOME' && mightExpand(value))) return false;
  if (program === 'sed') {
    const { script, inPlace, files } = readSed(args);
    return script === 'print' || (script === 'substitute' && !inPlace && files.length === 0);
  }
  if (program === 'xargs') {
    const { own = words.slice(1), words: [target] = [] } = peelWrapper(words) ?? {};
    const prints = target === undefined || target.value === 'echo' || target.value === 'printf';
    const safe = operandsOf('xargs', valuesOf(own), '-0 -r -t -x -n= -I= -L= -P= -s= -d= -E=')?.length === 0;
    return safe && (prints || (isXargsTarget(target.value) && !guardsReads));
  }
  return WHOLE_COMMANDS.test(values.join(' ')) || hasSafeOptions(values);
}

/** The file commands that acceptEdits mode runs with no rule. */
export function isFileCommand(command: SimpleCommand): boolean {
  const [program = '', ...args] = hasHarmlessVariables(command) ? valuesOf(unwrapped(command.words)) : [];
  if (program === 'sed') return readSed(args).script !== 'other';
  if (program === 'touch') return command.text.startsWith('touch ') && !args.some((arg) => arg.startsWith('-'));
  return ['mkdir', 'rmdir', 'rm', 'cp'].includes(program);
}
