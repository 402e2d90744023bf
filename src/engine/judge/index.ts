import { distinct } from '../../basics/collections.ts';
import type { FileUse } from '../../model/effects.ts';
import type { Access, Objection, ToolUse, World } from '../../model/hook.ts';
import { absolute, within } from '../../text/path.ts';
import { effectsOf } from '../effects/index.ts';
import { looseAllowObjections } from './allows.ts';
import { commandObjections } from './commands.ts';
import { fileObjections, filesNamed } from './files.ts';
import { fetchObjections, mcpObjections } from './remote.ts';
import { type Scene, sceneOf } from './scene.ts';
import { scriptObjections } from './scripts.ts';
import { searchObjections } from './search.ts';
import { type AllSwitches, changeGuard, selfObjections } from './self.ts';
import { ask } from './wording.ts';

/** What differs between the CLIs. */
export interface Judging {
  switches: AllSwitches;
  /** It runs a granted script unprompted, so a doubt about one is worth a prompt. */
  grantsScripts?: boolean;
  /** Its allow for a command also covers the substitutions and variables in front of it. */
  looseAllows?: boolean;
}

const PAST_LIMITS =
  'The command is too long or too tangled to check (the limit is 64 KiB). Split it up, or write long text to a file first.';

type Guard = ReturnType<typeof changeGuard>;

function useObjections(use: FileUse, all: FileUse[], guard: Guard, scene: Scene): Objection[] {
  const { access, path, recursive, anyDepth, keepsContent } = use;
  if (access === 'read' || access === 'run') return fileObjections('read', path, scene, { whole: recursive });
  // A copy of its folder, as in `cp -r /tmp/a/. .`, would take a new file on to somewhere else.
  const isCopied = (folder: FileUse): boolean =>
    folder.access === 'read' && folder.recursive && !!within(folder.path, path);
  const stays = (): boolean => use.certain && !all.some(isCopied);
  const whole = recursive ? access : undefined;
  return [path, ...(anyDepth ? filesNamed(path, scene) : [])].flatMap((file) => [
    ...fileObjections('edit', file, scene, { whole: whole === 'remove', keepsContent, stays }),
    ...guard(file, whole),
  ]);
}

function lineObjections(line: string, powershell: boolean, guard: Guard, scene: Scene, how: Judging): Objection[] {
  const { cwd, home, env, platform, disk } = scene;
  const checkout = scene.checkoutsOf(scene.start)[0]?.top;
  const shell = powershell ? 'powershell' : 'bash';
  const effects = (scene.effectsOf ?? effectsOf)(line, { cwd, home, env, platform, disk, shell, checkout });
  const isCut = effects.unknown.some(({ kind }) => kind === 'limit') && scene.recordsAt().length > 0;
  return [
    ...commandObjections(line, effects, scene),
    ...distinct(
      effects.files,
      (use) => `${use.access} ${use.recursive} ${use.anyDepth} ${use.certain} ${use.keepsContent} ${use.path}`,
    ).flatMap((file) => useObjections(file, effects.files, guard, scene)),
    ...effects.fetches.flatMap(({ host }) => fetchObjections(host, scene)),
    ...distinct(effects.searches, (search) => JSON.stringify({ ...search, run: 0 })).flatMap((search) =>
      searchObjections(search, scene),
    ),
    ...(isCut ? [ask(PAST_LIMITS)] : []),
    ...selfObjections(line, effects, how.switches, scene),
    ...scriptObjections(line, effects, scene, how.grantsScripts === true),
    ...(how.looseAllows ? looseAllowObjections(effects, scene) : []),
  ];
}

/** Gives every reason to stop a call from these folders. None leaves it to the CLI. */
export function judgeFor(
  folders: Pick<ToolUse, 'start' | 'cwd'>,
  world: World,
  how: Judging,
): (access: Access) => Objection[] {
  const scene = sceneOf(folders, world);
  const guard = changeGuard(how.switches, scene);
  const pathOf = (path: string): string => absolute(path, scene.cwd, scene.home);
  return (access) => {
    switch (access.tool) {
      case 'shell':
        return lineObjections(access.input, access.powershell === true, guard, scene, how);
      case 'fetch':
        return fetchObjections(access.input, scene);
      case 'mcp':
        return mcpObjections(access.input, access.naming, scene);
      case 'search': {
        const folder = pathOf(access.folder);
        return [...fileObjections('read', folder, scene), ...searchObjections({ ...access, folder }, scene)];
      }
      case 'read':
        return fileObjections('read', pathOf(access.input), scene);
      default: {
        const path = pathOf(access.input);
        // An edit shows lines of the file, so the read rules apply too.
        const shown = access.tool === 'edit' ? fileObjections('read', path, scene) : [];
        return [...fileObjections('edit', path, scene), ...shown, ...guard(path)];
      }
    }
  };
}
