import { oncePer } from '../../basics/collections.ts';
import { unlessRefused } from '../../basics/errors.ts';
import { remembering } from '../../basics/remembering.ts';
import type { Applied, ToolUse, World } from '../../model/hook.ts';
import type { Disk } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { followLinks } from '../places.ts';
import type { Anchors } from '../rules/matches.ts';
import { type Checkout, checkoutFinder } from './checkouts.ts';

/** The disk and the records, with the folders that one call is made from. */
export interface Scene extends World {
  start: string;
  cwd: string;
  checkoutsOf(path: string): Checkout[];
  /** A path as it was named, and where its links lead. */
  formsOf(path: string): string[];
  /** The records for something that happens at these paths, with those of the start folder and the call's folder. */
  recordsAt(...paths: string[]): Applied[];
}

/** What the hook may not look at, the agent cannot open either. A word of a command need not be a possible path. */
const forgiving = (disk: Disk): Disk => ({
  list: disk.list,
  read: (path, limit) => unlessRefused(() => disk.read(path, limit)),
  stat: (path) => unlessRefused(() => disk.stat(path)),
  realpath: (path) => unlessRefused(() => disk.realpath(path)),
});

export function sceneOf(use: Pick<ToolUse, 'start' | 'cwd'>, world: World): Scene {
  const disk = forgiving(world.disk);
  const checkoutsOf = checkoutFinder({ disk, uid: world.uid });
  const start = followLinks(use.start, disk);
  const cwd = use.cwd === use.start ? start : followLinks(use.cwd, disk);
  const records = new Map<string | undefined, Applied | undefined>(world.applied.map((one) => [one.commonDir, one]));
  const recordsAt = (...paths: string[]): Applied[] => {
    if (!world.appliedIn) return world.applied;
    const found = new Set(world.applied);
    for (const { commonDir, owned } of [start, cwd, ...paths].flatMap(checkoutsOf)) {
      if (owned && !records.has(commonDir)) records.set(commonDir, world.appliedIn(commonDir));
      const record = records.get(commonDir);
      if (record) found.add(record);
    }
    return [...found];
  };
  const formsOf = remembering((path: string) => [...new Set([path, followLinks(path, disk)])]);
  return { ...world, disk, start, cwd, checkoutsOf, formsOf, recordsAt };
}

/** A rule at the root covers the path in whichever checkout of its repository holds it. */
export function anchorsFor({ commonDir }: Applied, path: string, { start, home, checkoutsOf }: Scene): Anchors {
  const tops = checkoutsOf(path).filter((checkout) => (commonDir ?? checkout.commonDir) === checkout.commonDir);
  return { roots: tops.length === 0 && !commonDir ? [start] : tops.map(({ top }) => top), start, home };
}

const limitsByTool = oncePer(({ rules }: Applied) =>
  remembering((tool: Rule['tool']) =>
    rules.filter((rule) => rule.tool === tool && rule.effect !== 'allow' && !rule.standsIn),
  ),
);

/** The asks and denies on one tool. */
export const limitsOn = (tool: Rule['tool'], record: Applied): Rule[] => limitsByTool(record)(tool);
