import { OWN_FOLDER } from '../../../model/entry.ts';

/** Each program of the guard, with what the plan says of it. */
export const PROGRAMS = {
  guard: "the guard's program, kept where an agent must ask to edit it",
  'guard-judge': 'the part of it that reads a shell line',
};

export const fileOf = (program: string): string => `${OWN_FOLDER}/${program}.cjs`;
export const GUARD_FILE = fileOf('guard');
export const GUARD_FILES: string[] = Object.keys(PROGRAMS).map(fileOf);
export const HOOK_LIST = ['hooks', 'PreToolUse'];
