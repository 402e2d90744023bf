import type { Summary, Total } from '../../analysis/learn/summary.ts';
import { groupBy } from '../../basics/collections.ts';
import { ruleText } from '../../engine/rules/text.ts';
import { clipped, plural } from '../../text/quote.ts';
import type { Paint } from './output.ts';
import { packed, rowLines, section } from './rows.ts';
import { safe, WIDTH, wrap } from './text.ts';

type Row = Summary['rows'][number] & { text: string };

/** Each is shown here, and not again in the plan's list of allows. */
export const newRows = ({ rows }: Summary): Summary['rows'] => rows.filter(({ isNew }) => isNew);

function provenLines(rows: Row[], onlyIn: (row: Row) => string, paint: Paint): string[] {
  const digits = String(rows[0]?.saves).length;
  const column = Math.min(32, Math.max(...rows.map(({ text }) => text.length)));
  return rows.flatMap((row) => {
    const { text, saves, example = '' } = row;
    const only = onlyIn(row);
    const start = `  + ${String(saves).padStart(digits)}  ${text.padEnd(column)}  `;
    const fits = start.length + only.length < WIDTH - 20;
    const lead = fits ? '' : ' '.repeat(digits + 8);
    const room = WIDTH - only.length - (fits ? start.length : lead.length);
    const rest = lead + paint('dim', clipped(safe(example), room) + only);
    return fits ? [paint('green', start) + rest] : [paint('green', start.trimEnd()), rest];
  });
}

export function learnedLines(summary: Summary, paint: Paint): string[] {
  const rows = newRows(summary).map((row) => ({
    ...row,
    text: safe(row.rule.tool === 'shell' ? row.rule.pattern : ruleText(row.rule)),
  }));
  const everyone = new Set(rows.flatMap(({ clis }) => clis));
  const onlyIn = ({ clis }: Row): string => (clis.length < everyone.size ? ` (${clis.join(', ')})` : '');
  const [proven, likely] = [rows.filter(({ saves }) => saves > 0), rows.filter(({ saves }) => saves === 0)];
  const byOrigin = Array.from(
    groupBy(likely, (row) => `${row.origin}${onlyIn(row)}`),
    ([reason, same]) => ({
      text: packed(
        '',
        same.map(({ text }) => text),
      ),
      multiline: true,
      reason,
    }),
  );
  return [
    ...section('Allow, as learned: prompts saved, rule, example', provenLines(proven, onlyIn, paint), paint),
    ...section('Allow, as likely to be needed: no prompt saved so far', rowLines(byOrigin, '+', 'green', paint), paint),
  ];
}

function totalLines({ cli, before, after, remaining }: Total, explains: boolean): string[] {
  if (before === 0 && after === 0) return [`  ${cli}: none of them would prompt`];
  const share = after < before ? ` (${Math.round((100 * (before - after)) / before)}% fewer)` : '';
  const digits = String(remaining[0]?.prompts).length;
  const rest = explains ? remaining : [];
  return [
    `  ${cli}: ${plural(before, 'prompt')} before, ${after} after${share}${rest.length > 0 ? '. Of those:' : ''}`,
    ...rest.map(({ why, prompts }) => `    ${String(prompts).padStart(digits)}  ${why}`),
  ];
}

/** The end of a plan that learns. Why the rest prompt is told for the first CLI that has any, or with `verbose` for each. */
export function totalsLines(summary: Summary, paint: Paint, verbose: boolean): string[] {
  const { calls, replayed, abridged, damaged, unread, rows, leftOut, totals } = summary;
  const sources = Object.entries(calls).map(([cli, count]) => `${count} from ${cli}`);
  const kept = rows.filter(({ isNew }) => !isNew).length;
  const first = totals.find(({ after }) => after > 0);
  const noHistory =
    rows.length > 0
      ? "No agent's history was found for this repository, so the rules come from its own tasks and tools. Learn again once an agent has worked here."
      : "No agent's history was found for this repository, and no task that needs a rule, so there is nothing to learn.";
  const sentences = (...texts: (string | false)[]): string[] => texts.flatMap((text) => (text ? wrap(text, '  ') : []));
  const lines = [
    ...sentences(
      sources.length === 0 ? noHistory : `Calls in the history: ${sources.join(', ')}.`,
      abridged && `The ${replayed} that are most frequent or latest were replayed.`,
    ),
    ...(sources.length > 0 ? totals.flatMap((total) => totalLines(total, verbose || total === first)) : []),
    ...sentences(
      kept > 0 && `Learned before, and unchanged: ${plural(kept, 'rule')}.`,
      leftOut.length > 0 && `Left out, as you chose: ${leftOut.map((text) => text.replace(/^allow /, '')).join(', ')}.`,
      damaged > 0 && `Skipped: ${plural(damaged, 'damaged or unknown record')}.`,
      ...unread,
    ),
  ];
  return section('What learning saves', lines, paint);
}
