import { join } from 'node:path';
import { DENY_FLAGS_GIVEN, SETTINGS_FILES, userFolder } from '../files.ts';
import type { Answer } from './rules.ts';
import type { World } from './world.ts';

/** The files may hold comments. A pattern reads them well enough, as an entry too many is only stricter. */
function deniedHosts(world: World): string[] {
  const files = [join(userFolder(world), 'settings.json'), ...SETTINGS_FILES.map((name) => join(world.root, name))];
  return files.flatMap((file) => {
    const list = /"deniedUrls"\s*:\s*\[([^\]]*)/.exec(String(world.disk.read(file)))?.[1] ?? '';
    return Array.from(list.matchAll(/"(?:\w+:\/\/)?(?:\*\.)?([\w.-]+)[^"]*"/g), ([, host = '']) => host.toLowerCase());
  });
}

/**
 * Once a hook's ask is approved, Copilot skips the user's own denies. So where one of those may apply, an ask
 * becomes a deny. `target` is the call's command or URL.
 */
export function keepOwnDenies(answer: Answer, target: string, world: World): Answer {
  if (answer.effect === 'deny') return answer;
  const host = deniedHosts(world).find((name) => target.toLowerCase().includes(name));
  const skipped = world.env[DENY_FLAGS_GIVEN] ? 'your --deny flags' : host && `${host} in your deniedUrls`;
  return skipped ? { effect: 'deny', reason: `${answer.reason} An approval would override ${skipped}.` } : answer;
}
