import { setImmediate } from 'node:timers/promises';
import { LOCAL_SETTINGS } from '../../src/clis/claude/files.ts';
import { outputOf } from '../../src/harness/child.ts';
import type { Sandbox } from '../../src/harness/sandbox.ts';
import type { Json, JsonObject } from '../../src/model/entry.ts';
import { offlineEnv } from './schema.ts';

/** One value to try at `path`, or with `slot` as one more entry of the list or map there. */
export interface Probe {
  path: string[];
  slot?: 'list' | 'map';
  value: Json;
}

interface Waiting extends Probe {
  resolve(isDropped: boolean): void;
}

/** `claude doctor` prints this setting, so its line shows whether the file that holds it is read. */
const WITNESS = 'autoUpdatesChannel';

const startsWith = (path: string[], start: string[]): boolean => start.every((key, index) => path[index] === key);

/** Doctor names an alias by its key, and a file that sets both has the alias ignored. */
const ALIASES: Record<string, string> = {
  additionalMarketplaces: 'extraKnownMarketplaces',
  allowedMarketplaces: 'strictKnownMarketplaces',
};

/** `sandbox.filesystem.deny` and its like are merged into their siblings before any check, and so hide their faults. */
const absorbs = ({ path }: Probe, other: Probe): boolean =>
  path[0] === 'sandbox' &&
  /^(?:allow|ask|deny)$/.test(path[2] ?? '') &&
  other.path[1] === path[1] &&
  other.path[2] !== path[2];

function fitTogether(a: Probe, b: Probe): boolean {
  if (absorbs(a, b) || absorbs(b, a)) return false;
  const keys = [a.path[0], b.path[0]];
  if (Object.entries(ALIASES).some((pair) => pair.every((key) => keys.includes(key)))) return false;
  if (!startsWith(a.path, b.path) && !startsWith(b.path, a.path)) return true;
  return a.slot !== undefined && a.slot === b.slot && a.path.length === b.path.length;
}

/** Adds a probe, and gives the dotted path by which doctor would name it. */
function put(settings: JsonObject, { path, slot, value }: Probe): string {
  let parent = settings;
  for (const key of path.slice(0, -1)) {
    parent[key] ??= {};
    parent = parent[key] as JsonObject;
  }
  const last = path.at(-1) ?? '';
  if (!slot) {
    parent[last] = value;
    return path.join('.');
  }
  parent[last] ??= slot === 'list' ? [] : {};
  const holder = parent[last] as JsonObject;
  const key = `${slot === 'list' ? '' : 'entry'}${Object.keys(holder).length}`;
  holder[key] = value;
  return [...path, key].join('.');
}

/** Tells whether a value makes Claude Code drop its file. Values that are asked about together share a run. */
export async function openOracle(sandbox: Sandbox) {
  const counts = { runs: 0, values: 0 };

  async function run(probes: Probe[]): Promise<{ isDropped: boolean; complaints: string[][] }> {
    counts.runs++;
    const settings: JsonObject = { [WITNESS]: 'stable' };
    const names = probes.map((probe) => put(settings, probe).replace(/^\w+/, (key) => ALIASES[key] ?? key));
    sandbox.write({ [LOCAL_SETTINGS]: JSON.stringify(settings) });
    const output = await outputOf('claude', ['doctor'], { cwd: sandbox.root, env: offlineEnv(sandbox), seconds: 120 });
    const lines = Array.from(output.matchAll(/ › (\S+): (.*)/g), ([, name, text = '']) => ({ name, text }));
    const about = (name: string): string[] =>
      lines.flatMap((line) => (`${line.name}.`.startsWith(`${name}.`) ? line.text.replace(/\d+/g, '0') : []));
    const isDropped = settings[WITNESS] === 'stable' ? !output.includes('channel: stable') : about(WITNESS).length > 0;
    return { isDropped, complaints: names.map(about) };
  }

  /** Doctor lists a skipped entry too, so each wording is first tried in a file of its own. */
  const dropsOver = new Map<string, boolean>();

  async function settle(probes: Waiting[]): Promise<void> {
    if (probes.length === 0) return;
    const { isDropped, complaints } = await run(probes);
    if (!isDropped || probes.length === 1) return probes.forEach(({ resolve }) => void resolve(isDropped));
    const rest: Waiting[] = [];
    for (const [index, probe] of probes.entries()) {
      // One that is said to be ignored stays among the rest, which are tried again.
      const wording = complaints[index]
        ?.filter((text) => !/(?:was|is|entry) (?:ignored|skipped)/.test(text))
        .join('\n');
      if (wording && !dropsOver.has(wording)) dropsOver.set(wording, (await run([probe])).isDropped);
      if (wording && dropsOver.get(wording)) probe.resolve(true);
      else rest.push(probe);
    }
    if (rest.length < probes.length) return settle(rest);
    await settle(rest.slice(0, rest.length >> 1));
    await settle(rest.slice(rest.length >> 1));
  }

  let queue: Waiting[] = [];
  let isBusy = false;
  async function drain(): Promise<void> {
    isBusy = true;
    for (await setImmediate(); queue.length > 0; await setImmediate()) {
      const [round, later]: [Waiting[], Waiting[]] = [[], []];
      const isAlone = ({ path }: Probe): boolean => path[0] === WITNESS;
      for (const probe of queue) {
        const fits = round.every((other) => fitTogether(probe, other) && !isAlone(probe) && !isAlone(other));
        (fits ? round : later).push(probe);
      }
      queue = later;
      await settle(round);
    }
    isBusy = false;
  }

  const controls = [await run([]), await run([{ path: ['model'], value: 1 }])];
  if (controls[0]?.isDropped || !controls[1]?.isDropped)
    throw new Error('`claude doctor` no longer shows a dropped file.');
  const drops = (probe: Probe): Promise<boolean> =>
    new Promise((resolve) => {
      counts.values++;
      queue.push({ ...probe, resolve });
      if (!isBusy) void drain();
    });
  return { drops, counts };
}
