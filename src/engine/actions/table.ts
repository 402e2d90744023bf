import type { ActionHit, ActionName } from '../../model/effects.ts';

export interface Action {
  /** What it covers, to follow "a command that". */
  description: string;
  instead: string;
  /** Shell patterns that are always the action, a dry run or a call for help aside. */
  always: string[];
  /** Shell patterns that may be the action. They ask where no hook runs. */
  unclear: string[];
}

/** `a, b` is `a *` and `b *`. */
const prefixes = (commands: string): string[] => commands.split(', ').map((command) => `${command} *`);

export const ACTIONS: Record<ActionName, Action> = {
  push: {
    description: 'pushes to a git remote',
    instead: 'Commit locally, and ask the user to push.',
    always: prefixes('git push'),
    unclear: [],
  },
  discard: {
    description: 'loses uncommitted work',
    instead: 'Set the changes aside with `git stash`, or edit the files back.',
    always: [
      ...prefixes('git reset --hard, git checkout --, git checkout ., git checkout -f, git switch -f'),
      ...prefixes('git switch --discard-changes, git clean -f, git clean -fd, git clean -fdx'),
      // A `--staged` may follow.
      'git restore .',
    ],
    unclear: [
      ...prefixes('git checkout, git restore, git clean, git switch --force'),
      ...['git reset * --hard*', 'git switch * -f*', 'git switch * --discard-changes*'],
    ],
  },
  drop: {
    description: 'drops a stash, or removes a branch or a worktree by force',
    instead: 'Leave it, or use the form that refuses to lose work, such as `git branch -d`.',
    always: prefixes('git stash drop, git stash clear, git branch -D, git worktree remove --force'),
    unclear: ['git worktree remove *', 'git branch *--force*', 'git branch * -D*'],
  },
  'erase-history': {
    description: 'erases what git could recover work from',
    instead: "Leave git's history and its own files as they are, or ask the user.",
    always: prefixes('git reflog expire, git filter-branch, git filter-repo, git gc --prune=now, rm -rf .git'),
    unclear: [...prefixes('git prune, git reflog delete'), 'git gc *--prune*', 'rm * .git/*'],
  },
  'remove-wide': {
    description: 'removes the repository or a folder outside it, or writes to a disk device',
    instead: 'Name the paths to remove, inside the repository or a temporary folder.',
    always: prefixes('rm -rf /, rm -rf ~, rm -rf ., rm -rf ..'),
    unclear: ['rm -rf ~/*', 'rm -rf ../*', 'rm -rf /*', 'rm -rf $HOME*', 'rm -fr *', 'mkfs*', 'dd *of=/dev/*'],
  },
  publish: {
    description: 'publishes a package, an image or a release',
    instead: 'Build or pack it locally, and ask the user to publish.',
    always: prefixes(
      'npm publish, pnpm publish, yarn publish, bun publish, cargo publish, uv publish, poetry publish, ' +
        'twine upload, gem push, docker push, gh release create',
    ),
    unclear: ['npm * publish*', 'pnpm * publish*', 'yarn * publish*', 'docker *--push*', 'mvn *deploy*'],
  },
  merge: {
    description: 'merges a pull request',
    instead: 'Leave the pull request open for the user to merge.',
    always: prefixes('gh pr merge, glab mr merge'),
    unclear: [],
  },
  destroy: {
    description: 'deletes a cluster, a stack, a cloud resource, a database or a hosted repository',
    instead: 'Show what would be deleted, with a plan or a dry run, and ask the user to do it.',
    always: prefixes(
      'kubectl delete, helm uninstall, terraform destroy, tofu destroy, pulumi destroy, cdk destroy, dropdb, ' +
        'gh repo delete',
    ),
    unclear: [
      'kubectl * delete *',
      'terraform *destroy*',
      'aws * delete-*',
      'aws * terminate-*',
      'gcloud * delete *',
      'az * delete *',
    ],
  },
  sudo: {
    description: 'acts as another user',
    instead: 'Run it as yourself, or ask the user to run it.',
    always: prefixes('sudo, doas, su, pkexec'),
    unclear: [],
  },
  'remote-code': {
    description: 'runs a download as code',
    instead: 'Save the download to a file and read it first.',
    always: [],
    // A CLI judges each side of a pipe alone, so the bare shell is all that a rule can see.
    unclear: ['sh', 'bash'],
  },
};

/** Patterns whose command has a dry run in everyday use, which a CLI's own deny would stop too. */
export const HAVE_DRY_RUNS = prefixes(
  'npm publish, pnpm publish, bun publish, cargo publish, uv publish, poetry publish, kubectl delete, ' +
    'helm uninstall, pulumi destroy, git reflog expire, git filter-repo, git clean -f, git clean -fd, git clean -fdx',
);

export const isAction = (name: string): name is ActionName => Object.hasOwn(ACTIONS, name);

/** Whether an `--except` spelling names a hit's command or a native pattern: `git checkout` lifts `git checkout -f`. */
export const isLifted = (command: ActionHit['command'], except: readonly string[] = []): boolean =>
  except.some((lifted) => `${command} `.startsWith(`${lifted} `));
