import type { Summary, Total } from '../../analysis/learn/summary.ts';
import { ruleText } from '../../engine/rules/text.ts';
import { plural } from '../../text/quote.ts';
import type { Paint } from './output.ts';
import { section } from './rows.ts';
import { safe, WIDTH, wrap } from './text.ts';

/** The new rules that would have ended a prompt, best first. The others are in the plan's list of allows. */
export const provenRows = ({ rows }: Summary): Summary['rows'] => rows.filter(({ isNew, saves }) => isNew && saves > 0);

export function learnedLines(summary: Summary, paint: Paint): string[] {
  const rows = provenRows(summary).map((row) => ({
    ...row,
    text: safe(row.rule.tool === 'shell' ? row.rule.pattern : ruleText(row.rule)),
  }));
  const digits = String(rows[0]?.saves).length;
  const column = Math.min(32, Math.max(...rows.map(({ text }) => text.length)));
  const everyone = new Set(rows.flatMap(({ clis }) => clis));
  const lines = rows.flatMap(({ text, saves, example = '', clis }) => {
    const only = clis.length < everyone.size ? ` (${clis.join(', ')})` : '';
    const start = `  + ${String(saves).padStart(digits)}  ${text.padEnd(column)}  `;
    const fits = start.length + only.length < WIDTH - 20;
    const lead = fits ? '' : ' '.repeat(digits + 8);
    const room = WIDTH - only.length - (fits ? start.length : lead.length);
    const shown = safe(example);
    const rest = lead + paint('dim', (shown.length > room ? `${shown.slice(0, room - 3)}...` : shown) + only);
    return fits ? [paint('green', start) + rest] : [paint('green', start.trimEnd()), rest];
  });
  return section('Allow, as learned: prompts saved, rule, example', lines, paint);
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
