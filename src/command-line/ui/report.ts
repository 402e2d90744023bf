import { groupBy } from '../../basics/collections.ts';
import { type Cli, isWritten } from '../../clis/cli.ts';
import { CODES, type Finding, type Status, statusOf } from '../../model/finding.ts';
import type { Place } from '../../model/place.ts';
import { shortPath } from '../../text/path.ts';
import { clipped, plural } from '../../text/quote.ts';
import type { Paint } from './output.ts';
import { safe, WIDTH, wrap } from './text.ts';

export interface Report {
  cli: Cli;
  findings: Finding[];
}

const SCREENFUL = 48;
const MOST_STARTED = 5;
const ORDER = Object.keys(CODES);

export function worst(reports: Report[]): Status {
  const statuses = new Set(reports.flatMap(({ findings }) => findings.map(statusOf)));
  return statuses.has('fail') ? 'fail' : statuses.has('warn') ? 'warn' : 'ok';
}

const worstFirst = (a: Finding, b: Finding): number =>
  Number(statusOf(a) === 'ok') - Number(statusOf(b) === 'ok') || ORDER.indexOf(a.code) - ORDER.indexOf(b.code);

export const reportDocument = (reports: Report[]): object => ({
  status: worst(reports),
  checked: reports.map(({ cli }) => cli.name),
  checks: reports.flatMap(({ cli, findings }) =>
    findings.toSorted(worstFirst).map((finding) => {
      const { code, name, detail, remedy, file = null, line = null } = finding;
      return { code, status: statusOf(finding), group: cli.name, name, detail, remedy, file, line };
    }),
  ),
});

function stateLines({ cli, findings }: Report, all: boolean): string[] {
  if (!isWritten(cli)) return ['  plan-only: we write nothing for it, so there is nothing to check'];
  const names = (code: Finding['code']): string[] =>
    findings.flatMap((finding) => (finding.code === code ? finding.name : []));
  const unapplied = names('not-applied').map((name) => name.replace(/^--(preset )?/, ''));
  const started = names('runs-code').map(safe);
  const listed = all ? started : started.slice(0, MOST_STARTED).map((name) => clipped(name, WIDTH - 15));
  const unlisted = started.length - listed.length;
  return [
    ...wrap(names('applied').join(', ') || 'nothing', '  applied      '),
    ...(all && unapplied.length > 0 ? wrap(unapplied.join(', '), '  not applied  ') : []),
    ...findings.flatMap(({ code, remedy }) =>
      code === 'not-applied' && remedy ? wrap(remedy, '  hint         ') : [],
    ),
    ...[...listed, ...(unlisted > 0 ? [`and ${unlisted} more`] : [])].map(
      (name, index) => (index === 0 ? '  starts' : '').padEnd(15) + name,
    ),
  ];
}

/** CLIs in the same state share its lines. */
function states(reports: Report[], paint: Paint, all: boolean): string[] {
  const heading = ({ cli }: Report): string =>
    paint('bold', cli.title) +
    (isWritten(cli) ? paint('dim', ` (proved against ${cli.provedAgainst.join(' and ')})`) : '');
  const byState = groupBy(reports, (report) => stateLines(report, all).join('\n'));
  return [...byState].flatMap(([state, same]) => [...same.map(heading), ...state.split('\n')]);
}

/** Findings with the same cause and fix share those lines. */
function groupLines(group: Finding[], most: number, place: Place, paint: Paint): string[] {
  const [first] = group;
  if (!first) return [];
  const [status, title] = CODES[first.code];
  const shown = group.slice(0, most);
  const body = shown.flatMap(({ name, detail, remedy, file, line }, index) => {
    const where = file === undefined ? '' : safe(`${shortPath(file, place)}${line ? `:${line}` : ''}`);
    // A finding on a whole file has the file for its name.
    const subject = where.startsWith(`${safe(name)}:`) ? '' : clipped(safe(name), WIDTH - 4);
    const next = shown[index + 1];
    return [
      ...(where && subject && where.length + subject.length + 4 > WIDTH
        ? [`  ${paint('dim', where)}`, `    ${subject}`]
        : [`  ${where && `${paint('dim', where)}  `}${subject}`.trimEnd()]),
      ...(next?.detail === detail && next.remedy === remedy ? [] : wrap(detail, '    ')),
      ...(next?.remedy === remedy || !remedy ? [] : wrap(remedy, '    fix: ')),
    ];
  });
  const count = group.length > 1 ? ` (${shown.length < group.length ? `${shown.length} of ` : ''}${group.length})` : '';
  const heading = wrap(`${first.code}: ${title}${count}`, `${status} `);
  return ['', ...heading.map((line) => paint(status === 'fail' ? 'red' : 'yellow', line)), ...body];
}

export function reportLines(reports: Report[], place: Place, paint: Paint, all = false): string[] {
  const faults = reports
    .flatMap(({ findings }) => findings.filter((finding) => statusOf(finding) !== 'ok'))
    .sort(worstFirst);
  const groups = [...groupBy(faults, ({ code }) => code).values()];
  const listing = (most: number): string[] => groups.flatMap((group) => groupLines(group, most, place, paint));
  const most = all ? Infinity : ([12, 5, 3, 2].find((count) => listing(count).length <= SCREENFUL) ?? 1);
  const failures = faults.filter((finding) => statusOf(finding) === 'fail').length;
  const more = groups.some(({ length }) => length > most) ? ' Add --all to see them all.' : '';
  return [
    ...states(reports, paint, all),
    ...listing(most),
    '',
    faults.length === 0
      ? paint('green', 'No problems found.')
      : `${plural(failures, 'failure')}, ${plural(faults.length - failures, 'warning')}.${more}`,
    ...wrap(`Checked ${reports.map(({ cli }) => cli.title).join(', ')}.`, ''),
  ];
}
