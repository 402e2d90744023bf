import { type Argument, literal } from '../programs/argument.ts';
import type { Role } from '../programs/row.ts';
import { isTableWord, programName } from '../programs/table.ts';
import { commandStart, type Usage, usageOf } from '../programs/usage.ts';
import { hasOwnSyntax } from './start.ts';

/** A bare name, then words that the shell passes on as they are. */
const PLAIN = /^[\w-]+(?: (?:[\w./:=@,+%^~* -]|'[^'\n]*'|"[^"$`\\\n]*")*)?$/;
const WORD = /(?:'[^']*'|"[^"]*"|[^ '"])+/g;
const STARTS: Role[] = ['load', 'line', 'code', 'split', 'setting'];
const MOST_PROGRAMS = 8;

function programsIn(words: Argument[], before: Usage[]): Usage[] | undefined {
  const name = words[0]?.value ?? '';
  if (!/^[\w:-]+$/.test(name) || hasOwnSyntax(programName(name)) || before.length > MOST_PROGRAMS) return undefined;
  const usage = usageOf(words);
  const { rest, marks, values, strangers, dashes, listed } = usage;
  if (marks.has('open') || marks.has('stdin') || values.some(({ role }) => STARTS.includes(role))) return undefined;
  if (!rest) return listed || dashes === undefined ? [...before, usage] : undefined;
  const isByName = /^(?:command|task|module)$/.test(rest.role) && !marks.has('string') && strangers.length === 0;
  return isByName && dashes === undefined && commandStart(rest.args, usage) === 0
    ? programsIn(rest.args, [...before, usage])
    : undefined;
}

/** Words that no row tells apart become one: `npm run lint src/a` and `npm run e2e b/c` are both `npm run _ _/_`. */
const shapeOf = (pattern: string): string =>
  pattern.replace(/(?<![^ ])[\w./][\w./:-]*(?![^ ])/g, (word) =>
    isTableWord(word) || hasOwnSyntax(word.toLowerCase()) ? word : /[./]/.test(word) ? '_/_' : '_',
  );

const byShape = new Map<string, Usage[] | undefined>();

/**
 * The programs that a shell pattern starts, where their rows show that there is no file, line or code to follow.
 * Patterns of one shape share the answer. Undefined where it takes `effectsOf`, which is slow for thousands of rules.
 */
export function plainPrograms(pattern: string): Usage[] | undefined {
  const shape = shapeOf(pattern);
  if (!byShape.has(shape)) {
    const words = PLAIN.test(shape) ? shape.replace(/ \*$/, '').match(WORD) : undefined;
    const args = words?.map((word) => literal(word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2')));
    byShape.set(shape, args && programsIn(args, []));
  }
  return byShape.get(shape);
}
