import { join } from 'node:path';
import { quoted } from '../../../engine/judge/wording.ts';
import type { ToolUse } from '../../../model/hook.ts';
import type { Place } from '../../../model/place.ts';
import { SETTINGS_FILES, userPath } from '../files.ts';

/** The files may hold comments. A pattern reads them well enough, as an entry too many is only stricter. */
function deniedHosts(place: Place): string[] {
  const top = place.checkout ?? place.cwd;
  const files = [
    userPath(place, 'settings.json'),
    userPath(place, 'config.json'),
    ...SETTINGS_FILES.map((name) => join(top, name)),
  ];
  return files.flatMap((file) => {
    const list =
      String(place.disk.read(file))
        .match(/(?<="denied_?urls"\s{0,80}:\s{0,80}\[)[^\]]*/gi)
        ?.join() ?? '';
    return Array.from(list.matchAll(/"(?:\w+:\/\/)?(?:\*\.)?([\w.-]+)[^"]*"/g), ([, host = '']) => host.toLowerCase());
  });
}

/** Once a hook's ask is approved, Copilot skips the user's own denies. Says which of those may apply to a call. */
export function overriddenDeny({ accesses }: ToolUse, place: Place): string | undefined {
  const targets = accesses.flatMap((access) =>
    access.tool === 'shell' || access.tool === 'fetch' ? access.input.toLowerCase() : [],
  );
  const host = deniedHosts(place).find((name) => targets.some((target) => target.includes(name)));
  return host && `An approval would override ${quoted(host)} in the user's deniedUrls.`;
}
