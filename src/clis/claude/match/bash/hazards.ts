import type { SimpleCommand } from '../../../../engine/shell/parse.ts';
import { among } from '../words.ts';
import { innerCommand, valuesOf } from './spellings.ts';
import { isLiteralText } from './syntax.ts';

const runsText = among(`
  eval source . exec trap alias enable fc hash bind complete compgen let mapfile readarray coproc
  watch setsid ionice flock taskset chrt strace ltrace unshare nsenter script`);
export const isFindAction = among('-exec -execdir -ok -okdir -delete -fprint -fprint0 -fprintf -fls -files0-from');

/** Why a command could do more than its name says, so that no prefix or wildcard rule allows it. */
export function hazardOf({ words: outer }: SimpleCommand): string | undefined {
  const words = innerCommand(outer);
  const args = valuesOf(words);
  const program = args.shift();
  if (runsText(program)) return `${program} can run other commands`;
  if (program === 'find') {
    const action = args.find(isFindAction);
    if (action) return `find ${action} can run commands or change files`;
    if (words.some(({ isGlob }) => isGlob)) return 'an unquoted wildcard could give find any option';
  }
  if (program === 'awk' && args.some((arg) => /system ?\(|\| ?getline|\| ?"/.test(arg)))
    return 'this awk program can run commands';
  if (program === 'jq' && args.some((arg) => /^(?:-[fL]|--from-file|--rawfile|--slurpfile|--library-path)/.test(arg))) {
    return 'this jq option can read any file';
  }
  if (args.some((arg) => arg.includes('/proc/') && arg.includes('/environ'))) return "it reads a process's environment";
  const hides = words.some(({ value }) => /\n[^\S\n]*#/.test(value) && !isLiteralText(value));
  return hides ? 'a quoted line that starts with # can hide arguments' : undefined;
}
