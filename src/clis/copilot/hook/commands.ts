import { MAX_NESTING } from '../../../basics/limits.ts';
import { parseCommandLine, type SimpleCommand } from '../../../engine/shell/parse.ts';
import type { Word } from '../../../engine/shell/word.ts';
import { peelWrappers, programName } from '../../../engine/shell/wrappers.ts';

export interface Run extends SimpleCommand {
  /** `words`, then what is left after each wrapper. The last is the real command. */
  layers: Word[][];
}

const SHELL = /^(?:ba|z|da|k|fi)?sh$/;

/** The command lines that a command hands to a shell. Undefined if they come from a pipe. */
function innerLines([program, ...args]: Word[], { redirects, after }: SimpleCommand): string[] | undefined {
  const name = programName(program?.value ?? '');
  const values = args.map(({ value }) => value);
  if (name === 'eval') return [values.join(' ')];
  if (name === 'find') {
    const texts = args.map(({ text, value }) => (/^(-(exec|ok)(dir)?|[;+])$/.test(value) ? '\n' : text));
    return texts.includes('\n') ? [texts.slice(texts.indexOf('\n')).join(' ')] : [];
  }
  if (!SHELL.test(name)) return [];
  const flag = values.findIndex((value) => /^-[a-z]+$/i.test(value) && value.includes('c'));
  if (flag >= 0) return values.slice(flag + 1).filter((value) => !value.startsWith('-'));
  if (after?.startsWith('|') && after !== '||' && values.every((value) => value.startsWith('-'))) return undefined;
  return redirects.filter(({ operator }) => operator.startsWith('<<')).map(({ target }) => target.value);
}

/** Every command that a line runs, inside `sh -c`, `eval` and `find -exec` too. `unread` if there may be more. */
export function runsOf(source: string, depth = 0): { runs: Run[]; unread: boolean } {
  const { commands, failed } = parseCommandLine(source);
  let unread = failed;
  const runs = commands.flatMap((command) => {
    const layers = [command.words, ...peelWrappers(command.words).map(({ words }) => words)];
    const lines = depth < MAX_NESTING ? innerLines(layers.at(-1) ?? [], command) : undefined;
    const inner = lines?.map((line) => runsOf(line, depth + 1));
    unread ||= inner?.some((line) => line.unread) ?? true;
    return [{ ...command, layers }, ...(inner ?? []).flatMap((line) => line.runs)];
  });
  return { runs, unread };
}
