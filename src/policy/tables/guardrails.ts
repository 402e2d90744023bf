import { ACTIONS } from '../../engine/actions/table.ts';
import type { ActionName } from '../../model/effects.ts';
import type { Effect, Rule } from '../../model/rule.ts';
import { each, shell, type Table } from './table.ts';

const action =
  (effect: Effect) =>
  (name: ActionName): Rule => ({ effect, tool: 'action', pattern: name, reason: ACTIONS[name].description });

/** A bare stash, `push` and `save`, but not `list --all`. The first two are plain prefixes, which Codex needs. */
const STASHES_ALL = ['-a *', '--all *', '-* -a*', '-* --al*', 'pu* -a*', 'pu* --al*', 'sa* -a*', 'sa* --al*'];

export const GUARDRAILS: Table = {
  summary: 'stop what git cannot undo or what leaves the machine',
  rules: () => [
    ...(['push', 'discard', 'erase-history', 'publish', 'destroy', 'sudo'] as const).map(action('deny')),
    ...(['drop', 'remove-wide', 'merge', 'remote-code'] as const).map(action('ask')),
    ...shell(
      'ask',
      each(
        STASHES_ALL.map((form) => `git stash ${form}`),
        'stashes ignored files, the settings among them',
      ),
    ),
  ],
};

export const CTRLYOKE: Table = {
  summary: "ctrlyoke's ten default denies, by their spelling",
  rules: () =>
    shell('deny', {
      'sudo *': 'acts as another user',
      'git push *': 'leaves the machine',
      ...each(['git reset --hard *', 'git checkout *', 'git restore *'], 'can discard uncommitted work'),
      'git clean *': 'deletes untracked files',
      ...each(['npm publish *', 'yarn publish *', 'pnpm publish *'], 'publishes a package'),
      'kubectl delete *': 'deletes from a cluster',
    }),
};
