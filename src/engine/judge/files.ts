import { basename, dirname } from 'node:path';
import { oncePer } from '../../basics/collections.ts';
import { remembering } from '../../basics/remembering.ts';
import type { Objection } from '../../model/hook.ts';
import type { Rule } from '../../model/rule.ts';
import { globMatches } from '../../text/glob.ts';
import { shortPath, within } from '../../text/path.ts';
import { temporaryFolders } from '../places.ts';
import { matcherFor } from '../rules/matches.ts';
import { anchorsFor, limitsOn, type Scene } from './scene.ts';
import { filesUnder } from './walk.ts';
import { meets, quoted, strictest } from './wording.ts';

type FileTool = 'read' | 'edit';

/** The rules on exactly this path. `folder` holds it, or is it. */
const findRules = (tool: FileTool, path: string, folder: string, scene: Scene): Rule[] =>
  scene
    .recordsAt(folder)
    .flatMap((record) =>
      limitsOn(tool, record).filter(matcherFor({ tool, input: path }, anchorsFor(record, folder, scene))),
    );

const rulesAt = oncePer((scene: Scene) =>
  remembering((tool: FileTool) => ({
    named: remembering((path: string) => findRules(tool, path, path, scene)),
    found: remembering((file: string) => strictest(findRules(tool, file, dirname(file), scene))),
  })),
);

/** The strictest rule on a file that a walk has found. */
export const ruleOn = (tool: FileTool, file: string, scene: Scene): Rule | undefined =>
  rulesAt(scene)(tool).found(file);

/** Packages ship test keys and sample `.env` files, which must not stop `rm -rf node_modules`. */
const INSTALLED = /[/\\](node_modules|site-packages)(?:[/\\]|$)/;

function ruleInside(tool: FileTool, folder: string, scene: Scene): [string, Rule] | undefined {
  const rules = scene.recordsAt(folder).flatMap((record) => limitsOn(tool, record));
  const skips = (path: string): boolean => {
    const name = INSTALLED.exec(path)?.[1];
    return name !== undefined && !rules.some(({ pattern }) => pattern.includes(name));
  };
  if (rules.length === 0 || skips(folder)) return undefined;
  for (const file of filesUnder(folder, { ignored: true, hidden: true, skips }, scene)) {
    const rule = ruleOn(tool, file, scene);
    if (rule) return [file, rule];
  }
  return undefined;
}

/** The files that `find` would select, for `folder/name`. */
export function filesNamed(path: string, scene: Scene): string[] {
  const [folder, name] = [dirname(path), basename(path)];
  // A walk leaves `.git` out, and ours lie in it.
  const own = scene.recordsAt(folder).flatMap((record) => (within(folder, record.folder) ? record.folder : []));
  const walk = { ignored: true, hidden: true, skips: (inner: string) => INSTALLED.test(inner) };
  return [folder, ...own]
    .flatMap((top) => [...filesUnder(top, walk, scene)])
    .filter((file) => globMatches(name, [basename(file)]));
}

/**
 * Whether a path is free, and in a folder of its own under a temporary one. Tools look for `.env` in the folders above
 * them, so neither `/tmp` itself nor a folder that holds the agent's counts.
 */
function isScratch(path: string, scene: Scene): boolean {
  const { disk, env, home, start, cwd } = scene;
  const folder = dirname(path);
  return (
    temporaryFolders(env)
      .flatMap(scene.formsOf)
      .some((top) => within(top, folder)) &&
    !disk.stat(path) &&
    scene.checkoutsOf(folder).length === 0 &&
    within(home, folder) === undefined &&
    [home, start, cwd].every((used) => within(folder, used) === undefined)
  );
}

/**
 * `whole` is for a call that copies, moves or removes a folder with all that is in it. `stays` is false where what is
 * written may end up at another path, as with `/tmp/$X/.env`.
 */
export function fileObjections(
  tool: FileTool,
  path: string,
  scene: Scene,
  { whole = false, keepsContent = false, stays = (): boolean => true } = {},
): Objection[] {
  return scene.formsOf(path).flatMap((form) => {
    const holds = (rule: Rule): boolean =>
      !(rule.sparesScratch && (keepsContent || (isScratch(form, scene) && stays())));
    const own = strictest(rulesAt(scene)(tool).named(form).filter(holds));
    const [file, rule] = (own ? [form, own] : whole && ruleInside(tool, form, scene)) || [];
    if (!file || !rule) return [];
    const subject = `${tool === 'read' ? 'Reading' : 'Changing'} ${quoted(shortPath(file, scene))}`;
    return { ...meets(subject, rule), plain: [{ tool, input: file }] };
  });
}
