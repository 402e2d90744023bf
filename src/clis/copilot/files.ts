import { join, resolve } from 'node:path';
import type { Place } from '../../model/place.ts';

export const HOOK_FILE = '.github/hooks/git-setup-cli.json';
/** In the user's folder. */
export const USER_HOOK_FILE = 'hooks/git-setup-cli.json';
export const HOOK_LIST = ['hooks', 'preToolUse'];

/** Copilot takes `disableAllHooks` from the last of these that sets it. */
export const SETTINGS_FILES = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
];

export const userPath = ({ cwd, env, home }: Place, name: string): string =>
  resolve(cwd, env.COPILOT_HOME || join(home, '.copilot'), name);

export const allowsAllTools = ({ env }: Place): boolean =>
  /^(?:true|1|yes|on|y)$/i.test(env.COPILOT_ALLOW_ALL?.trim() ?? '');
