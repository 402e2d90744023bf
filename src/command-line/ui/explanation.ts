import type { Explanation } from '../../analysis/explain/index.ts';
import type { ExplainedPart, Ruling } from '../../analysis/explain/verdict.ts';
import type { Verdict } from '../../model/call.ts';
import { flagOf } from '../../policy/item.ts';
import { shortPath } from '../../text/path.ts';
import type { Paint, Style } from './output.ts';
import { noteLines, remarkLines, section } from './rows.ts';
import { safe, wrap } from './text.ts';

export const VERDICT_STYLES: Record<Verdict, Style> = {
  allow: 'green',
  ask: 'yellow',
  deny: 'red',
  classifier: 'yellow',
};

const MEANINGS: Record<Verdict, string> = {
  allow: 'does this with no prompt',
  ask: 'prompts for this',
  deny: 'refuses this',
  classifier: 'leaves this to a classifier',
};

export type Folders = { cwd: string; home: string };

/** One CLI's ruling on one call. */
export type Result = Ruling & { cli: string; text: string; caveat?: string | null };

function ruleAt({ rule, file, line, item }: ExplainedPart, folders: Folders): string | undefined {
  if (rule === null || file === null) return undefined;
  const place = line === null ? 'our hook' : `${shortPath(file, folders)}:${line}`;
  return `${rule} in ${place}${item ? `, from ${flagOf({ id: item })}` : ''}`;
}

const widthOf = (texts: string[]): number => texts.reduce((widest, { length }) => Math.max(widest, length), 0);

function partLines(part: ExplainedPart, width: number, folders: Folders, paint: Paint): string[] {
  const { text, verdict, reason } = part;
  const indent = ' '.repeat(width + 4);
  const [first = '', ...rest] = wrap(text, indent);
  return [
    `  ${paint(VERDICT_STYLES[verdict], verdict.padEnd(width))}  ${first.slice(indent.length)}`,
    ...rest,
    ...wrap(
      [reason, ruleAt(part, folders)].filter(Boolean).join(part.line === null ? '. The rule is ' : ': '),
      indent,
    ).map((words) => paint('dim', words)),
  ];
}

export function explanationLines(explanation: Explanation, title: string, folders: Folders, paint: Paint): string[] {
  const { verdict, mode, modeSource, parts, notes, cautions, allowCommand, wouldDeny } = explanation;
  const width = widthOf(parts.map((part) => part.verdict));
  const lifts = parts.flatMap((part) => (part.verdict !== 'allow' && part.lift) || []);
  // Each stays on one line, so that it can be pasted.
  const commands = (heading: string, lines: (string | null | undefined)[]): string[] =>
    section(
      heading,
      [...new Set(lines)].flatMap((line) => (line ? `  ${safe(line)}` : [])),
      paint,
    );
  return [
    `${paint(VERDICT_STYLES[verdict], verdict)}: ${title} ${MEANINGS[verdict]}.`,
    ...wrap(`${mode} (${modeSource})`, 'mode: '),
    '',
    ...parts.flatMap((part) => partLines(part, width, folders, paint)),
    ...remarkLines({ notEnforced: [], notes, cautions }, paint),
    ...commands('To lift that rule', lifts),
    ...commands('To deny it', [wouldDeny?.command]),
    ...commands('To allow it', [allowCommand]),
  ];
}

/** One row for each result, with what decided it. */
export function resultLines(
  results: Result[],
  shows: { cli: boolean; text: boolean },
  notes: string[],
  folders: Folders,
  paint: Paint,
): string[] {
  const cliWidth = widthOf(results.map(({ cli }) => cli));
  const verdictWidth = widthOf(results.map(({ verdict }) => verdict));
  const rows = results.map(({ cli, text, verdict, parts, caveat }) => {
    const deciding = parts.filter((part) => part.verdict === verdict);
    const part = deciding.find(({ rule }) => rule) ?? deciding[0];
    const why = part && (ruleAt(part, folders) ?? (shows.text ? undefined : part.reason));
    return [
      shows.cli && cli.padEnd(cliWidth),
      paint(VERDICT_STYLES[verdict], verdict.padEnd(verdictWidth)),
      shows.text && safe(text),
      caveat && paint('yellow', `(${caveat})`),
      why && paint('dim', safe(shows.text ? `(${why})` : why)),
    ]
      .filter(Boolean)
      .join('  ');
  });
  return [...rows, ...noteLines(notes, paint)];
}
