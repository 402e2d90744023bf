import { OWN_FOLDER } from '../../documents/entry.ts';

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
