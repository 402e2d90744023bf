import { INTERPRETER } from '../../../engine/scripts.ts';
import type { CommandLine } from '../../../engine/shell/parse.ts';
import type { Word } from '../../../engine/shell/word.ts';
import { programName } from '../../../engine/shell/wrappers.ts';
import { mentions } from './names.ts';

export const isInterpreter = (program: Word): boolean => INTERPRETER.test(programName(program.value));

/** Whether it runs text that we do not read: `eval`, `sh -c`, `find -exec`, `$CMD`, or a shell fed by a pipe. */
function runsText([program, ...args]: Word[], script: string): boolean {
  if (!program?.isStatic) return program !== undefined;
  const values = args.map(({ value }) => value);
  if (/^(eval|trap|alias)$/.test(program.value) || values.some((word) => /^-(exec|ok)(dir)?$/.test(word))) return true;
  if (!isInterpreter(program)) return false;
  if (program.value.endsWith('sh') && values.every((value) => value.startsWith('-'))) return true;
  return values.some((value, index) => /^-\w*[ce]$/.test(values[index - 1] ?? '') && mentions(value, script));
}

/** Claude Code 2.1.220 puts in the values of these before it matches a grant, as in `X=ci; tools/$X.sh`. */
const variablesSetBy = ({ commands, loops }: CommandLine): Set<string | undefined> =>
  new Set([
    ...commands.flatMap(({ assignments }) => assignments.map(({ name }) => name)),
    ...commands.flatMap(({ words }) => words.flatMap(({ value }) => /^\w+(?==)/.exec(value) ?? [])),
    ...loops.flatMap(({ name, words }) => (words.some(({ isGlob }) => isGlob) ? [] : name)),
  ]);

/** Whether the line may run the script with no word that plainly says so. `parts` have their wrappers off. */
export function hidesScript(source: string, line: CommandLine, parts: { words: Word[] }[], script: string): boolean {
  if (mentions(source, script) && parts.some(({ words }) => runsText(words, script))) return true;
  const variables = variablesSetBy(line);
  return parts.some(({ words: [program, ...args] }) => {
    const operand = program && isInterpreter(program) ? args.find(({ value }) => !value.startsWith('-')) : undefined;
    return [program, operand].some((word) => word?.expansions.some(({ name }) => variables.has(name)));
  });
}
