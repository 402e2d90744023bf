import { type Argument, sliced } from './argument.ts';
import { isRest, type Option, optionNamed, optionsStarting, type Row } from './row.ts';
import type { Usage } from './usage.ts';

const HELP: Option = { name: '--help', names: [], optional: false, marks: ['help'] };
const OFF = /^(?:false|none|no|0|\$false)$/i;

function findOption(name: string, rows: Row[], { marks }: Usage): Option | undefined {
  const typed = marks.has('words') ? name.toLowerCase().replace(/^--/, '-') : name;
  for (const row of rows) {
    const option = optionNamed(row, typed);
    if (option) return option;
  }
  if (typed === '--help' || typed === '-help') return HELP;
  if (!marks.has('abbreviates') || !(marks.has('words') || (typed.startsWith('--') && typed !== '--')))
    return undefined;
  // An ambiguous one is an error, and then nothing runs.
  return rows.flatMap((row) => optionsStarting(row, typed))[0]?.[1];
}

/** Reads the option at `at`, and gives the index of the last word that it took. */
export function readOption(args: Argument[], at: number, rows: Row[], usage: Usage): number {
  const arg = args[at] as Argument;
  const take = (option: Option, attached: Argument | undefined): number => {
    // `--dry-run=none`, and npm's `--dry-run false`.
    const setting = attached ?? (option.marks.includes('idle') ? args[at + 1] : undefined);
    const isOff = setting && (!option.role || option.marks.includes('idle')) && OFF.test(setting.value);
    for (const mark of option.marks) isOff ? usage.marks.delete(mark) : usage.marks.set(mark, option.name);
    if (!option.role || (option.optional && !attached)) return at;
    const last = attached ? at : at + 1;
    const value = attached ?? args[last];
    if (isRest(option.role)) {
      usage.rest = { role: option.role, args: value ? [value, ...args.slice(last + 1)] : [] };
      return args.length;
    }
    usage.values.push({ role: option.role, arg: value ?? { value: '' }, option: option.name });
    return option.role === 'pair' ? last + 1 : last;
  };

  if (arg.value.startsWith('--') || usage.marks.has('words')) {
    const equals = arg.value.search(usage.marks.has('words') ? /[=:]/ : /=/);
    const name = equals < 0 ? arg.value : arg.value.slice(0, equals);
    const option = findOption(name, rows, usage);
    if (option) return take(option, equals < 0 ? undefined : sliced(arg, equals + 1));
    const negated = name.startsWith('--no-') ? findOption(`--${name.slice(5)}`, rows, usage) : undefined;
    for (const mark of negated?.marks ?? []) usage.marks.delete(mark);
    if (!negated) usage.unknownOptions.push(arg);
    return at;
  }
  const whole = arg.value.length > 2 && findOption(arg.value, rows, usage);
  if (whole) return take(whole, undefined);
  for (let letter = 1; letter < (arg.unknownFrom ?? arg.value.length); letter++) {
    const option = findOption(`-${arg.value[letter]}`, rows, usage);
    const isLast = letter === arg.value.length - 1;
    if (option?.role)
      return take(option, isLast ? undefined : sliced(arg, letter + (arg.value[letter + 1] === '=' ? 2 : 1)));
    if (option && arg.value.startsWith('-')) {
      take(option, undefined);
      if (arg.value.length > 2) usage.joinedFlags.push(`-${arg.value[letter]}`);
    } else if (!option && usage.unknownOptions.at(-1) !== arg) usage.unknownOptions.push(arg);
  }
  return at;
}
