import { join } from 'node:path';
import { OWN_FOLDER } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';

export const PROGRAM = 'copilot-hook';
export const PROGRAM_FILE = `${OWN_FOLDER}/${PROGRAM}.cjs`;
export const RULES_FILE = `${OWN_FOLDER}/copilot-rules.json`;
export const HOOK_FILE = '.github/hooks/git-setup-cli.json';
export const HOOK_LIST = ['hooks', 'preToolUse'];

/** Copilot takes `disableAllHooks` from the last of these that sets it. */
export const SETTINGS_FILES = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
];

export const userFolder = ({ env, home }: Pick<Place, 'env' | 'home'>): string =>
  env.COPILOT_HOME || join(home, '.copilot');

/** The variable that tells the hook that Copilot was started with `--deny-tool` or `--deny-url`. */
export const DENY_FLAGS_GIVEN = 'GIT_SETUP_CLI_NO_ASKS';
