import { dirname, join, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { followLinks } from '../../../engine/places.ts';
import { within } from '../../../text/path.ts';
import { HOOK_FILE, SETTINGS_FILES } from '../files.ts';
import { type Answer, ask, hits } from './rules.ts';
import type { World } from './world.ts';

/** The linked worktree that holds a path, so that a rule for the repository covers its copy too. */
function worktreeOf(path: string, world: World): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  const dotGit = join(folder, '.git');
  const linked = world.disk.stat(dotGit)?.kind === 'file' && String(world.disk.read(dotGit)).includes('/worktrees/');
  return linked ? folder : worktreeOf(folder, world);
}

/** A path as a pattern at each anchor would spell it. */
function spellings(path: string, world: World): string[] {
  const inside = (start: string, folder: string | undefined): string[] => {
    const rest = folder && within(folder, path);
    return rest === undefined ? [] : [rest ? `${start}/${rest}` : start];
  };
  const onDisk = path.replaceAll(sep, '/').replace(/^(\w):/, '/$1');
  return [...inside('.', world.root), ...inside('.', worktreeOf(path, world)), ...inside('~', world.home), onDisk];
}

/** gitignore has no anchors but its own folder, so each becomes a folder name. */
const asIgnorePath = (spelling: string): string =>
  spelling
    .replace(/^[.~]?/, (start) => (start === '.' ? 'root' : start === '~' ? 'home' : 'disk'))
    .replace(/\/+/g, '/');

const matchers = new WeakMap<string[], Ignore>();

/** Letter case is ignored, as it is by the disks of macOS and Windows. */
function covering(patterns: string[], names: string[]): string | undefined {
  const matcher = matchers.get(patterns) ?? ignore();
  if (!matchers.has(patterns)) {
    for (const mark of patterns) matcher.add({ pattern: `/${asIgnorePath(mark)}`, mark });
    matchers.set(patterns, matcher);
  }
  return names.map((name) => matcher.test(asIgnorePath(name)).rule?.mark).find(Boolean);
}

/** A pattern that names something inside one of these folders. */
const inside = (patterns: string[], folders: string[]): string | undefined =>
  patterns.find((pattern) => folders.some((folder) => pattern.toLowerCase().startsWith(`${folder.toLowerCase()}/`)));

const SWITCHES = [HOOK_FILE, ...SETTINGS_FILES].map((file) => `./${file}`);

/** `whole` is for a call that removes or moves a folder with all that is in it. */
export function pathAnswers(tool: 'read' | 'edit', path: string, world: World, whole = false): Answer[] {
  const paths = [...new Set([path, followLinks(path, world.disk)])];
  const names = paths.flatMap((one) => spellings(one, world));
  const find = (patterns: string[]): string | undefined =>
    covering(patterns, names) ?? (whole ? inside(patterns, names) : undefined);
  const answers = hits(world.rules, tool, find);
  const isOurs =
    tool === 'edit' && (paths.some((one) => world.own.some((own) => within(own, one) !== undefined)) || find(SWITCHES));
  return isOurs ? [...answers, ask('this could switch the rules off.')] : answers;
}

/** The files under a folder that a read rule covers. One pass with no disk access, as there may be very many. */
export function coveredFiles(folder: string, files: string[], world: World): string[] {
  const starts = spellings(join(followLinks(folder, world.disk), '_'), world).map((name) => name.slice(0, -1));
  const isCovered = (file: string): boolean => {
    const names = starts.map((start) => start + file);
    return hits(world.rules, 'read', (patterns) => covering(patterns, names)).length > 0;
  };
  return files.filter(isCovered);
}
