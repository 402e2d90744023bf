import { join } from 'node:path';
import { oncePer } from '../../basics/collections.ts';
import { valueAt } from '../../documents/json-value.ts';
import { locate, userFile } from '../../engine/places.ts';
import type { Outcome, Target, Wanted, Writing } from '../../model/outcome.ts';
import type { Place, Snapshot } from '../../model/place.ts';
import type { NotEnforced, Policy } from '../../model/policy.ts';
import { outcomeWith, settingGaps } from '../common/outcomes.ts';
import { type View, viewFromRoot } from '../common/path-reach.ts';
import { theirRules } from './clash.ts';
import { type Location, locationsOf } from './config.ts';
import { type Destination, entriesOf } from './entries.ts';
import { CONFIG, userFolder } from './files.ts';
import { folderPatterns, patternsOf } from './patterns.ts';
import { type OpenCodeConfig, read, readFrom } from './read.ts';

const SCHEMA = 'https://opencode.ai/config.json';

const FROM_CHECKOUT = 'OpenCode matches a path from the top of the checkout, so this holds only in checkouts beside it';

export const targetAt = (file: string): Target => ({
  file,
  format: 'jsonc',
  keys: ['$schema', 'permission', 'agent.plan.permission', 'agent.explore.permission'],
});

/** The last of the user's files to be merged. */
export const userConfig = (place: Place): string => userFile(join(userFolder(place), 'opencode.jsonc'), place);

/** Our file for the snapshot's scope, among the configs of a start at the root or, for `--global`, in any folder. */
export const destinationOf = oncePer((snapshot: Snapshot): Destination & { config: OpenCodeConfig; view: View } => {
  const { root, home, record, scope } = snapshot;
  const place = snapshot.cwd === root ? snapshot : { ...snapshot, cwd: root, checkout: root };
  const isGlobal = scope === 'global';
  const isEverywhere = (location: Location): boolean => location.scope !== 'shared';
  const config = isGlobal ? readFrom(locationsOf(place).filter(isEverywhere), place) : read(place);
  const file = isGlobal ? userConfig(snapshot) : CONFIG;
  const ours = record.entries.flatMap((entry) =>
    entry.file === file && entry.path[0] === 'permission' ? [entry.path] : [],
  );
  // For `--global`, a checkout that is no folder of anyone's stands for all of them.
  const view = viewFromRoot(isGlobal ? { root: join(home, '\0'), home } : snapshot);
  return { config, view, file, keyOwner: scope, theirs: theirRules(config, locate(snapshot, file), ours) };
});

/** A policy's rules and extra folders. */
export function writeTo(destination: Destination, policy: Policy, view: View): Omit<Writing, 'notes'> {
  const outcomes = policy.rules.map((rule): Outcome => {
    const needsCheckout = destination.keyOwner === 'global' && (rule.anchor === 'home' || rule.anchor === 'disk');
    const { entries, why } = entriesOf(patternsOf(rule, view), rule.effect, { rule }, destination);
    return outcomeWith(rule, entries, why ?? (needsCheckout ? FROM_CHECKOUT : undefined));
  });
  const [settings, skipped]: [Wanted[], NotEnforced[]] = [[], []];
  for (const folder of policy.directories) {
    const { entries, why } = entriesOf(folderPatterns(folder), 'allow', { reason: 'an extra folder' }, destination);
    settings.push(...entries);
    if (why) skipped.push({ rule: `directory ${folder}`, reason: why });
  }
  return { outcomes, settings, skipped };
}

export function write(policy: Policy, snapshot: Snapshot): Writing {
  const { config, view, ...destination } = destinationOf(snapshot);
  const { file } = destination;
  const { outcomes, settings, skipped } = writeTo(destination, policy, view);
  skipped.push(
    ...settingGaps({ mode: policy.mode }, 'its config has no modes; see `git setup-cli run opencode --mode`'),
  );
  const written = outcomes.filter(({ entries }) => entries.length > 0).map(({ rule }) => rule);
  if (written.length + settings.length === 0) return { outcomes, settings, skipped, notes: [] };
  const schema = valueAt(config.layers.find((layer) => layer.file === locate(snapshot, file))?.value, ['$schema']);
  if ((schema ?? SCHEMA) === SCHEMA) {
    settings.unshift({
      file,
      kind: 'member',
      path: ['$schema'],
      value: SCHEMA,
      reason: 'without it, OpenCode rewrites the file',
    });
  }
  const notes = [
    'Keys such as "bas?" are wildcards for a tool\'s name. They keep our rules from replacing your own "bash".',
  ];
  if (snapshot.scope === 'global')
    notes.push(
      "A project's own rules win over these, apart from its tools switches and keys that your config has too.",
    );
  const readsAll = written.some(
    ({ effect, tool, pattern }) => effect === 'allow' && tool === 'read' && /^\**$/.test(pattern),
  );
  const cautions = readsAll ? ["An allow of every read also removes OpenCode's built-in prompt for .env files."] : [];
  return { outcomes, settings, skipped, notes, cautions };
}
