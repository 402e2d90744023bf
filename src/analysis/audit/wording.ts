import type { NativeRule } from '../../model/config.ts';
import type { Wanted } from '../../model/outcome.ts';
import { flagOf } from '../../policy/item.ts';
import { shortPath } from '../../text/path.ts';
import { type Audited, isInProject } from './audited.ts';

export const commandFor = ({ cli }: Audited, flags: string): string => `\`git setup-cli ${cli.name} ${flags}\``;

/** Whether `--prune` may touch it at all. */
export const isPrunable = (rule: NativeRule, { targets, ours, snapshot }: Audited): boolean =>
  rule.effect === 'allow' &&
  rule.address !== undefined &&
  targets.has(rule.file) &&
  !snapshot.tracked.has(rule.file) &&
  !ours.ofRule(rule);

/** How to be rid of a rule, as the rest of a sentence. Deleting a recorded one by hand would only be drift. */
export function removing(rule: NativeRule, audited: Audited, pruned = true): string {
  const owned = audited.ours.ofRule(rule);
  const id = owned?.items[0];
  if (id === undefined)
    return pruned && isPrunable(rule, audited) ? `run ${commandFor(audited, '--prune')}` : 'remove it';
  const flags = flagOf({ id }) + (owned?.global ? ' --global' : '');
  return id.startsWith('policy:')
    ? `take it out of the policy file and run ${commandFor(audited, flags)}`
    : `run ${commandFor(audited, `${flags} --undo`)}`;
}

export const noPrompt = (allow: NativeRule, { cli }: Audited): string =>
  cli.autoSetsAside?.(allow) ? 'no prompt outside auto mode' : 'no prompt';

/** A rule and its place, for a sentence about another rule. */
export function cite(rule: NativeRule, from: NativeRule, { snapshot }: Audited): string {
  if (rule.file === from.file) return `${rule.text} (line ${rule.line()})`;
  const file = isInProject(rule) ? shortPath(rule.file, snapshot) : `the ${rule.scope} settings`;
  return `${rule.text} (line ${rule.line()} of ${file})`;
}

/** An entry as the user would type it. */
export function entryText({ kind, path, value }: Wanted): string {
  if (kind === 'member') return `${JSON.stringify(path.at(-1))}: ${JSON.stringify(value)}`;
  return String(value).replace(/\s*\n\s*/g, ' ');
}

export function someOf(names: string[]): string {
  const more = names.length - 3;
  return names.slice(0, 3).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
