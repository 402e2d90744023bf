import type { Change } from '../../analysis/diff/index.ts';
import { plural } from '../../text/quote.ts';
import type { Paint } from './output.ts';
import { section } from './rows.ts';
import type { Annotation } from './sarif.ts';
import { safe, wrap } from './text.ts';

const DIRECTIONS = [
  ['looser', 'Looser', 'red'],
  ['stricter', 'Stricter', 'green'],
] as const;

function summary(changes: Change[]): string {
  if (changes.length === 0) return 'No change in what agents may do.';
  const looser = changes.filter(({ direction }) => direction === 'looser').length;
  return `${plural(changes.length, 'change')} in what agents may do: ${looser} looser, ${changes.length - looser} stricter.`;
}

/** `quote` marks text that came from the repository. */
function exampleOf(
  { example, tool, before, after, folder, mode }: Change,
  quote = (text: string) => `\`${text}\``,
): string[] {
  if (example === null) return [];
  const call = tool === 'shell' ? quote(example) : `${tool} ${quote(example)}`;
  const where = `${folder === '.' ? '' : ` from ${quote(folder)}`}${mode ? ` in ${mode} mode` : ''}`;
  return [`Example: ${call}${where} was ${before}, and is now ${after}.`];
}

export function diffLines(changes: Change[], paint: Paint): string[] {
  const sections = DIRECTIONS.flatMap(([direction, title, style]) => {
    const lines = changes
      .filter((change) => change.direction === direction)
      .flatMap((change) => [
        `  ${paint(style, change.cli)}  ${safe(change.file)}:${change.line}`,
        ...wrap(change.detail, '    '),
        ...exampleOf(change).flatMap((text) => wrap(text, '    ').map((line) => paint('dim', line))),
      ]);
    return section(title, lines, paint);
  });
  return [...sections, '', summary(changes)].slice(1);
}

/** Nothing in a code span is markup, a link or a mention. */
function code(text: string): string {
  const shown = safe(text);
  const longest = (shown.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  const [fence, pad] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return `${fence}${pad}${shown}${pad}${fence}`;
}

/** Our own sentences may quote the repository's text, so each stretch that is not plain words becomes code. */
const prose = (text: string): string =>
  safe(text).replace(/\S+/g, (word) =>
    /^[a-z\d'-]+[.,:;]?$/i.test(word) ? word : code(word.replace(/^`(.+)`$/, '$1')),
  );

/** GitHub takes a comment of up to 65,536 characters. */
const MAX_COMMENT = 60_000;

export function diffMarkdown(changes: Change[]): string[] {
  const lines = ['### Agent permissions', '', summary(changes)];
  let room = MAX_COMMENT;
  for (const [index, change] of changes.entries()) {
    const { cli, file, line, subject, what, direction } = change;
    const row = [
      `- **${cli}**, ${code(`${file}:${line}`)}:`,
      code(subject),
      prose(what),
      ...exampleOf(change, code),
    ].join(' ');
    room -= row.length;
    if (room < 0) return [...lines, '', `And ${changes.length - index} more. Run \`git setup-cli diff\` to see them.`];
    if (direction !== changes[index - 1]?.direction)
      lines.push('', direction === 'looser' ? '#### Looser' : '#### Stricter', '');
    lines.push(row);
  }
  return lines;
}

export const diffAnnotations = (changes: Change[]): Annotation[] =>
  changes.map((change) => ({
    id: `${change.direction}-${change.kind}`,
    title: `A ${change.kind} makes agents' permissions ${change.direction}`,
    level: change.direction === 'looser' ? 'error' : 'note',
    message: [`${change.cli}, ${change.direction}: ${change.detail}`, ...exampleOf(change)].join(' '),
    file: change.file,
    line: change.line,
  }));
