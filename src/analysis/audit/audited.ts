import { unlessRefused } from '../../basics/errors.ts';
import { once } from '../../basics/remembering.ts';
import { targetsOf, type WrittenCli } from '../../clis/cli.ts';
import { locate } from '../../engine/places.ts';
import type { Call, Decision } from '../../model/call.ts';
import type { Config, NativeRule, Source } from '../../model/config.ts';
import type { Outcome, Target } from '../../model/outcome.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { type Ownership, ownershipOf } from '../ownership.ts';

/** One CLI's settings as seen from one folder, with what every check needs. */
export interface Audited {
  cli: WrittenCli;
  snapshot: Snapshot;
  config: Config;
  ours: Ownership;
  /** The rules that can match, and that are in force or will be once the folder is trusted. */
  live: NativeRule[];
  /** The user's own that would be live, if only they could match. */
  dead: NativeRule[];
  /** The files that we may write, by absolute path. */
  targets: Map<string, Target>;
  /** In a trusted folder. */
  decide(call: Call): Decision;
}

/** In force, or only waiting for the folder to be trusted. */
export const appliesOnceTrusted = ({ skipped }: Source): boolean => !skipped || skipped.cause === 'untrusted';

export const isInProject = ({ scope }: Pick<Source, 'scope'>): boolean => scope === 'local' || scope === 'shared';

export const isTracked = (file: string, { snapshot, targets }: Audited): boolean =>
  targets.has(file) ? snapshot.tracked.has(file) : snapshot.gitTracks(file);

/** The mode is fixed, as one that runs or refuses everything would hide what the rules do. */
export function deciderFor(cli: WrittenCli, snapshot: Snapshot): (call: Call) => Decision {
  let config: Config | undefined;
  return (call) => {
    config ??= cli.read(snapshot, { trusted: true, mode: 'default' });
    return cli.decide(config, call);
  };
}

/** Most worktrees need only their files looked at, so the rules are gone through when first asked for. */
export function auditedOf(cli: WrittenCli, snapshot: Snapshot): Audited {
  const config = cli.read(snapshot);
  const ours = ownershipOf(snapshot);
  const live = once(() => config.rules.filter((rule) => appliesOnceTrusted(rule) && !rule.dead && rule.meaning[0]));
  const dead = once(() => config.rules.filter((rule) => appliesOnceTrusted(rule) && rule.dead && !ours.ofRule(rule)));
  const targets = once(() => new Map(targetsOf(cli, snapshot).map((one) => [locate(snapshot, one.file), one])));
  return {
    cli,
    snapshot,
    config,
    ours,
    get live() {
      return live();
    },
    get dead() {
      return dead();
    },
    get targets() {
      return targets();
    },
    decide: deciderFor(cli, snapshot),
  };
}

/** Where `--prune` and `--repair` run. */
export const auditedAtRoot = (cli: WrittenCli, snapshot: Snapshot): Audited =>
  auditedOf(cli, { ...snapshot, cwd: snapshot.root, checkout: snapshot.root });

/** What we would write for some rules. Empty if we would refuse. */
export const outcomesOf = ({ cli, snapshot }: Audited, rules: Rule[]): Outcome[] =>
  unlessRefused(() => cli.write({ rules, directories: [] }, snapshot).outcomes) ?? [];
