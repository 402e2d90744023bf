import { join, resolve } from 'node:path';
import type { Place } from '../../model/place.ts';

export const userFolder = ({ cwd, env, home }: Place): string => resolve(cwd, env.CODEX_HOME || join(home, '.codex'));

export const userPath = (place: Place, name: string): string => join(userFolder(place), name);
