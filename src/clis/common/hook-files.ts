import { OWN_FOLDER } from '../../model/entry.ts';

/** The files of the hook's program. Each CLI has copies of its own, so that each can be undone alone. */
export const PARTS = {
  hook: 'the hook, which starts the rest',
  judge: 'the part of the hook that checks a call',
  regex: 'the part of the hook that tries a search on a denied file',
  rules: "the part of the hook that reads the CLI's own rules",
};
export type Part = keyof typeof PARTS;

/** The name in `dist`, less `.cjs`. */
export const builtName = (cli: string, part: Part): string => (part === 'rules' ? `${cli}-rules` : part);
export const copyName = (cli: string, part: Part): string => `${cli}-${part}.cjs`;
export const partFile = (cli: string, part: Part): string => `${OWN_FOLDER}/${copyName(cli, part)}`;

/** V8's code cache for the judge. It is not recorded: apply writes it last, and undo removes it first. */
export const cacheFile = (cli: string): string => `${OWN_FOLDER}/${cli}-judge.cache`;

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
