export interface Sed {
  /** `print` is `sed -n 1,5p`, and `substitute` one plain `s/a/b/`. Claude Code vouches for no other script. */
  script: 'print' | 'substitute' | 'other';
  inPlace: boolean;
  files: string[];
}

function scriptKind(script: string, flags: string[]): Sed['script'] {
  const only = (pattern: RegExp): boolean => flags.every((flag) => pattern.test(flag));
  const quiet = flags.some((flag) => /^-[Erz]*n|^--quiet|^--silent/.test(flag));
  const prints = script.split(';').every((command) => /^(?:\d+(?:,\d+)?)?p$/.test(command.trim()));
  if (quiet && prints && only(/^(?:-[nErz]+|--quiet|--silent|--regexp-extended|--posix)$/)) return 'print';
  const [command, , , modifiers, ...more] = script.split('/');
  const substitutes = command === 's' && more.length === 0 && /^[gpimIM]*(?:\d[gpimIM]*)?$/.test(modifiers ?? 'none');
  const plain = !/[;{}\n]|[^ -~]|[ /][wWe][ /]/.test(script);
  return substitutes && plain && only(/^(?:-[Eri]+|--in-place|--regexp-extended|--posix)$/) ? 'substitute' : 'other';
}

export function readSed(args: string[]): Sed {
  const isScriptFlag = (arg = ''): boolean => /^(?:-[a-zA-Z]*[ef]|--expression|--file)$/.test(arg);
  const flags = args.filter((arg) => arg.startsWith('-'));
  const operands = args.filter((arg, index) => !arg.startsWith('-') && !isScriptFlag(args[index - 1]));
  const script = flags.some(isScriptFlag) ? '' : (operands.shift() ?? '');
  const inPlace = flags.some((flag) => /^-[Ern]*i|^--in-place/.test(flag));
  return { script: scriptKind(script, flags), inPlace, files: operands };
}
