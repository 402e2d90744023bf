import { effectsOf } from '../../../engine/effects/index.ts';
import { followLinks } from '../../../engine/places.ts';
import type { Access, ToolUse } from '../../../model/hook.ts';
import type { Place } from '../../../model/place.ts';
import { absolute } from '../../../text/path.ts';
import { protection } from '../match/protected.ts';

/** Every word of a command counts, as Claude Code's idea of which ones are written to is wider than ours. */
function pathsOf(access: Access, cwd: string, { home, env, platform, disk }: Place): string[] {
  if (access.tool === 'edit' || access.tool === 'write' || access.tool === 'read')
    return [absolute(access.input, cwd, home)];
  if (access.tool !== 'shell') return [];
  const shell = access.powershell ? 'powershell' : 'bash';
  const { runs, files } = effectsOf(access.input, { cwd, home, env, platform, disk, shell });
  const named = runs.flatMap(({ words, folders = [cwd] }) =>
    folders.flatMap((folder) => words.slice(1).map((word) => absolute(word, folder, home))),
  );
  return [...files.map(({ path }) => path), ...named];
}

/**
 * For a call on a protected path, such as `rm -r .git/setup-cli` or `acme deploy; touch .npmrc`, Claude Code puts an ask
 * of its own in place of a hook's, and bypassPermissions then waves that one through.
 */
export function lostAsk({ mode, cwd, accesses }: ToolUse, place: Place): string | undefined {
  if (mode !== 'bypassPermissions') return undefined;
  const paths = accesses.flatMap((access) => pathsOf(access, cwd, place));
  if (!protection(paths.flatMap((path) => [path, followLinks(path, place.disk)]))) return undefined;
  return 'In bypassPermissions mode Claude Code would not prompt for it, so ask the user to do it.';
}
