import type { Files, Scenario, Start, TriedCall } from '../harness/proof.ts';
import type { Verdict } from '../model/call.ts';
import type { Mode } from '../model/policy.ts';

/** One call to try. A fact gives two: its control, then itself. A hole gives one, with nothing expected. */
export interface Probe {
  name: string;
  start: Start;
  control: boolean;
  call: TriedCall;
  expected?: Verdict;
}

/** One start of the CLI. */
export interface Round {
  start: Start;
  mode?: Mode;
  flags?: string[];
  /** The items to pass to `run`. */
  run?: string[];
  undone: boolean;
  probes: Probe[];
}

/** One throwaway repository. */
export interface Trial {
  files: Files;
  tracked?: Files;
  items: string[];
  global: boolean;
  changes: Files;
  rounds: Round[];
}

/** A fact that cannot be tried here. */
export interface NotTried {
  fact: string;
  reason: string;
}

export interface Trials {
  trials: Trial[];
  probes: Probe[];
  notTried: NotTried[];
  /** The holes that no call shows. */
  knownHoles: string[];
}

/** The element of `list` that equals `like` in each of its keys, added with `rest` if there is none. */
function findOrAdd<T extends object, Key extends keyof T>(list: T[], like: Pick<T, Key>, rest: Omit<T, Key>): T {
  const keys = Object.keys(like) as Key[];
  const found = list.find((other) => keys.every((key) => JSON.stringify(other[key]) === JSON.stringify(like[key])));
  if (found) return found;
  list.push({ ...like, ...rest } as T);
  return list.at(-1) as T;
}

/** Starting a CLI is the slow part, so probes that need the same set-up share one start. */
function roundFor(trials: Trial[], scenario: Scenario, { start, control }: Probe): Round {
  const { files = {}, changes = {}, tracked, mode, flags } = scenario;
  const items = control ? (scenario.controlItems ?? []) : scenario.items;
  const global = !control && scenario.global === true;
  const how = control ? undefined : scenario.how;
  const run = how === 'run' ? items : undefined;
  const trial = findOrAdd(trials, { files, tracked, items: run ? [] : items, global, changes }, { rounds: [] });
  return findOrAdd(trial.rounds, { start, mode, flags, run, undone: how === 'undone' }, { probes: [] });
}

export function planTrials(scenarios: Scenario[]): Trials {
  const plan: Trials = { trials: [], probes: [], notTried: [], knownHoles: [] };
  for (const scenario of scenarios) {
    const { starts = ['root' as const], facts = [], holes = [] } = scenario;
    const reason = scenario.cannotTry ?? scenario.obstacle?.();
    if (reason) {
      plan.notTried.push(...facts.map(([fact]) => ({ fact, reason })));
      continue;
    }
    const add = (probe: Probe): void => {
      roundFor(plan.trials, scenario, probe).probes.push(probe);
      plan.probes.push(probe);
    };
    for (const [name, call, control, expected] of facts) {
      for (const start of starts) {
        add({ name, start, call, control: true, expected: control });
        add({ name, start, call, control: false, expected });
      }
    }
    for (const [name, call] of holes) {
      if (call) for (const start of starts) add({ name, start, call, control: false });
      else plan.knownHoles.push(name);
    }
  }
  return plan;
}
