import { basename, join } from 'node:path';
import { among } from '../words.ts';
import { readSed } from './sed.ts';

/** The paths in a command that Claude Code checks. It looks at the arguments of no other program. */
export interface Operands {
  reads: string[];
  writes: string[];
  /** Only tried against Edit denies and protected paths: where a copy lands if its target is a folder. */
  landings?: string[];
  /** Why the operands cannot be trusted. */
  doubt?: string;
}

export const GLOB = /[*?[]/;

const readsOperands = among(`
  cat head tail sort uniq wc file stat diff strings hexdump od base64 nl sha256sum sha1sum md5sum tac rev fold expand
  unexpand fmt comm cmp pr tsort`);
const writesOperands = among('mkdir touch rm rmdir tee');

/** Every argument that is not an option, or the value of one in `valued`. */
function positional(args: string[], valued = ''): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const takesValue = among(valued || '--');
  const before = args.slice(0, end).filter((arg, index) => !arg.startsWith('-') && !takesValue(args[index - 1]));
  return [...before, ...args.slice(end + 1)];
}

const valuesAfter = (args: string[], options: string): string[] => {
  const isOption = among(options);
  return args.filter((_, index) => isOption(args[index - 1]));
};

const SEARCH_OPTIONS = `-e --regexp -f --file -m --max-count -A -B -C --after-context --before-context --context --include
  --exclude --exclude-dir`;

function searched(args: string[], valued: string, recursive: boolean): string[] {
  const hasPattern = args.some((arg) => /^(?:-[ef]$|--regexp|--file(?:=|$))/.test(arg));
  const files = positional(args, valued).slice(hasPattern ? 0 : 1);
  return [...(files.length === 0 && recursive ? ['.'] : files), ...valuesAfter(args, '-f --file')];
}

function found(args: string[]): string[] {
  const rest = args.filter((arg) => !['-H', '-L', '-P'].includes(arg));
  const end = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const starts = end < 0 ? rest : rest.slice(0, end);
  return [
    ...(starts.length > 0 ? starts : ['.']),
    ...valuesAfter(args, '-newer -anewer -cnewer -samefile -path -wholename'),
  ];
}

function reads(program: string, args: string[]): string[] {
  if (readsOperands(program)) return positional(args);
  switch (program) {
    case 'cd':
      return args.length === 0 ? ['~'] : positional(args);
    case 'ls':
      return positional(args).length === 0 ? ['.'] : positional(args);
    case 'find':
      return found(args);
    case 'cut':
      return positional(args, '-d -f -c -b');
    case 'paste':
    case 'column':
      return positional(args, '-d -s');
    case 'tr':
      return positional(args).slice(args.includes('-d') ? 1 : 2);
    case 'awk':
      return positional(args, '-F -v').slice(1);
    case 'jq':
      return positional(args, '--arg --argjson --indent').slice(1);
    case 'grep':
    case 'egrep':
    case 'fgrep':
      return searched(
        args,
        SEARCH_OPTIONS,
        args.some((arg) => ['-r', '-R', '--recursive'].includes(arg)),
      );
    case 'rg':
      return searched(args, `${SEARCH_OPTIONS} -g --glob -t --type -T --type-not --max-depth`, true);
    case 'git':
      if (args[0] === 'grep') return searched(args.slice(1), SEARCH_OPTIONS, true);
      return args[0] === 'diff' ? positional(args.slice(1), '-S -G') : [];
    default:
      return [];
  }
}

function transferred(program: string, args: string[]): Operands {
  const all = positional(args);
  const [sources, target] = [all.slice(0, -1), all.slice(-1)];
  const landings = sources.map((source) => join(target[0] ?? '', basename(source)));
  if (args.some((arg) => arg.startsWith('-'))) {
    return {
      reads: sources,
      writes: all,
      landings,
      doubt: `with options, Claude Code cannot tell what ${program} changes`,
    };
  }
  return { reads: sources, writes: program === 'mv' ? all : target, landings };
}

export function operandsOf([program = '', ...args]: string[]): Operands {
  if (program === 'cp' || program === 'mv') return transferred(program, args);
  if (writesOperands(program)) return { reads: [], writes: positional(args) };
  if (program !== 'sed') return { reads: reads(program, args), writes: [] };
  const { script, files } = readSed(args);
  return { reads: files, writes: script === 'print' ? files.filter((file) => GLOB.test(file)) : files };
}
