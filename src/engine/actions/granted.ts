import { oncePer } from '../../basics/collections.ts';
import { remembering } from '../../basics/remembering.ts';
import type { ActionHit } from '../../model/effects.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import { effectsOfPattern, shapeOf } from '../effects/pattern.ts';
import { literal } from '../programs/argument.ts';
import { commandsUnder, describeCommand } from '../programs/describe.ts';
import { patternStart } from '../programs/pattern.ts';
import { type Mark, optionsOf, type Role, type Row } from '../programs/row.ts';
import { type Usage, usageOf } from '../programs/usage.ts';
import { detectorOf } from './commands.ts';
import { isAction } from './table.ts';

export interface GrantedAction extends Pick<ActionHit, 'action' | 'command'> {
  /** A line that the pattern allows, and that is the action. */
  example: string;
}

/** Arguments that make a command an action, where its row alone does not say so. */
const ARGUMENTS: Record<string, string[]> = {
  rm: ['-rf ~', '-rf .git'],
  rimraf: ['~'],
  dd: ['of=/dev/sda'],
  mkfs: ['/dev/sda'],
  'remove-item': ['-Recurse ~'],
  'git checkout': ['-- .'],
  'git restore': ['--worktree .'],
  'git clean': ['-fd'],
  'git rm': ['-f a'],
  'git branch': ['-f -d a'],
  'git checkout-index': ['-f -a'],
  'git read-tree': ['-u --reset HEAD'],
  'git gc': ['--prune=now'],
  'gh api': [
    '-X DELETE repos/a/b',
    'repos/a/b -X DELETE',
    '-X PUT repos/a/b/pulls/1/merge',
    '-X POST repos/a/b/releases',
  ],
  'glab api': ['-X DELETE projects/1', 'projects/1 -X DELETE', '-X PUT projects/1/merge_requests/1/merge'],
  psql: ["-c 'DROP DATABASE a'"],
  mysql: ["-e 'DROP DATABASE a'"],
  'rails runner': ['User.delete_all'],
  'redis-cli': ['FLUSHALL'],
};

const acts = (marks: Mark[]): boolean => marks.some(isAction);

/** What the row itself marks as an action: `--hard` for `git reset`, and nothing more for `git push`. */
const markedArguments = oncePer((row: Row): string[] => [
  ...(acts(row.marks) ? [''] : []),
  ...optionsOf(row)
    .filter((option) => acts(option.marks))
    .map(({ name, role }) => (role ? `${name} a` : name)),
  ...row.verbs.filter((verb) => acts(verb.marks)).map(({ patterns: [first = ''] }) => first.replaceAll('*', 'a')),
]);

const argumentsFor = (row: Row, command: string): string[] => [
  ...(Object.hasOwn(ARGUMENTS, command) ? (ARGUMENTS[command] ?? []) : []),
  ...markedArguments(row),
];

/** Lines that start with this text and may be an action. */
function completions(start: string): string[] {
  const typed = patternStart(`${start} *`)?.words.map(({ value }) => value) ?? [];
  const usage = usageOf(typed.slice(describeCommand(typed).launcher.length).map(literal));
  const below =
    usage.operands.length > 0 || usage.rest?.args.length ? [{ path: [], row: usage.row }] : commandsUnder(usage.row);
  // `aws s3 ls` and `gcloud logging read` already have their verb.
  const isSettled = usage.row.verbs.length > 0 && usage.operands.length > 1;
  return below.flatMap(({ path, row }) =>
    argumentsFor(isSettled ? { ...row, verbs: [] } : row, [...usage.command, ...path].join(' ')).map((args) =>
      [start, ...path, args].join(' ').trim(),
    ),
  );
}

const CHANGES: Role[] = ['write', 'remove', 'copy', 'archive', 'setting'];

/** Whether a row has any of what an action is found from: a mark, a detector, or a file that is changed. */
function mayAct(usage: Usage, isOpen: boolean): boolean {
  const { row, command, marks, values, operands, rest } = usage;
  const awaitsCommand = isOpen && row.below.length > 0 && operands.length === 0 && !rest;
  return (
    detectorOf(usage) !== undefined ||
    argumentsFor(row, command.join(' ')).length > 0 ||
    awaitsCommand ||
    acts([...marks.keys()]) ||
    values.some(({ role }) => CHANGES.includes(role))
  );
}

/** Whether no pattern of this shape is an action, whatever its names and its further arguments are. */
const isHarmlessShape = remembering((shape: string): boolean => {
  // A star anywhere but in a last word of its own may complete a subcommand or an option.
  if (/\*.|[^ ]\*/.test(shape)) return false;
  const { runs, files, actions } = effectsOfPattern(shape);
  return (
    actions.length === 0 &&
    files.every(({ access }) => access === 'read' || access === 'run') &&
    !runs.some(({ words }) => mayAct(usageOf(words.map(literal)), shape.endsWith('*')))
  );
});

/**
 * The actions that an allow of this shell pattern hands over, one for each command. A pattern that runs any code can
 * do them all, which is for `blanketReason` to say.
 */
export function actionsGrantedBy(pattern: string): GrantedAction[] {
  const shape = shapeOf(pattern);
  const isOneLine = shape === pattern && !pattern.includes('*');
  return !isOneLine && isHarmlessShape(shape) ? [] : actionsOfExamples(pattern);
}

/** Lines that fit a pattern, with its stars filled in so as to make an action where one can be made. */
function examplesOf(pattern: string): string[] {
  if (!pattern.includes('*')) return [pattern];
  // The star of `rm -rf build/*` is meant for a name.
  const isOpen = /[\w ]\*$/.test(pattern);
  const filled = pattern.replace(/ \*$/, '').replaceAll('*', 'a');
  const head =
    pattern.slice(0, Math.max(pattern.lastIndexOf(' ', pattern.indexOf('*')), 0)) || pattern.replace(/\*.*/s, '');
  const tail = pattern
    .slice(pattern.indexOf('*') + 1)
    .replaceAll('*', '')
    .trimEnd();
  const start = isOpen ? pattern.slice(0, -1).replaceAll('*', 'a').trimEnd() : undefined;
  const lines = new Set([
    filled,
    ...(start === undefined ? [] : completions(start)),
    ...(head !== start ? completions(head).map((line) => line + tail) : []),
  ]);
  return [...lines].filter((line) => matchesWildcard(pattern, line) || matchesWildcard(pattern, `${line} `));
}

/** As `actionsGrantedBy`, with no look at the shape first. */
export const actionsOfExamples = remembering((pattern: string): GrantedAction[] => {
  const found = new Map<string, GrantedAction>();
  for (const example of examplesOf(pattern)) {
    for (const { action, command, certain } of effectsOfPattern(example).actions) {
      const key = `${action} ${command}`;
      if (certain && !found.has(key)) found.set(key, { action, command, example });
    }
  }
  return [...found.values()];
});
