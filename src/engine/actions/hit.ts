import type { ActionName } from '../../model/effects.ts';
import type { Invocation } from '../effects/state.ts';
import { ACTIONS } from './table.ts';

/** Adds the actions that a command is. */
export type Detector = (call: Invocation) => void;

/** Where something more exact can be said than the action's own advice. */
const INSTEAD: Record<string, string> = {
  'git clean': 'List the files with `git clean -n`, and remove by name those that you made.',
  'git reset --hard': 'Use `git reset --keep`, which refuses to lose changes, or `git stash` first.',
  'git worktree remove -f': 'Commit or stash what is in the worktree, then remove it without `--force`.',
};

export function addAction(
  action: ActionName,
  command: string,
  { scope, run }: Pick<Invocation, 'scope' | 'run'>,
  isCertain = true,
): void {
  const { actions } = scope.trace.effects;
  const certain = isCertain && !scope.guessed;
  const last = actions.at(-1);
  if (last?.run === run && last.action === action && last.command === command) last.certain ||= certain;
  else
    actions.push({
      action,
      command,
      text: scope.text,
      certain,
      instead: INSTEAD[command] ?? ACTIONS[action].instead,
      run,
    });
}
