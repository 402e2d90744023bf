import { join } from 'node:path';
import { oncePer } from '../basics/collections.ts';
import type { WrittenCli } from '../clis/cli.ts';
import { FOLDER_NAME } from '../clis/common/hook-files.ts';
import { answererFor, type NativeJudge, nativeJudge } from '../clis/hook-answer.ts';
import { dialectOf } from '../clis/hook-dialects.ts';
import { effectsOf } from '../engine/effects/index.ts';
import { appliedFrom } from '../engine/judge/applied.ts';
import { matchesRegex } from '../engine/judge/regex.ts';
import { stateFolder } from '../engine/places.ts';
import type { Call, HookAnswer } from '../model/call.ts';
import type { Effects } from '../model/effects.ts';
import type { World } from '../model/hook.ts';
import type { Snapshot } from '../model/place.ts';

export type HookAnswerer = (call: Call) => HookAnswer | undefined;

interface HookOptions {
  /** The mode that the CLI runs in, by our name or its own. */
  mode?: string;
  /** In place of reading the CLI's settings, as for rules that are not written yet. */
  native?: NativeJudge;
}

/** Each CLI's hook is asked about a line in turn, so the last one is kept. */
const effectsIn = oncePer((_: Snapshot): World['effectsOf'] => {
  let last: { key: string; effects: Effects } | undefined;
  return (line, surroundings) => {
    const key = `${surroundings?.shell}\0${surroundings?.cwd}\0${line}`;
    if (last?.key !== key) last = { key, effects: effectsOf(line, surroundings) };
    return last.effects;
  };
});

/**
 * The hook's last word on each call from `snapshot.cwd`, by the snapshot's two records, whether or not it would run there.
 * Undefined leaves the call to the CLI's own rules. Make one, and use it for many calls.
 */
export function hookAnswerer(
  cli: WrittenCli,
  snapshot: Snapshot,
  { mode = 'default', native }: HookOptions = {},
): HookAnswerer {
  const { cwd, commonDir, record, userRecord, scope } = snapshot;
  const applied = [
    scope === 'global' ? undefined : appliedFrom(record, cli.name, { folder: join(commonDir, FOLDER_NAME), commonDir }),
    appliedFrom(userRecord, cli.name, { folder: stateFolder(snapshot) }),
  ].filter((one) => one !== undefined);
  if (applied.length === 0) return () => undefined;
  const world: World = { ...snapshot, applied, matchesRegex, effectsOf: effectsIn(snapshot) };
  const [ownMode = mode] = Object.entries(dialectOf(cli.name).modes ?? {}).find((names) => names.includes(mode)) ?? [];
  const own = native ?? nativeJudge(() => cli);
  const answer = answererFor(cli.name, { start: cwd, cwd, mode: ownMode }, world, (_, assumed) =>
    own(snapshot, assumed),
  );
  return (call) => answer([call]);
}
