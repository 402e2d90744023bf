import { gitSettings } from '../effects/git.ts';
import { isRef } from '../effects/git-files.ts';
import { kindOf, locate } from '../effects/paths.ts';
import type { Invocation } from '../effects/state.ts';
import { isKnown } from '../programs/argument.ts';
import { optionValue } from '../programs/usage.ts';
import { addAction } from './hit.ts';

/** No branch can have such a name. */
const ONLY_A_PATH = /^[.:/]|[*?[ ]|\/$|\/\./;
const LOOKS_LIKE_A_FILE = /\.[a-z]{1,6}$(?<!\d\.x)/i;

/** `git checkout x` switches to a branch, or overwrites a file. */
function checkout(call: Invocation): void {
  const { usage, shell, scope } = call;
  const { marks, operands, dashes } = usage;
  const [only] = operands;
  const hasPaths = dashes === undefined ? operands.length > 1 && !marks.has('branch') : operands.length > dashes;
  if (hasPaths || marks.has('paths')) {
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

/** The actions that hang on several words of a git command. */
export function gitActions(call: Invocation): void {
  const { usage } = call;
  const { marks, operands } = usage;
  const command = usage.command.join(' ');
  const value = (option: string): string | undefined => optionValue(usage, option)?.value;
  // `git branch -M a b` removes the branch b, if there is one.
  const replaced = marks.has('replaces') && operands.length > 1 ? operands[1] : undefined;
  if (replaced && isRef(replaced.value, call.shell, call.scope)) addAction('drop', `${command} -M`, call);
  switch (usage.command[1]) {
    case 'checkout':
      checkout(call);
      return;
    case 'restore':
      if ((marks.has('worktree') || !marks.has('staged')) && (operands.length > 0 || marks.has('paths')))
        addAction('discard', command, call);
      return;
    case 'rm':
    case 'checkout-index':
      if (marks.has('force') && !marks.has('staged')) addAction('discard', `${command} -f`, call);
      return;
    case 'read-tree':
      if (marks.has('update') && marks.has('reset')) addAction('discard', `${command} --reset`, call);
      return;
    case 'branch':
      if (marks.has('delete') && marks.has('force')) addAction('drop', `${command} -D`, call);
      return;
    case 'update-ref':
      if (/^delete /m.test(call.scope.stdin?.text ?? '')) addAction('drop', `${command} -d`, call);
      return;
    case 'gc':
    case 'maintenance': {
      const expiries = [...gitSettings(call)].filter(([name]) => /^gc\..*(?:prune|reflog)expire/.test(name));
      const times = [value('--prune'), ...expiries.map(([, time]) => time)];
      if (times.some(isNow)) addAction('erase-history', 'git gc --prune=now', call);
      return;
    }
    case 'repack':
      if (isNow(value('--unpack-unreachable'))) addAction('erase-history', command, call);
  }
}
