import { isWritten } from '../../clis/cli.ts';
import { CLI_NAMES, loadCli, MAIN_CLI } from '../../clis/index.ts';
import { readSnapshot } from '../../host/read.ts';
import { whileGitRuns } from '../../host/warm-up.ts';
import { type Finding, unreadable } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { painter, print, printJson } from '../ui/output.ts';
import { type Report, reportDocument, reportLines, worst } from '../ui/report.ts';

/** With no name: the main CLI, and each that has something recorded. */
export async function diagnose(name?: string): Promise<{ snapshot: Snapshot; reports: Report[] }> {
  let badRecord: Finding[] = [];
  const look = async (names: string[]) => {
    const clis = await Promise.all(names.map(loadCli));
    const snapshot = await readSnapshot(clis, {
      onBadRecord: (problem) => {
        badRecord = [unreadable(problem, 'the record')];
      },
    });
    return { clis, snapshot };
  };
  const [first, { examine }] = await Promise.all([
    look([name ?? MAIN_CLI]),
    whileGitRuns(() => import('../../plan/drift/examine.ts')),
  ]);
  const names = CLI_NAMES.filter(
    (cli) => cli === MAIN_CLI || first.snapshot.record.entries.some((entry) => entry.cli === cli),
  );
  const { clis, snapshot } = name === undefined && names.length > 1 ? await look(names) : first;
  const reports = clis.map(async (cli, index) => ({
    cli,
    findings: [...(index === 0 ? badRecord : []), ...(isWritten(cli) ? await examine(cli, snapshot) : [])],
  }));
  return { snapshot, reports: await Promise.all(reports) };
}

export async function doctor(name: string | undefined, options: { strict?: boolean; json?: boolean }): Promise<number> {
  const { snapshot, reports } = await diagnose(name);
  if (options.json) printJson(reportDocument(reports));
  else print(reportLines(reports, snapshot, painter()));
  const status = worst(reports);
  return Number(status === 'fail' || (status === 'warn' && options.strict === true));
}
