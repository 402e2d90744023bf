import type { Files, Scenario, Start } from '../harness/proof.ts';
import type { Call, Verdict } from '../model/call.ts';
import type { Mode } from '../model/policy.ts';

/** One line of the report. A fact gives two: its control, then itself. */
export interface Probe {
  fact: string;
  start: Start;
  control: boolean;
  call: Call;
  expected: Verdict;
}

/** One start of the CLI. */
export interface Round {
  start: Start;
  mode?: Mode;
  /** The items to pass to `run`. */
  run?: string[];
  undone: boolean;
  probes: Probe[];
}

/** One throwaway repository. */
export interface Trial {
  files: Files;
  items: string[];
  changes: Files;
  rounds: Round[];
}

/** The element of `list` that equals `like` in each of its keys, added with `rest` if there is none. */
function shared<T extends object, Key extends keyof T>(list: T[], like: Pick<T, Key>, rest: Omit<T, Key>): T {
  const keys = Object.keys(like) as Key[];
  const found = list.find((other) => keys.every((key) => JSON.stringify(other[key]) === JSON.stringify(like[key])));
  if (found) return found;
  list.push({ ...like, ...rest } as T);
  return list.at(-1) as T;
}

/** Starting a CLI is the slow part, so probes that need the same set-up share one start. */
export function planTrials(scenarios: Scenario[]): { trials: Trial[]; probes: Probe[] } {
  const trials: Trial[] = [];
  const probes: Probe[] = [];
  for (const { files = {}, changes = {}, starts = ['root' as const], mode, facts, ...scenario } of scenarios) {
    for (const [fact, call, ...verdicts] of facts) {
      for (const start of starts) {
        for (const control of [true, false]) {
          const items = control ? (scenario.controlItems ?? []) : scenario.items;
          const how = control ? undefined : scenario.how;
          const run = how === 'run' ? items : undefined;
          const trial = shared(trials, { files, items: run ? [] : items, changes }, { rounds: [] });
          const round = shared(trial.rounds, { start, mode, run, undone: how === 'undone' }, { probes: [] });
          const probe = { fact, start, control, call, expected: verdicts[control ? 0 : 1] };
          round.probes.push(probe);
          probes.push(probe);
        }
      }
    }
  }
  return { trials, probes };
}
