import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isWritten } from '../../clis/cli.ts';
import { CLI_NAMES, loadCli, MAIN_CLI } from '../../clis/index.ts';
import { clisWithSettings, WRITTEN_CLIS } from '../../clis/present.ts';
import { stat } from '../../host/disk.ts';
import { readSnapshot } from '../../host/read.ts';
import { whileGitRuns } from '../../host/warm-up.ts';
import { type Finding, unreadable } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { TEAM_POLICY } from '../../policy/item.ts';
import { painter, print, printJson } from '../ui/output.ts';
import { type Report, reportDocument, reportLines, worst } from '../ui/report.ts';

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

export async function diagnose(name?: string): Promise<{ snapshot: Snapshot; reports: Report[] }> {
  const [{ clis, snapshot, badRecords }, { examine }] = await Promise.all([
    name === undefined ? lookAtAll() : loadCli(name).then(() => look([name])),
    whileGitRuns(() => import('../../plan/drift/examine.ts')),
  ]);
  const reports = clis.map(async (cli, index) => ({
    cli,
    findings: [...(index === 0 ? badRecords : []), ...(isWritten(cli) ? await examine(cli, snapshot) : [])],
  }));
  return { snapshot, reports: await Promise.all(reports) };
}

export async function doctor(
  name: string | undefined,
  options: { strict?: boolean; json?: boolean; all?: boolean },
): Promise<number> {
  const { snapshot, reports } = await diagnose(name === 'all' ? undefined : name);
  if (options.json) printJson(reportDocument(reports));
  else print(reportLines(reports, snapshot, painter(), options.all));
  const status = worst(reports);
  return Number(status === 'fail' || (status === 'warn' && options.strict === true));
}
