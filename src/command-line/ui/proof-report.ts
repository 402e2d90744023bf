import type { Result } from '../../verify/prove.ts';
import type { Paint } from './output.ts';
import { wrap } from './text.ts';

const MARK_WIDTH = 6;
const NAME_WIDTH = 54;
const CELL_WIDTH = 9;

export const holds = ({ expected, observed }: Result): boolean => expected === observed;

export const factName = ({ fact, start, control }: Result): string =>
  `${fact}${start === 'root' ? '' : `, from a ${start}`}${control ? ' (control)' : ''}`;

const cells = (texts: string[]): string =>
  texts
    .map((text) => text.padEnd(CELL_WIDTH))
    .join('')
    .trimEnd();

/** The word before any colon: the rest of an error goes on a line of its own. */
const brief = (observed: string): string => observed.split(':')[0] ?? '';

function row(result: Result, control: Result | undefined, paint: Paint): string[] {
  const indent = ' '.repeat(MARK_WIDTH);
  // Wrapping after a longer lead gives lines that fit the column.
  const lead = ' '.repeat(81 - NAME_WIDTH + MARK_WIDTH);
  const [first = '', ...rest] = wrap(factName(result), lead).map((line) => line.trim());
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

/** One row a fact, with its control beside it. */
export function reportLines(heading: string, results: Result[], paint: Paint): string[] {
  const rows = results.flatMap((result, index) => {
    const before = results[index - 1];
    return result.control ? [] : [{ result, control: before?.control ? before : undefined }];
  });
  const failed = rows.filter(({ result, control = result }) => !holds(result) || !holds(control)).length;
  return [
    paint('bold', heading.padEnd(NAME_WIDTH) + cells(['control', 'expected', 'observed'])),
    ...rows.flatMap(({ result, control }) => row(result, control, paint)),
    '',
    failed === 0
      ? paint('green', `All ${rows.length} facts hold. The control is the same call without the item.`)
      : paint('red', `${failed} of ${rows.length} facts failed. Do not rely on those rules with this version.`),
  ];
}
