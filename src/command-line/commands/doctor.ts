import { join } from 'node:path';
import { trusting } from '../../analysis/trusting.ts';
import { type Cli, isWritten } from '../../clis/cli.ts';
import { CLI_NAMES, clisWithSettings, loadCli, MAIN_CLI, WRITTEN_CLIS } from '../../clis/index.ts';
import { readSnapshot, withFilesOf } from '../../host/read.ts';
import { type Finding, unreadable } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { examine } from '../../plan/drift/examine.ts';
import { TEAM_POLICY } from '../../policy/item.ts';
import { upFrom } from '../../text/path.ts';
import { painter, print, printJson } from '../ui/output.ts';
import { type Report, reportDocument, reportLines, worst } from '../ui/report.ts';
import { wrap } from '../ui/text.ts';

interface Subject {
  clis: Cli[];
  snapshot: Snapshot;
  notes?: string[];
}

/** The main CLI, and each that has settings or a record here. */
function clisInUse({ cwd, checkout, root, disk, record, userRecord }: Snapshot): string[] {
  const folders = [...new Set([...upFrom(cwd, checkout), root])];
  const hasTeamPolicy = folders.some((folder) => disk.stat(join(folder, TEAM_POLICY)));
  const names = new Set([MAIN_CLI, ...(hasTeamPolicy ? WRITTEN_CLIS : []), ...clisWithSettings(folders, disk)]);
  for (const rows of [record.items, record.entries, userRecord.items, userRecord.entries])
    for (const { cli } of rows) names.add(cli);
  return CLI_NAMES.filter((name) => names.has(name));
}

/** As if a policy file were applied for the CLIs that it is meant for, and the folder trusted, as no fresh clone is. */
async function withPolicy(file: string, name: string | undefined, { clis, snapshot }: Subject): Promise<Subject> {
  const { asIfPolicy, clisOfPolicy } = await import('../../plan/items/as-if.ts');
  const { installedClis } = await import('../../plan/items/installed.ts');
  const installed = installedClis(clis, snapshot).map((cli) => cli.name);
  const meant = name ? [name] : ((await clisOfPolicy(file, snapshot)) ?? [MAIN_CLI, ...installed]);
  const checked = [...meant, ...clisWithSettings([snapshot.cwd, snapshot.root], snapshot.disk)];
  const trusted = clis
    .filter(isWritten)
    .flatMap((cli) => (checked.includes(cli.name) ? trusting(cli, ['untrusted', 'unapproved']) : []));
  const targets = trusted.filter((cli) => meant.includes(cli.name));
  return { clis: trusted, ...(await asIfPolicy(targets, file, snapshot)) };
}

async function diagnose(
  name?: string,
  policy?: string,
): Promise<{ snapshot: Snapshot; reports: Report[]; notes: string[] }> {
  // An unknown name is refused first.
  if (name !== undefined) await loadCli(name);
  const badRecords: Finding[] = [];
  const found = readSnapshot([], { onBadRecord: (problem) => badRecords.push(unreadable(problem, 'the record')) });
  const loaded = await Promise.all((name ? [name] : policy ? WRITTEN_CLIS : clisInUse(found)).map(loadCli));
  const asItIs: Subject = { clis: loaded, snapshot: withFilesOf(loaded, found) };
  const { clis, snapshot, notes = [] } = policy ? await withPolicy(policy, name, asItIs) : asItIs;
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
