import { programName, rowOf } from '../../engine/programs/table.ts';

/**
 * A plain command of a program that the table lacks starts no other file and is no action, so it need not be parsed. With
 * thousands of rules, parsing is most of doctor's time.
 */
export function isUnknownProgram(pattern: string): boolean {
  const program = /^([\w-]+)(?: [^;&|<>()`$\n]*)?$/.exec(pattern)?.[1];
  return program !== undefined && rowOf(programName(program)) === undefined;
}
