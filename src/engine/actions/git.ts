import type { ActionName } from '../../model/effects.ts';
import { gitSettings } from '../effects/git.ts';
import { isRef } from '../effects/git-files.ts';
import { kindOf, locate } from '../effects/paths.ts';
import type { Invocation } from '../effects/state.ts';
import { type Argument, isKnown, literal } from '../programs/argument.ts';
import { optionValue, type Usage } from '../programs/usage.ts';
import { addAction, type Detector } from './hit.ts';

/** No branch can have such a name. */
const ONLY_A_PATH = /^[.:/]|[*?[ ]|\/$|\/\./;
const LOOKS_LIKE_A_FILE = /\.[a-z]{1,6}$(?<!\d\.x)/i;

/** `git checkout x` switches to a branch, or overwrites a file. */
function checkout(call: Invocation): void {
  const { usage, shell, scope } = call;
  const { marks, operands, dashes } = usage;
  const [only] = operands;
  const hasPaths = dashes === undefined ? operands.length > 1 && !marks.has('branch') : operands.length > dashes;
  replaces(optionValue(usage, '-B'), 'git checkout -B', call);
  if (hasPaths || marks.has('paths') || only?.holds?.uncommitted) {
    addAction('discard', 'git checkout', call);
    return;
  }
  if (
    !only ||
    dashes !== undefined ||
    marks.has('branch') ||
    !isKnown(only) ||
    (only.value.startsWith(':/') && only.value.length > 2)
  )
    return;
  if (ONLY_A_PATH.test(only.value) || only.glob || only.found) {
    addAction('discard', 'git checkout', call);
    return;
  }
  const exists = locate(only, shell, scope).some(({ path }) => kindOf(path, scope));
  if ((exists || LOOKS_LIKE_A_FILE.test(only.value)) && !isRef(only.value, shell, scope))
    addAction('discard', 'git checkout', call, exists);
}

/** An expiry that spares nothing recent. */
const isNow = (time: string | undefined): boolean =>
  /^(?:now|all|0|\d+[. ]?(?:second|minute|hour)s?(?:[. ]ago)?|0\..*)$/i.test(time ?? '');

/** Setting a branch by force removes the one of that name, if there is one. */
function replaces(name: Argument | undefined, command: string, call: Invocation): void {
  if (name && isRef(name.value, call.shell, call.scope, ['heads'])) addAction('drop', command, call);
}

function branch(call: Invocation): void {
  const { marks, operands } = call.usage;
  if (marks.has('force') && marks.has('delete')) addAction('drop', 'git branch -D', call);
  else if (marks.has('replaces') || (marks.has('force') && marks.has('branch')))
    replaces(operands[1], 'git branch -M', call);
  else if (marks.has('force')) replaces(operands[0], 'git branch -f', call);
}

/** `git fetch origin +a:b` sets the branch `b` by force. */
function fetch(call: Invocation): void {
  const { marks, operands } = call.usage;
  for (const { value } of operands.slice(1)) {
    const name = /:(?:refs\/heads\/)?(.+)/.exec(value)?.[1];
    if (name && (marks.has('force') || value.startsWith('+'))) replaces(literal(name), 'git fetch -f', call);
  }
}

/** `git reset $MODE HEAD~1` may be hard, but in `git reset $BASE` the word is a commit. */
function reset(call: Invocation): void {
  const { marks, operands, dashes } = call.usage;
  const mayBeMode = ({ value, unknownFrom }: Argument, at: number): boolean =>
    unknownFrom === 0 &&
    (/^\$\{?\w*(?:mode|flag|opt|hard)/i.test(value) || /^(?:HEAD|@|origin\/)/.test(operands[at + 1]?.value ?? ''));
  if (!marks.has('gentle') && !marks.has('discard') && operands.slice(0, dashes).some(mayBeMode))
    addAction('discard', 'git reset --hard', call, false);
}

function collect(call: Invocation): void {
  const expiries = [...gitSettings(call)].filter(([name]) => /^gc\..*(?:prune|reflog)expire/.test(name));
  const times = [optionValue(call.usage, '--prune')?.value, ...expiries.map(([, time]) => time)];
  if (times.some(isNow)) addAction('erase-history', 'git gc --prune=now', call);
}

/** A detector for a command that is one action whenever a test holds. */
const when =
  (action: ActionName, option: string, holds: (usage: Usage, call: Invocation) => unknown): Detector =>
  (call) => {
    if (holds(call.usage, call)) addAction(action, [...call.usage.command, option].join(' ').trim(), call);
  };

const forced = when('discard', '-f', ({ marks }) => marks.has('force') && !marks.has('staged'));

/** `git diff | git apply -R` takes back all that is not committed. */
const unapply = when('discard', '-R', ({ marks }, { scope }) => marks.has('reverse') && scope.stdin?.uncommitted);

/** The actions that hang on several words of a command. */
export const GIT_DETECTORS: Record<string, Detector> = {
  'git checkout': checkout,
  'git switch': (call) => replaces(optionValue(call.usage, '-C'), 'git switch -C', call),
  'git worktree add': (call) => replaces(optionValue(call.usage, '-B'), 'git worktree add -B', call),
  'git branch': branch,
  'git fetch': fetch,
  'git pull': fetch,
  'git reset': reset,
  'git restore': when(
    'discard',
    '',
    ({ marks, operands }) =>
      (marks.has('worktree') || !marks.has('staged')) && (operands.length > 0 || marks.has('paths')),
  ),
  'git rm': forced,
  'git checkout-index': forced,
  'git read-tree': when('discard', '--reset', ({ marks }) => marks.has('update') && marks.has('reset')),
  'git apply': unapply,
  patch: unapply,
  'git update-ref': (call) => {
    const { stdin } = call.scope;
    const deletes = /^delete /m.test(stdin?.text ?? '');
    if (deletes || stdin?.complete === false) addAction('drop', 'git update-ref -d', call, deletes);
  },
  'git gc': collect,
  'git maintenance': collect,
  'git repack': when('erase-history', '', (usage) => isNow(optionValue(usage, '--unpack-unreachable')?.value)),
};
