import type { Explanation } from '../../clis/cli.ts';
import type { Verdict } from '../../model/call.ts';
import { shortPath } from '../../text/path.ts';
import { plural } from '../../text/quote.ts';
import type { Paint, Style } from './output.ts';
import { noteLines, section } from './rows.ts';
import { safe, wrap } from './text.ts';

const VERDICTS: Record<Verdict, [Style, string]> = {
  allow: ['green', 'does this with no prompt'],
  ask: ['yellow', 'prompts for this'],
  deny: ['red', 'refuses this'],
  classifier: ['yellow', 'leaves this to a classifier'],
};

type Folders = { cwd: string; home: string };

function partLines(
  { text, verdict, rule, file, line, reason }: Explanation['parts'][number],
  width: number,
  folders: Folders,
  paint: Paint,
): string[] {
  const indent = ' '.repeat(width + 4);
  const [first = '', ...rest] = wrap(text, indent);
  const source = rule === null || file === null ? '' : `: ${rule} in ${shortPath(file, folders)}:${line}`;
  return [
    `  ${paint(VERDICTS[verdict][0], verdict.padEnd(width))}  ${first.slice(indent.length)}`,
    ...rest,
    ...wrap(reason + source, indent).map((words) => paint('dim', words)),
  ];
}

export function explanationLines(explanation: Explanation, title: string, folders: Folders, paint: Paint): string[] {
  const { verdict, mode, modeSource, parts, notes, suggestions } = explanation;
  const [style, meaning] = VERDICTS[verdict];
  const width = parts.reduce((widest, part) => Math.max(widest, part.verdict.length), 0);
  const heading = `To allow it, add ${suggestions.length === 1 ? 'this rule' : `these ${plural(suggestions.length, 'rule')}`} to permissions.allow`;
  return [
    `${paint(style, verdict)}: ${title} ${meaning}.`,
    ...wrap(`${mode} (${modeSource})`, 'mode: '),
    '',
    ...parts.flatMap((part) => partLines(part, width, folders, paint)),
    ...noteLines(notes, paint),
    // Each stays on one line, so that it can be pasted.
    ...section(
      heading,
      suggestions.map((rule) => `  ${safe(JSON.stringify(rule))}`),
      paint,
    ),
  ];
}
