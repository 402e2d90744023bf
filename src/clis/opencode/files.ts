import { join } from 'node:path';
import type { Place } from '../../model/place.ts';

export const CONFIG = '.opencode/opencode.jsonc';

export const userFolder = ({ env, home }: Place): string =>
  join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode');

export const userPath = (place: Place, name: string): string => join(userFolder(place), name);

export const dataFolder = ({ env, home }: Place): string =>
  join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'opencode');
