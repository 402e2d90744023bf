import { groupBy } from '../../basics/collections.ts';
import type { NotEnforced } from '../../model/policy.ts';
import type { Paint, Style } from './output.ts';
import { safe, WIDTH, wrap } from './text.ts';

export interface Line {
  /** It may hold several lines only if `multiline` is set. Otherwise a newline is shown as `\n`. */
  text: string;
  reason?: string;
  multiline?: boolean;
}

/** Narrower than this, a reason goes under its rows rather than beside them. */
const MIN_REASON_WIDTH = 24;

/** Rows in one column, and each run of rows' shared reason once, in another. */
export function rowLines(rows: Line[], mark: string, style: Style | undefined, paint: Paint): string[] {
  const lead = `  ${mark} `;
  const runs: { lines: string[]; reason?: string }[] = [];
  for (const { text, reason, multiline } of rows) {
    const lines = (multiline ? text.split('\n') : [text]).flatMap((part) => wrap(part, lead));
    const last = runs.at(-1);
    if (last && last.reason === reason) last.lines.push(...lines);
    else runs.push({ lines, reason });
  }
  const widthOf = (lines: string[]): number => lines.reduce((widest, line) => Math.max(widest, line.length + 2), 0);
  const fits = (width: number): boolean => width <= WIDTH - MIN_REASON_WIDTH;
  const column = runs
    .map(({ lines }) => widthOf(lines))
    .reduce((widest, width) => (fits(width) ? Math.max(widest, width) : widest), 0);
  const styled = (line: string): string => (style && line ? paint(style, line) : line);
  return runs.flatMap(({ lines, reason }) => {
    if (!reason) return lines.map(styled);
    if (!fits(widthOf(lines)))
      return [...lines.map(styled), ...wrap(reason, '        ').map((line) => paint('dim', line))];
    const words = wrap(reason, '', WIDTH - column);
    return Array.from({ length: Math.max(lines.length, words.length) }, (_, index) => {
      const [line = '', word] = [lines[index], words[index]];
      return styled(line) + (word === undefined ? '' : ' '.repeat(column - line.length) + paint('dim', word));
    });
  });
}

export const section = (title: string, lines: string[], paint: Paint): string[] =>
  lines.length > 0 ? ['', paint('bold', safe(title)), ...lines] : [];

export interface Remarks {
  notEnforced: (NotEnforced & { cli?: string })[];
  notes: string[];
  cautions?: string[];
}

export const noteLines = (notes: string[], paint: Paint): string[] =>
  section(
    'Notes',
    notes.flatMap((note) => wrap(note, '  - ')),
    paint,
  );

/** The end of every plan. Cautions come last, next to the question. */
export function remarkLines({ notEnforced, notes, cautions = [] }: Remarks, paint: Paint): string[] {
  return [
    ...[...groupBy(notEnforced, ({ cli = '' }) => cli)].flatMap(([cli, rows]) => {
      const lines = [...groupBy(rows, ({ reason }) => reason)].flatMap(([reason, same]) => [
        ...same.flatMap(({ rule }) => wrap(rule, '  x ')),
        ...wrap(reason, '        ').map((line) => paint('dim', line)),
      ]);
      return section(cli ? `Not enforced by ${cli}` : 'Not enforced', lines, paint);
    }),
    ...noteLines(notes, paint),
    ...section(
      'Look closely',
      cautions.flatMap((caution) => wrap(caution, '  ! ').map((line) => paint('yellow', line))),
      paint,
    ),
  ];
}

/** Lines that break between rules, and never inside one. */
export function packed(verb: string, objects: string[]): string {
  const lines: string[] = [];
  for (const object of objects) {
    const last = lines.at(-1);
    if (last && last.length + object.length + 2 <= WIDTH - 4) lines[lines.length - 1] = `${last}, ${object}`;
    else lines.push(verb ? `${verb} ${object}` : object);
  }
  return lines.join('\n');
}
