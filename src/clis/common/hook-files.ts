/** The hook's program, by its names in the package and in our folder. One copy serves every CLI. */
export const HOOK_LOADER = 'hook.cjs';
export const HOOK_PARTS = 'hook.parts';
/** V8's code cache for it. No plan shows it: it is written or removed after all else. */
export const HOOK_CACHE = 'hook.cache';

export const RECORD_NAME = 'record.json';
/** It says more about each rule than a settings file does, so it may outgrow their limit. */
export const MAX_RECORD_BYTES = 256 * 1024 * 1024;
/** Our folder in a git common dir. */
export const FOLDER_NAME = 'setup-cli';

/** The exit code by which the program says that it has had its say. Any other, 0 too, means that it has not. */
export const ANSWERED = 64;

/** A CLI runs the call once a hook has timed out, so the hook gives up first. */
export const DEADLINE_SECONDS = 10;
export const TIMEOUT_SECONDS = 30;

/** Whose hook it is: a repository's, the user's, or that of one `git setup-cli run`. */
export type Level = 'repository' | 'global' | 'run';

/** The variable that makes the hook deny what it would ask for, where a flag that it cannot see makes an ask unsafe. */
export const NO_ASKS = 'GIT_SETUP_CLI_NO_ASKS';
