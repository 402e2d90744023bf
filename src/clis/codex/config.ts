import { join } from 'node:path';
import { membersOf, valueAt } from '../../documents/json-value.ts';
import { parseToml } from '../../documents/toml.ts';
import { tomlLineFinder } from '../../documents/toml-lines.ts';
import type { ConfigFile, Skipped } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { upFrom, within } from '../../text/path.ts';
import { type Layer, skippedOver } from '../common/settings-file.ts';
import { userFolder } from './files.ts';
import { configMistake } from './schema.ts';

/** A folder that can hold `config.toml`, `hooks.json` and `rules/`. */
export interface Folder extends Omit<ConfigFile, 'file'> {
  path: string;
  /** For the main checkout's, seen from a worktree: the worktree's own, which may hold copies of its files. */
  worktreeCopy?: string;
}

/** A file in a folder. Undefined if it is missing, or if this worktree has its own copy. */
export const readIn = ({ disk }: Place, { path, worktreeCopy }: Folder, name: string): Buffer | undefined =>
  worktreeCopy && disk.stat(join(worktreeCopy, name)) ? undefined : disk.read(join(path, name));

export interface TomlValue {
  value: Json;
  file: string;
  layer: Layer;
}

/** Codex's TOML files, as it sees them from one start folder. */
export interface TomlConfig {
  userFile: string;
  /** The system's, the user's, then each `.codex` from the top of the checkout down to the start folder. */
  folders: Folder[];
  /** Later ones win. */
  layers: Layer[];
  /** What an administrator demands. */
  requirements?: Layer;
  /** Of the start folder: `trusted`, `untrusted`, or nothing if the user was never asked. */
  trust: Json | undefined;
  trusted: boolean;
  /** From the last file that sets it and that Codex heeds. */
  setting(...path: string[]): TomlValue | undefined;
}

/** Codex takes these from the user and the administrator only. */
const NOT_FOR_PROJECTS = new Set([
  ...['openai_base_url', 'chatgpt_base_url', 'model_provider', 'model_providers', 'notify', 'otel'],
  ...['profile', 'profiles', 'projects', 'project_root_markers'],
]);
export const ignoresKey = ({ scope }: Layer, key = ''): boolean => scope === 'shared' && NOT_FOR_PROJECTS.has(key);

export const NO_START = 'Codex does not start';

function readLayer(place: Place, folder: Folder, name = 'config.toml'): Layer[] {
  const { path, scope, skipped } = folder;
  const file = join(path, name);
  const bytes = readIn(place, folder, name);
  if (!bytes) return [];
  const text = new TextDecoder().decode(bytes);
  const { value, problem: syntax } = parseToml(text, { integersAsBigInt: 'asNeeded' });
  const [lineOf, mistake] = [tomlLineFinder(syntax ? '' : text), configMistake(value, scope)];
  const problem = syntax ?? (mistake && { ...mistake, line: lineOf(mistake.path) });
  return [{ file, scope, value, lineOf, problem, skipped: skippedOver(problem, NO_START) ?? skipped }];
}

/** The nearest folder that holds a marker. Without one, the start folder stands alone. */
function projectRoot({ cwd, checkout, disk }: Place, markers: Json | undefined): string {
  const names = Array.isArray(markers) ? markers.map(String) : ['.git'];
  const holds = (folder: string, name: string): boolean =>
    name === '.git' ? folder === checkout : disk.stat(join(folder, name)) !== undefined;
  return upFrom(cwd).find((folder) => names.some((name) => holds(folder, name))) ?? cwd;
}

export function readConfig(place: Place, assumeTrust = false): TomlConfig {
  const { cwd, checkout = cwd, root = checkout, platform, env } = place;
  const systemPath =
    platform === 'win32' ? join(env.ProgramData ?? 'C:\\ProgramData', 'OpenAI', 'Codex') : '/etc/codex';
  const system: Folder = { path: systemPath, scope: 'managed' };
  const user: Folder = { path: userFolder(place), scope: 'user' };
  const userFile = join(user.path, 'config.toml');
  const layers = [system, user].flatMap((folder) => readLayer(place, folder));
  const setting = (...path: string[]): TomlValue | undefined => {
    const sets = (layer: Layer): boolean => valueAt(layer.value, path) !== undefined && !ignoresKey(layer, path[0]);
    const layer = layers.findLast((layer) => !layer.skipped && sets(layer));
    return layer && { value: valueAt(layer.value, path) ?? null, file: layer.file, layer };
  };

  // Only the exact path counts: not a parent, a link or a final slash. A worktree inherits from the main checkout.
  const fold = (path: string): string => (platform === 'win32' ? path.toLowerCase() : path);
  const projects = layers.flatMap(({ value }) => membersOf(valueAt(value, ['projects'])));
  const levels = new Map(projects.map(([path, project]) => [fold(path), valueAt(project, ['trust_level'])]));
  const top = projectRoot(place, setting('project_root_markers')?.value);
  const trustOf = (folder: string): Json | undefined =>
    assumeTrust ? 'trusted' : [folder, top, root].map((path) => levels.get(fold(path))).find(Boolean);
  const whySkipped = (folder: string): Skipped | undefined => {
    if (within(top, folder) === undefined) {
      const why = `project_root_markers in ${userFile} makes ${top} the project's root, and Codex reads nothing above it. Leave only ".git" in that list, or start Codex at the top`;
      return { cause: 'unread', why };
    }
    if (trustOf(folder) === 'trusted') return undefined;
    if (trustOf(folder) === 'untrusted')
      return {
        cause: 'overruled',
        why: `${userFile} marks this folder as untrusted. Set its trust_level to "trusted"`,
      };
    const remedy = `Read its .codex folder. Then start Codex here and trust the folder, or set trust_level = "trusted" under [projects.${JSON.stringify(root)}] in ${userFile}.`;
    return { cause: 'untrusted', why: 'Codex does not trust this folder', remedy };
  };
  const project = upFrom(cwd)
    .filter((folder) => [top, checkout].some((above) => within(above, folder) !== undefined))
    .map((folder): Folder => ({ path: join(folder, '.codex'), scope: 'shared', skipped: whySkipped(folder) }))
    .reverse();
  const why =
    "Codex does not read the main checkout's .codex folder in a worktree. Apply the rules with --global, or install the hook with --hooks --global";
  const main: Folder[] =
    root === checkout
      ? []
      : [
          {
            path: join(root, '.codex'),
            worktreeCopy: join(checkout, '.codex'),
            scope: 'shared',
            skipped: { cause: 'unread', why },
          },
        ];
  const ofProject = [...main, ...project].filter(({ path }) => path !== user.path);
  layers.push(
    ...ofProject.flatMap((folder) => readLayer(place, folder)),
    ...readLayer(place, system, 'managed_config.toml'),
  );
  const [requirements] = readLayer(place, system, 'requirements.toml');
  const trust = trustOf(cwd);
  return {
    userFile,
    folders: [system, user, ...ofProject],
    layers,
    requirements,
    trust,
    trusted: trust === 'trusted',
    setting,
  };
}

/** The keys of a table, from every file that Codex heeds. */
export const keysAt = ({ layers }: TomlConfig, ...path: string[]): string[] => [
  ...new Set(
    layers.flatMap(({ value, skipped }) => (skipped ? [] : membersOf(valueAt(value, path)).map(([key]) => key))),
  ),
];

export const MODEL_ANSWERS = "a model answers Codex's prompts in your place";

/** The setting by which a model, not the user, answers Codex's prompts. */
export function modelReviewer(config: TomlConfig): TomlValue | undefined {
  const reviewer = config.setting('approvals_reviewer');
  return reviewer?.value === 'user' ? undefined : reviewer;
}
