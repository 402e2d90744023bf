import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isWritten } from '../../clis/cli.ts';
import { CLI_NAMES, clisWithSettings, loadCli, MAIN_CLI, WRITTEN_CLIS } from '../../clis/index.ts';
import { stat } from '../../host/disk.ts';
import { readSnapshot } from '../../host/read.ts';
import { whileGitRuns } from '../../host/warm-up.ts';
import { type Finding, unreadable } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { TEAM_POLICY } from '../../policy/item.ts';
import { painter, print, printJson } from '../ui/output.ts';
import { type Report, reportDocument, reportLines, worst } from '../ui/report.ts';
import { wrap } from '../ui/text.ts';

/** This folder and those above it, to the top of its checkout. */
const foldersUpFrom = (folder: string): string[] =>
  stat(join(folder, '.git')) || [folder, homedir()].includes(dirname(folder))
    ? [folder]
    : [folder, ...foldersUpFrom(dirname(folder))];

async function look(names: string[]) {
  const clis = await Promise.all(CLI_NAMES.filter((name) => names.includes(name)).map(loadCli));
  const badRecords: Finding[] = [];
  const snapshot = await readSnapshot(clis, {
    onBadRecord: (problem) => badRecords.push(unreadable(problem, 'the record')),
  });
  return { clis, snapshot, badRecords };
}

/** The main CLI, and each that has settings or a record here. */
async function lookAtAll(): ReturnType<typeof look> {
  const folders = foldersUpFrom(process.cwd());
  const hasTeamPolicy = folders.some((folder) => stat(join(folder, TEAM_POLICY)));
  const names = [MAIN_CLI, ...(hasTeamPolicy ? WRITTEN_CLIS : clisWithSettings(folders, { stat }))];
  const first = await look(names);
  // Only git can name the main checkout and the record. They add a CLI in a worktree, or once its files are gone.
  const { root, disk, record, userRecord } = first.snapshot;
  const recorded = [record, userRecord].flatMap(({ items, entries }) => [...items, ...entries].map(({ cli }) => cli));
  const more = [...clisWithSettings([root], disk), ...new Set(recorded)].filter((name) => !names.includes(name));
  return more.length > 0 ? look([...names, ...more]) : first;
}

type Looked = Awaited<ReturnType<typeof look>> & { notes?: string[] };

/** As if a policy file were applied for the CLIs that it is meant for, and the folder trusted, as no fresh clone is. */
async function lookWithPolicy(file: string, name: string | undefined): Promise<Looked> {
  const [{ asIfPolicy, clisOfPolicy }, { installedClis }, { trusting }] = await Promise.all([
    import('../../plan/items/as-if.ts'),
    import('../../plan/items/installed.ts'),
    import('../../analysis/trusting.ts'),
  ]);
  const { clis, snapshot, badRecords } = await look(name ? [name] : WRITTEN_CLIS);
  const installed = installedClis(clis, snapshot).map((cli) => cli.name);
  const meant = name ? [name] : ((await clisOfPolicy(file, snapshot)) ?? [MAIN_CLI, ...installed]);
  const checked = [...meant, ...clisWithSettings([snapshot.cwd, snapshot.root], snapshot.disk)];
  const trusted = clis
    .filter(isWritten)
    .flatMap((cli) => (checked.includes(cli.name) ? trusting(cli, ['untrusted', 'unapproved']) : []));
  const targets = trusted.filter((cli) => meant.includes(cli.name));
  return { clis: trusted, badRecords, ...(await asIfPolicy(targets, file, snapshot)) };
}

async function diagnose(
  name?: string,
  policy?: string,
): Promise<{ snapshot: Snapshot; reports: Report[]; notes: string[] }> {
  // An unknown name is refused here.
  if (name !== undefined) await loadCli(name);
  const looking: Promise<Looked> = policy ? lookWithPolicy(policy, name) : name ? look([name]) : lookAtAll();
  const [{ clis, snapshot, badRecords, notes = [] }, { examine }] = await Promise.all([
    looking,
    whileGitRuns(() => import('../../plan/drift/examine.ts')),
  ]);
  const reports = clis.map(async (cli, index) => ({
    cli,
    findings: [...(index === 0 ? badRecords : []), ...(isWritten(cli) ? await examine(cli, snapshot) : [])],
  }));
  return { snapshot, reports: await Promise.all(reports), notes };
}

interface DoctorOptions {
  strict?: boolean;
  all?: boolean;
  json?: boolean;
  sarif?: boolean;
  policy?: string;
}

export async function doctor(name: string | undefined, options: DoctorOptions): Promise<number> {
  const { snapshot, reports, notes } = await diagnose(name === 'all' ? undefined : name, options.policy);
  if (options.sarif) printJson((await import('../ui/sarif.ts')).findingsLog(reports, snapshot.checkout));
  else if (options.json) printJson({ ...reportDocument(reports), notes });
  else
    print([
      ...notes.flatMap((note) => wrap(note, 'note: ')),
      ...reportLines(reports, snapshot, painter(), options.all),
    ]);
  const status = worst(reports);
  return Number(status === 'fail' || (status === 'warn' && options.strict === true));
}
