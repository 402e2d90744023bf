// A command line as Gemini CLI takes it apart.

import { REMEMBERED_CHARACTERS } from '../../../basics/limits.ts';
import { remembering } from '../../../basics/remembering.ts';
import { describeCommand } from '../../../engine/programs/describe.ts';
import { programName, rowOf } from '../../../engine/programs/table.ts';
import { parseCommandLine, type SimpleCommand } from '../../../engine/shell/parse.ts';
import type { Word } from '../../../engine/shell/word.ts';

export interface Command {
  /** With its assignments, and without its redirects. */
  text: string;
  /** What it has a shell or `eval` run. */
  script?: string;
}

export interface ParsedLine {
  /** Empty if it cannot be parsed. */
  commands: Command[];
  redirects: boolean;
  substitutes: boolean;
  /** It has a variable, a glob or braces. */
  expands: boolean;
}

const SHELLS = /^(?:(?:ba|z|da|k|a|mk|c|tc|fi)?sh)$/;

function scriptOf(words: Word[]): string | undefined {
  const values = words.map(({ value }) => value);
  // Past the system's wrappers, such as `env`, but not past a runner.
  const isWrapped = rowOf(programName(values[0] ?? ''))?.marks.includes('system');
  const [program, ...args] = values.slice(isWrapped ? describeCommand(values).launcher.length : 0);
  if (program === 'eval') return args.join(' ');
  const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/i.test(arg));
  return SHELLS.test(programName(program ?? '')) && flag >= 0
    ? args.slice(flag + 1).find((arg) => !arg.startsWith('-'))
    : undefined;
}

/** A here-string counts as a word. Any other redirect after the program ends the command. */
function textOf({ text, assignments, words, redirects }: SimpleCommand): string {
  if (redirects.every(({ operator }) => operator === '<<<')) return text;
  let end = 0;
  for (const [index, word] of [...assignments.map(({ value }) => value), ...words].entries()) {
    const at = text.indexOf(word.text, end);
    if (at < 0 || (index > assignments.length && /[<>]/.test(text.slice(end, at + 1).replace(/<$/, '')))) break;
    end = at + word.text.length;
  }
  return text.slice(0, end);
}

/** It goes by quotes alone, so `$((1 + 2))` and the body of a here-document count too. */
const substitutes = (text: string): boolean =>
  Array.from(text.matchAll(/\\.|'[^']*'?|"((?:\\.|[^"\\])*)"?|([$<>]\(|`)/gs)).some(
    ([, quoted = '', bare]) => bare !== undefined || /\$\(|`/.test(quoted.replace(/\\./gs, '')),
  );

export const lineOf = remembering((text: string): ParsedLine => {
  const { commands, failed, loops } = parseCommandLine(text);
  const found = commands
    .filter(({ words }) => words.length > 0)
    .map((command) => ({ text: textOf(command), script: scriptOf(command.words) }));
  const words = commands.flatMap(({ words, assignments, redirects }) => [
    ...words,
    ...assignments.map(({ value }) => value),
    ...redirects.map(({ target }) => target),
  ]);
  return {
    commands: failed ? [] : found,
    redirects: commands.some(({ redirects }) => redirects.length > 0),
    substitutes: substitutes(text) || found.some(({ script }) => script && substitutes(script)),
    expands: [...words, ...loops.flatMap(({ words }) => words)].some(({ isStatic }) => !isStatic),
  };
}, REMEMBERED_CHARACTERS);
