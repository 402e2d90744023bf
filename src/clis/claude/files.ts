import { join, resolve } from 'node:path';
import type { Place } from '../../model/place.ts';

export const LOCAL_SETTINGS = '.claude/settings.local.json';
export const SHARED_SETTINGS = '.claude/settings.json';
export const MCP_FILE = '.mcp.json';

export const configFolder = ({ env, cwd }: Place): string | undefined =>
  env.CLAUDE_CONFIG_DIR ? resolve(cwd, env.CLAUDE_CONFIG_DIR) : undefined;

export const userFolder = (place: Place): string => configFolder(place) ?? join(place.home, '.claude');

export const userSettings = (place: Place): string => join(userFolder(place), 'settings.json');
