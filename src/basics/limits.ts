export const MAX_FILE_BYTES = 2 * 1024 * 1024;
export const MAX_NESTING = 100;
export const MAX_COMMAND_BYTES = 64 * 1024;

export const TOO_DEEP = { cause: `nesting is over the limit of ${MAX_NESTING} levels`, fix: 'Flatten that value.' };

/** How much text a process keeps answers for: enough for the history that `--learn` replays many times. */
export const REMEMBERED_CHARACTERS = 2 ** 19;
