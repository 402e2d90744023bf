import { delimiter, join } from 'node:path';
import { distinct } from '../../basics/collections.ts';
import { FORMATS } from '../../documents/formats.ts';
import { checkoutFinder } from '../../engine/judge/checkouts.ts';
import { canRun, commandAtRoot, locate, stateFolder, userFile } from '../../engine/places.ts';
import type { JsonObject } from '../../model/entry.ts';
import type { Target, Wanted } from '../../model/outcome.ts';
import type { Place, Snapshot } from '../../model/place.ts';
import type { HookObstacle, HookSetup } from '../cli.ts';
import type { Dialect } from './hook-dialect.ts';
import type { Site } from './hook-line.ts';
import { hasHook, programState } from './hook-program.ts';

type Scope = Snapshot['scope'];

/** What differs between the CLIs in how the hook is installed. */
export interface Declaring extends Pick<Target, 'format' | 'keys'>, Pick<HookSetup, 'caveat'> {
  cli: string;
  dialect: Dialect;
  /** Relative to the main checkout. */
  projectFile: string;
  userFile(place: Place): string;
  /** Other user-level files that `declare` writes. */
  moreUserTargets?(place: Place): Target[];
  /** The last entry in `site.file` is the declaration itself. */
  declare(site: Site): Wanted[];
  /** The project's files of that kind that a start in `snapshot.cwd` reads. */
  readFrom(snapshot: Snapshot): string[];
  /** Switches and trust that would stop a hook which is declared in `file`. `planned` is as in `HookSetup`. */
  obstacles(snapshot: Snapshot, hook: { site: Site; file: string; planned: boolean }): HookObstacle[];
}

export const CHECKS_CALLS = 'checks each call against the asks and denies, however it is spelled';

/** The list that declares it in the CLIs that took over Claude Code's format. */
export const PRE_TOOL_USE = ['hooks', 'PreToolUse'];

export const declaration = (file: string, path: string[], handler: JsonObject): Wanted => ({
  file,
  kind: 'element',
  path,
  value: { matcher: '*', hooks: [{ type: 'command', ...handler }] },
  reason: CHECKS_CALLS,
});

export const untrusted = ({ detail, remedy, file, line }: Omit<HookObstacle, 'cause'>): HookObstacle => ({
  cause: 'untrusted',
  detail,
  remedy,
  file,
  line,
});

export const droppedFile = (file: string, title: string): HookObstacle => ({
  cause: 'broken',
  detail: `A mistake makes ${title} drop the file that declares the hook.`,
  remedy: `Mend ${file}.`,
  file,
});

export const switchedOff = (name: string, title: string, where: Pick<HookObstacle, 'file' | 'line'>): HookObstacle => ({
  cause: 'switched-off',
  detail: `${name} makes ${title} skip the hook.`,
  remedy: where.file ? `Remove ${name} from ${where.file}.` : `Unset ${name}.`,
  file: where.file,
  line: where.line,
});

const fileFor = (declaring: Declaring, scope: Scope, place: Place): string =>
  scope === 'global' ? userFile(declaring.userFile(place), place) : declaring.projectFile;

function siteOf(declaring: Declaring, level: Scope, snapshot: Snapshot): Site {
  const { cli, dialect } = declaring;
  const folder = level === 'global' ? stateFolder(snapshot) : snapshot.ownFolder;
  return { cli, dialect, level, folder, file: fileFor(declaring, level, snapshot), snapshot };
}

function hasNode(declared: string, snapshot: Snapshot): boolean {
  const onPath = (snapshot.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'node'));
  if (declared.includes(JSON.stringify(snapshot.node).slice(1, -1))) return true;
  return onPath.some((node) => canRun(snapshot.platform === 'win32' ? `${node}.exe` : node, snapshot));
}

/** Why one of the two hooks would not run. Undefined if it is not installed. */
function obstaclesTo(
  declaring: Declaring,
  scope: Scope,
  snapshot: Snapshot,
  planned: boolean,
): HookObstacle[] | undefined {
  const { cli, dialect, format } = declaring;
  const isGlobal = scope === 'global';
  const site = siteOf(declaring, scope, snapshot);
  const name = site.file;
  const written = locate(snapshot, name);
  const record = isGlobal ? snapshot.userRecord : snapshot.record;
  const recorded = record.entries.filter((entry) => entry.cli === cli);
  const declarationsIn = (entries: Wanted[]): Wanted[] =>
    entries.filter(
      ({ file, kind, path }) => file === name && (kind === 'whole' || (kind === 'element' && path[0] === 'hooks')),
    );
  if (!planned && !hasHook(cli, record)) return undefined;
  // A declaration that was there first, as one that came through dotfiles, is not recorded as ours.
  const declarations = declarationsIn(declarationsIn(recorded).length > 0 ? recorded : declaring.declare(site));

  const holdsHook = (file: string): boolean => {
    if (planned && file === written) return true;
    const raw = snapshot.disk.read(file)?.toString('latin1');
    return raw !== undefined && declarations.some(FORMATS[format].holds(raw));
  };
  const again = isGlobal ? `git setup-cli ${cli} --hooks --global` : `${commandAtRoot(snapshot)} sync`;
  const broken = (file: string, detail: string): HookObstacle => ({
    cause: 'broken',
    detail,
    remedy: `Run \`${again}\`.`,
    file,
  });
  const file = (isGlobal ? [written] : declaring.readFrom(snapshot)).find(holdsHook);
  if (file === undefined && !holdsHook(written))
    return [broken(written, "The hook's declaration is gone or was edited.")];
  if (file === undefined) {
    const detail = `${dialect.title} does not read the main checkout's ${name} from this folder.`;
    return [{ cause: 'unread', detail, remedy: `Run \`git setup-cli ${cli} --hooks --global\`.` }];
  }
  const obstacles = declaring.obstacles(snapshot, { site, file, planned });
  if (planned) return obstacles;

  const { damage, path } = programState(site.folder, snapshot);
  const lacksNode = format !== 'whole' && !hasNode(JSON.stringify(declarations), snapshot);
  return [
    ...obstacles,
    ...(damage ? [broken(path, damage)] : []),
    ...(lacksNode ? [broken(file, 'The hook finds no Node.js.')] : []),
  ];
}

/** The user-level hook takes no rules from a repository of another user's, even one that `safe.directory` names. */
function foreignRepository(cli: string, snapshot: Snapshot, planned: boolean): HookObstacle[] {
  const hasRules = snapshot.scope !== 'global' && (planned || snapshot.record.items.some((item) => item.cli === cli));
  if (!hasRules || checkoutFinder(snapshot)(snapshot.cwd)[0]?.owned !== false) return [];
  const detail = 'The user-level hook reads the rules only of a repository that you own, and this is not one.';
  return [{ cause: 'broken', detail, remedy: 'Work as its owner.', file: snapshot.commonDir }];
}

export function hookSetup(declaring: Declaring): HookSetup {
  const { cli, format, keys } = declaring;
  return {
    targets: [{ file: declaring.projectFile, format, keys }],
    userTargets: (place) => [
      { file: fileFor(declaring, 'global', place), format, keys },
      ...(declaring.moreUserTargets?.(place) ?? []),
    ],
    caveat: declaring.caveat,
    entries: (snapshot) => declaring.declare(siteOf(declaring, snapshot.scope, snapshot)),
    obstacles(snapshot, { planned = false } = {}) {
      // A repository's hook holds no global rules.
      const scopes: Scope[] = snapshot.scope === 'global' ? ['global'] : ['repository', 'global'];
      const [project, user] = scopes.map((scope) =>
        obstaclesTo(declaring, scope, snapshot, planned && scope === snapshot.scope),
      );
      user?.push(...foreignRepository(cli, snapshot, planned));
      if (project?.length === 0 || user?.length === 0) return [];
      // With the user-level hook installed, what is wrong with it is all that keeps it from this folder.
      const found = [...(project ?? []).filter(({ cause }) => !user || cause !== 'unread'), ...(user ?? [])];
      if (found.length > 0) return distinct(found);
      const remedy = `Run \`git setup-cli ${cli} --hooks${snapshot.scope === 'global' ? ' --global' : ''}\`.`;
      return [{ cause: 'unread', detail: 'The hook is not installed.', remedy }];
    },
  };
}
