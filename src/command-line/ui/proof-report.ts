import { groupBy } from '../../basics/collections.ts';
import type { HoleResult, Report, Result } from '../../verify/prove.ts';
import type { Paint } from './output.ts';
import { wrap } from './text.ts';

const MARK_WIDTH = 6;
const NAME_WIDTH = 54;
const CELL_WIDTH = 9;

export const holds = ({ expected, observed }: Result): boolean => expected === observed;

const from = (start = 'root'): string => (start === 'root' ? '' : `, from a ${start}`);

export const factName = ({ fact, start, control }: Result): string =>
  `${fact}${from(start)}${control ? ' (control)' : ''}`;

const cells = (texts: string[]): string =>
  texts
    .map((text) => text.padEnd(CELL_WIDTH))
    .join('')
    .trimEnd();

/** The word before any colon: the rest of an error goes on a line of its own. */
const brief = (observed: string): string => observed.split(':')[0] ?? '';

/** A fact from one start, with its control. */
interface Row {
  name: string;
  result: Result;
  control?: Result;
}

const rowHolds = ({ result, control = result }: Row): boolean => holds(result) && holds(control);

/** A fact that holds alike from several starts takes one row. */
function merged(rows: Row[]): Row[] {
  const likeness = (row: Row): string =>
    JSON.stringify([row.result.fact, row.result.expected, row.control?.expected, rowHolds(row) || row.result.start]);
  return [...groupBy(rows, likeness).values()].flatMap((alike) =>
    alike.length > 1
      ? alike.slice(0, 1).map((row) => ({ ...row, name: `${row.result.fact}, in ${alike.length} places` }))
      : alike,
  );
}

function rowLines({ name, result, control }: Row, paint: Paint): string[] {
  const indent = ' '.repeat(MARK_WIDTH);
  // Wrapping after a longer lead gives lines that fit the column.
  const lead = ' '.repeat(81 - NAME_WIDTH + MARK_WIDTH);
  const [first = '', ...rest] = wrap(name, lead).map((line) => line.trim());
  const wrong = [control, result].flatMap((one) => (one && !holds(one) ? one : []));
  const mark = wrong.length === 0 ? paint('green', 'ok    ') : paint('red', 'FAIL  ');
  const verdicts = cells([control ? brief(control.observed) : '', result.expected, brief(result.observed)]);
  const why = ({ call = 'undo', control, expected, observed }: Result): string[] =>
    wrap(`${call}${control ? ', in the control' : ''}: expected ${expected}, observed ${observed}`, `${indent}> `);
  return [
    mark + first.padEnd(NAME_WIDTH - MARK_WIDTH) + verdicts,
    ...rest.map((line) => `${indent}  ${line}`),
    ...wrong.flatMap(why),
  ];
}

function holeLines({ hole, state, start, observed }: HoleResult): string[] {
  const why = state === 'known' && observed ? ` (${observed})` : '';
  return wrap(`${hole}${from(start)}${why}`, state.padEnd(MARK_WIDTH + 1));
}

const notTriedLines = (notTried: Report['notTried']): string[] =>
  [...groupBy(notTried, ({ reason }) => reason)].flatMap(([reason, facts]) => [
    '',
    ...wrap(`Not tried, as ${reason}:`),
    ...facts.flatMap(({ fact }) => wrap(fact, ' '.repeat(MARK_WIDTH))),
  ]);

/** One row a fact, with its control beside it. Then the holes, which count neither way. */
export function proofLines(heading: string, { results, holes, notTried }: Report, paint: Paint): string[] {
  const rows = results.flatMap((result, index) => {
    const before = results[index - 1];
    return result.control ? [] : [{ name: factName(result), result, control: before?.control ? before : undefined }];
  });
  const failed = rows.filter((row) => !rowHolds(row)).length;
  return [
    paint('bold', heading.padEnd(NAME_WIDTH) + cells(['control', 'expected', 'observed'])),
    ...merged(rows).flatMap((row) => rowLines(row, paint)),
    ...notTriedLines(notTried),
    ...(holes.length > 0 ? ['', paint('bold', 'Holes: ways past the rules. Those marked open were just shown.')] : []),
    ...holes.flatMap(holeLines),
    '',
    failed === 0
      ? paint('green', `All ${rows.length} facts hold. The control is the same call without the item.`)
      : paint('red', `${failed} of ${rows.length} facts failed. Do not rely on those rules with this version.`),
  ];
}
