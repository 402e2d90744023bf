import { oncePer } from '../basics/collections.ts';
import { type Refusal, refusalOf } from '../basics/errors.ts';
import type { Cli, HookObstacle, WrittenCli } from '../clis/cli.ts';
import type { Item } from '../model/item.ts';
import type { Target } from '../model/outcome.ts';
import type { Snapshot } from '../model/place.ts';
import type { Rule } from '../model/rule.ts';
import { HOOKS, isHookRule } from '../policy/item.ts';
import { checkContent, checkPlace } from './safe-target.ts';

/** What can hold our rules for one CLI, at the root or for the user. */
export interface Readiness {
  /** Whether the user-level hook is installed. */
  userHook: boolean;
  /** Why the CLI's own rules cannot be written, where the user-level hook can hold the asks and denies instead. */
  noRules?: Refusal;
  /** Whether the files that declare the hook can be written. */
  canDeclare: boolean;
  /** Why the hook would not run, once it is declared where it can be. */
  obstacles: HookObstacle[];
}

export const hasUserHook = (cli: Cli, { userRecord }: Snapshot): boolean =>
  userRecord.items.some((item) => item.cli === cli.name && item.id === HOOKS);

function findReadiness(cli: WrittenCli, snapshot: Snapshot): Readiness {
  const isGlobal = snapshot.scope === 'global';
  const userHook = hasUserHook(cli, snapshot);
  const checkPlaces = (targets: Target[]): void => {
    for (const { file } of targets) checkPlace(file, undefined, snapshot);
  };
  const noRules = userHook && !isGlobal ? refusalOf(() => checkPlaces(cli.targets)) : undefined;
  // With --global, a file that cannot take the hook is refused outright.
  const blocked = isGlobal
    ? undefined
    : refusalOf(() => {
        checkPlaces(cli.hook.targets);
        for (const target of cli.hook.targets) checkContent(target, [], snapshot);
      });
  // What is written for every repository must not depend on the one that the user stands in.
  const top = isGlobal ? snapshot.home : snapshot.root;
  const found = cli.hook.obstacles(
    { ...snapshot, cwd: top, checkout: top, root: top, linked: false },
    { planned: !blocked },
  );
  const obstacles = found.map((obstacle) =>
    blocked && obstacle.cause === 'unread'
      ? { ...obstacle, detail: blocked.message, remedy: `Run \`git setup-cli ${cli.name} --hooks --global\`.` }
      : obstacle,
  );
  return { userHook, noRules, canDeclare: !blocked, obstacles };
}

const known = oncePer((snapshot: Snapshot) => oncePer((cli: WrittenCli) => findReadiness(cli, snapshot)));

export const readinessOf = (cli: WrittenCli, snapshot: Snapshot): Readiness => known(snapshot)(cli);

/** The obstacles that are more than the CLI's ordinary question about trusting a folder. */
export const obstaclesBeyondTrust = ({ obstacles }: Readiness): HookObstacle[] =>
  obstacles.filter(({ cause }) => cause !== 'untrusted');

export const wantsHook = (cli: WrittenCli, { policy, noHooks }: Item): boolean =>
  !noHooks && policy.rules.some((rule) => isHookRule(rule) || needsHook(cli, rule));

export const needsHook = ({ allowsNeedHook = false }: WrittenCli, { effect, tool }: Rule): boolean =>
  allowsNeedHook && effect === 'allow' && tool === 'shell';
