import { locate } from '../../../engine/places.ts';
import type { Snapshot } from '../../../model/place.ts';
import type { Rule } from '../../../model/rule.ts';
import { inForce, trustedLayers } from '../layers.ts';
import { commandPattern, matchesCommand } from '../match/command-pattern.ts';
import { parseRule } from '../rule.ts';

/** The patterns of the user's Bash denies. Ours are left out, as the hook holds those whatever an ask says. */
function deniedByUser(snapshot: Snapshot): string[] {
  const ours = new Set(
    snapshot.record.entries.map(({ file, path, value }) => `${locate(snapshot, file)} ${path.at(-1)} ${value}`),
  );
  return trustedLayers(snapshot, snapshot.root)
    .filter(({ scope }) => snapshot.scope !== 'global' || scope === 'user' || scope === 'managed')
    .flatMap((layer) => layer.rules.filter(inForce))
    .flatMap(({ layer, list, text }) => {
      const { tool, specifier } = parseRule(text);
      return list === 'deny' && tool === 'Bash' && specifier && !ours.has(`${layer.file} deny ${text}`)
        ? specifier
        : [];
    });
}

/** Claude Code finds an exact ask before a wildcard deny: the ask `acme purge` would make the deny `acme *` a prompt. */
export function weakeningAsks(rules: Rule[], snapshot: Snapshot): Set<Rule> {
  const shell = rules.filter(({ tool, pattern }) => tool === 'shell' && pattern !== '');
  const asks = shell.filter(({ effect, pattern }) => effect === 'ask' && !pattern.includes('*'));
  if (asks.length === 0) return new Set();
  const alongside = shell.flatMap(({ effect, pattern }) => (effect === 'deny' ? pattern : []));
  const denies = [...deniedByUser(snapshot), ...alongside].map(commandPattern).filter(({ kind }) => kind !== 'exact');
  return new Set(asks.filter(({ pattern }) => denies.some((deny) => matchesCommand(deny, pattern))));
}
