import { join } from 'node:path';
import { isWritten, type WrittenCli } from '../../clis/cli.ts';
import { loadCli, topNamesOf, WRITTEN_CLIS } from '../../clis/index.ts';
import type { Call } from '../../model/call.ts';
import type { Mode } from '../../model/policy.ts';
import { TEAM_POLICY } from '../../policy/item.ts';
import { shortPath } from '../../text/path.ts';
import { both, type Difference, type Direction, type Pair } from './change.ts';
import { compareStart } from './one-cli.ts';
import { fromRoot, HOME, ROOT, revisionOf, type Tree } from './revision.ts';

/** Stands for the team policy in `Change.cli`. */
const POLICY = 'policy';

export interface Change extends Pick<Difference, 'kind' | 'subject' | 'what' | 'line'> {
  cli: string;
  direction: Direction;
  /** `subject` and `what` as one sentence. */
  detail: string;
  /** A command line, a path, a URL or an MCP tool, as `explain` takes it for `tool` from `folder`. */
  example: string | null;
  tool: Call['tool'] | null;
  /** The example's verdicts. */
  before: string | null;
  after: string | null;
  /** The mode that they are for, if not the one that the settings give. */
  mode: Mode | null;
  /** Where the agent starts. Like `file`, it is from the top of the repository. */
  folder: string;
  file: string;
}

/** Those that could read a file of either tree. A team policy is for all of them. */
export async function clisToCompare(trees: Tree[]): Promise<WrittenCli[]> {
  const present = new Set(
    trees.flatMap(({ projectFiles }) => projectFiles.flatMap((path) => path.toLowerCase().split('/'))),
  );
  const concerned = WRITTEN_CLIS.filter((cli) => [TEAM_POLICY, ...topNamesOf(cli)].some((name) => present.has(name)));
  return (await Promise.all(concerned.map(loadCli))).filter(isWritten);
}

/** Stands for any subfolder that has no settings of its own. */
const PLAIN_SUBFOLDER = 'example';

/** The top, and each subfolder that has settings for this CLI on either side. */
function startFolders({ projectNames, targets, reaches }: WrittenCli, trees: Tree[]): string[] {
  const folders = trees.flatMap(({ projectFiles }) =>
    projectFiles.flatMap((path) => {
      const names = path.split('/');
      return names.flatMap((name, index) =>
        projectNames.includes(name.toLowerCase()) ? names.slice(0, index).join('/') : [],
      );
    }),
  );
  // A subfolder may read a personal file and not the shared one, so a deny that moves out of it is lost there.
  const hasPersonalFile = targets.some(({ file, personal }) => personal && trees.some((tree) => tree.kindOf(file)));
  return [...new Set(['', ...folders])].sort().concat(hasPersonalFile && reaches.subfolders ? PLAIN_SUBFOLDER : []);
}

function changeOf(cli: string, folder: string, difference: Difference): Change {
  const { direction, kind, subject, evidence, unjudged, line } = difference;
  const sentences = [
    difference.what.replaceAll(`${ROOT}/`, '').replace(/\.$/, ''),
    ...(unjudged ? ['We cannot judge what that allows, so it counts as looser'] : []),
  ];
  const what = `${sentences.join('. ')}.`;
  const { call, before = null, after = null, mode = null } = evidence ?? {};
  const isPath = call?.tool === 'edit' || call?.tool === 'write' || call?.tool === 'read';
  return {
    cli,
    direction,
    detail: `${subject} ${what}`,
    example: isPath ? shortPath(call.input, { cwd: join(ROOT, folder), home: HOME }) : (call?.input ?? null),
    file: fromRoot(difference.file),
    line,
    kind,
    subject,
    what,
    tool: call?.tool ?? null,
    before,
    after,
    mode,
    folder: folder || '.',
  };
}

/** How what the committed settings permit differs between two trees, in a trusted clone with no personal settings. */
export async function diffTrees(clis: WrittenCli[], trees: Pair<Tree>): Promise<Change[]> {
  const revisions = both(trees, revisionOf);
  const changes = new Map<string, Change>();
  const add = (cli: string, folder: string, differences: Difference[]): void => {
    for (const difference of differences) {
      // A change at the top is seen again from each subfolder that reads it.
      const key = JSON.stringify([
        cli,
        difference.direction,
        difference.file,
        difference.subject,
        difference.line,
        difference.kind === 'file' && difference.what,
      ]);
      if (!changes.has(key)) changes.set(key, changeOf(cli, folder, difference));
    }
  };
  for (const cli of clis)
    for (const folder of startFolders(cli, trees)) add(cli.name, folder, compareStart(cli, trees, folder));
  if (trees.some((tree) => tree.kindOf(TEAM_POLICY))) {
    add(POLICY, '', await (await import('./team-policy.ts')).compareTeamPolicy(revisions, clis));
  }
  return (['looser', 'stricter'] as const).flatMap((direction) =>
    [...changes.values()].filter((change) => change.direction === direction),
  );
}
